package harness_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// Each test of advice asks one question of two profiles. That of a narrow run is right or says that it cannot
// tell, and that of a survey is right. What is right comes from the server itself.

func fittedTo(t *testing.T, c harness.Config, s testservers.Server) string {
	t.Helper()
	c.Out = filepath.Join(t.TempDir(), "run")
	actual(t, c, s)
	result, err := harness.Fit(t.Context(), c.Out)
	if err != nil {
		t.Fatal(err)
	}
	return profileFile(t, result)
}

func loadOf(scenario string, load harness.Load, options client.Options) harness.Config {
	c := harness.Config{Seed: 1, Load: load, Client: options}
	c.Scenario.Scenario = scenario
	return c
}

func poisson(rate float64, length time.Duration) harness.Load {
	return harness.Load{Rate: rate, Duration: length, Arrivals: harness.Poisson}
}

// askBoth compares one figure. A share may be 2 points off, and a time 10%.
func askBoth(t *testing.T, s testservers.Server, narrow harness.Config, maxRate float64, question harness.Config,
	figure func(*reports.Summary) float64) {
	t.Helper()
	want := figure(actual(t, question, s))
	right := func(got float64) bool { return math.Abs(got-want) <= 0.02 || want > 1 && math.Abs(got/want-1) <= 0.1 }
	got := predicted(t, question, fittedTo(t, narrow, s))
	warned := got.Unfounded && strings.HasPrefix(got.Warnings[0], "This is an extrapolation") &&
		strings.Contains(got.Warnings[0], "probe fit")
	if !right(figure(got)) && !warned {
		t.Errorf("the narrow run gives %v for %v, with the warnings %q", figure(got), want, got.Warnings)
	}
	_, file := surveyed(t, s, maxRate)
	if got = predicted(t, question, file); !right(figure(got)) || len(got.Extrapolated) > 0 {
		t.Errorf("the survey gives %v for %v, with %q extrapolated", figure(got), want, got.Extrapolated)
	}
}

func TestCapacityOfWorkersThatALightRunNeverFilled(t *testing.T) {
	t.Parallel()
	c := loadOf("parity", harness.Load{}, client.Options{})
	c.Require = []string{"calls.p95<600ms"}
	light := loadOf("parity", harness.Load{Rate: 8, Duration: time.Minute}, client.Options{})
	got := capacityOn(t, c, fittedTo(t, light, testservers.Workers))
	if got.Confirmed || got.Rate.Known() || len(got.Extrapolated) == 0 || !strings.Contains(got.Finding, "probe fit") {
		t.Errorf("the light run gives: %s", got.Finding)
	}
	// Four workers at 200 ms can do 20 a second, and independent arrivals queue past the limit at about 17.
	_, file := surveyed(t, testservers.Workers, 40)
	if got = capacityOn(t, c, file); !got.Confirmed || math.Abs(float64(got.Rate)/17-1) > 0.1 || got.Assumed {
		t.Errorf("the survey gives: %s", got.Finding)
	}
}

func TestMedianOfWorkersThatWereOnlySeenInABurst(t *testing.T) {
	t.Parallel()
	askBoth(t, testservers.Workers, loadOf("parity", harness.Load{Iterations: 50}, client.Options{}), 40,
		loadOf("parity", poisson(16, 2*time.Minute), client.Options{}),
		func(s *reports.Summary) float64 { return float64(s.Calls.Latency.P50) })
}

func TestWindowForWorkersThatUnbatchedCallsWouldSwamp(t *testing.T) {
	t.Parallel()
	server := testservers.WorkersBySize
	advice := func(c harness.Config) *harness.CompareResult {
		c.Simulate = true
		off, window := c, c
		off.Client.NoBatching, window.Client.Window = true, 50*time.Millisecond
		result, err := harness.Compare(t.Context(), harness.CompareConfig{Rounds: 3, Variants: []harness.Variant{
			{Config: off, Settings: []compare.Setting{{Flag: "batch-window", Value: "off"}}},
			{Config: window, Settings: []compare.Setting{{Flag: "batch-window", Value: "50ms"}}},
		}})
		if result == nil {
			t.Fatal(err)
		}
		return result
	}
	c := loadOf("stagger", poisson(6, 20*time.Second), client.Options{})
	want := advice(c.Against(server.Virtual)).Recommended
	if want == nil || !strings.Contains(*want, "50ms") {
		t.Fatalf("the server itself calls for %v", want)
	}
	ramp := harness.Load{Rate: 6, Duration: 30 * time.Second, Arrivals: "ramp"}
	c.Mock.Profile = fittedTo(t, loadOf("stagger", ramp, client.Options{Window: 10 * time.Millisecond}), server)
	got := advice(c)
	if got.Recommended == nil && !strings.Contains(got.Finding, "probe fit") || got.Recommended != nil && *got.Recommended != *want {
		t.Errorf("the ramp gives: %s", got.Finding)
	}
	_, c.Mock.Profile = surveyed(t, server, 50)
	if got = advice(c); got.Recommended == nil || *got.Recommended != *want {
		t.Errorf("the survey gives: %s", got.Finding)
	}
}

func TestBatchesAtATargetThatWasOnlyAskedOneQuestionAtATime(t *testing.T) {
	t.Parallel()
	askBoth(t, testservers.PerQuestion, loadOf("stagger", poisson(2, time.Minute), client.Options{NoBatching: true}), 20,
		loadOf("stagger", poisson(2, time.Minute), client.Options{Window: 50 * time.Millisecond}),
		func(s *reports.Summary) float64 { return float64(s.Calls.Latency.P95) })
}

func TestQuickRetriesInOutages(t *testing.T) {
	t.Parallel()
	askBoth(t, testservers.Outages, loadOf("parity", poisson(10, 2*time.Minute), client.Options{Retry: "none"}), 20,
		loadOf("parity", poisson(4, 15*time.Minute), client.Options{Retry: "jevchain"}),
		func(s *reports.Summary) float64 { return float64(s.Calls.Success.Value) })
}

func TestBurstAtALimitThatWasOnlyMetInARamp(t *testing.T) {
	t.Parallel()
	ramp := harness.Load{Rate: 25, Duration: time.Minute, Arrivals: "ramp"}
	askBoth(t, testservers.SlidingWindow, loadOf("parity", ramp, client.Options{Retry: "none"}), 100,
		loadOf("parity", harness.Load{Iterations: 90}, client.Options{Retry: "none"}),
		func(s *reports.Summary) float64 { return float64(s.Calls.Success.Value) })
}

func TestSurveyFindsTheMechanism(t *testing.T) {
	for want, server := range map[string]testservers.Server{
		"600 requests in a fixed window of 60 s":        testservers.FixedWindow,
		"12 requests a second, with bursts of up to 30": testservers.TokenBucket,
		"A cold start of the target takes 2":            testservers.ScaleToZero,
		"A cold start of the instance takes 1":          testservers.Serverless,
		"tokens in a sliding window of 10 s": {
			Base: 100 * time.Millisecond, Jitter: 0.1, Limit: testservers.Limit{Count: 40_000, Per: 10 * time.Second, OfTokens: true},
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			result, _ := surveyed(t, server, 40)
			found := strings.Join(result.Profile.Measured, " ")
			if !strings.Contains(found, want) || result.Profile.Range.Doubts != nil || !result.HeldOut {
				t.Errorf("it found %q, with the doubts %q", found, result.Profile.Range.Doubts)
			}
		})
	}
}

// watchedSurvey also returns the survey's attempts, by their starts. It calls each with how many have ended.
func watchedSurvey(ctx context.Context, t *testing.T, c harness.Config, each func(n int)) (
	*harness.FitResult, []record.Attempt, error,
) {
	t.Helper()
	var attempts []record.Attempt
	c.Sink = eventFunc(func(e record.Event) {
		if e.Attempt != nil {
			attempts = append(attempts, *e.Attempt)
			each(len(attempts))
		}
	})
	plan, err := harness.PrepareSurvey(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(ctx)
	slices.SortFunc(attempts, func(a, b record.Attempt) int { return int(a.Start - b.Start) })
	return result, attempts, err
}

func TestSurveyKeepsToItsRateAndTime(t *testing.T) {
	t.Parallel()
	for _, rate := range []float64{0.2, 2.5, 15} {
		c := harness.Config{Load: harness.Load{Rate: rate}}.Against(testservers.LongTail.Virtual)
		_, attempts, err := watchedSurvey(t.Context(), t, c, func(int) {})
		if err != nil || float64(len(attempts)) < 100*rate {
			t.Fatalf("at %v a second: %d attempts, %v", rate, len(attempts), err)
		}
		n := max(int(rate), 1)
		for i, a := range attempts {
			if a.End > 5*time.Minute || i >= n && (a.Start-attempts[i-n].Start).Seconds() < max(1, 1/rate) {
				t.Fatalf("at %v a second, attempt %d goes from %v to %v", rate, i, a.Start, a.End)
			}
		}
	}
}

func TestSurveyStopsClimbingAtAnOverload(t *testing.T) {
	t.Parallel()
	c := harness.Config{Load: harness.Load{Rate: 500}}.Against(testservers.Workers.Virtual)
	_, attempts, err := watchedSurvey(t.Context(), t, c, func(int) {})
	for i, a := range attempts {
		// The server can do 200 in ten seconds.
		if err != nil || a.Status != 200 || i >= 350 && a.Start-attempts[i-350].Start < 10*time.Second {
			t.Fatalf("attempt %d at %v has the status %d: %v", i, a.Start, a.Status, err)
		}
	}
}

func TestInterruptedSurveyGivesTheProfileSoFar(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := harness.Config{Load: harness.Load{Rate: 50, Duration: 10 * time.Minute}}
	c.Target.Target = testservers.PerQuestion.Listen(t)
	result, _, err := watchedSurvey(ctx, t, c, func(n int) {
		if n == 3 {
			interrupt()
		}
	})
	if !errors.Is(err, harness.ErrInterrupted) || result == nil || result.HeldOut {
		t.Fatalf("got %v and %v", result, err)
	}
	if got := predicted(t, loadOf("parity", poisson(40, 10*time.Second), client.Options{}), profileFile(t, result)); !got.Unfounded {
		t.Errorf("three requests vouch for 40 a second: %q", got.Warnings)
	}
}

func TestSurveysRecordFitsAlike(t *testing.T) {
	t.Parallel()
	c := harness.Config{Load: harness.Load{Rate: 5, Duration: time.Minute}, Out: filepath.Join(t.TempDir(), "survey")}
	first, _, err := watchedSurvey(t.Context(), t, c.Against(testservers.PerQuestion.Virtual), func(int) {})
	again, errAgain := harness.Fit(t.Context(), c.Out)
	if err := errors.Join(err, errAgain); err != nil {
		t.Fatal(err)
	}
	a, _ := first.YAML()
	b, _ := again.YAML()
	if string(a) != string(b) || !again.HeldOut {
		t.Errorf("the survey gave\n%s\nand its record\n%s", a, b)
	}
}
