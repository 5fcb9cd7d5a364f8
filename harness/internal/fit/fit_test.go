package fit_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/fit"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

func simulate(t *testing.T, c harness.Config) *reports.Summary {
	t.Helper()
	c.Simulate = true
	result, err := harness.Run(t.Context(), c)
	if result == nil {
		t.Fatal(err)
	}
	return result.Summary
}

func write(t *testing.T, name string, text []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fitted simulates c and fits the run. It returns the run's summary and the profile's file too.
func fitted(t *testing.T, c harness.Config) (r *fit.Result, measured *reports.Summary, file string) {
	t.Helper()
	c.Out = filepath.Join(t.TempDir(), "run")
	measured = simulate(t, c)
	r, err := fit.Read(t.Context(), c.Out)
	if err != nil {
		t.Fatal(err)
	}
	text, err := r.YAML()
	if err != nil {
		t.Fatal(err)
	}
	read, err := profile.Parse("profile.yaml", text)
	if diff := cmp.Diff(r.Profile, read); diff != "" {
		t.Fatalf("the file is not the profile: %v\n%s", err, diff)
	}
	t.Cleanup(func() {
		if t.Failed() {
			_ = r.WriteText(t.Output())
		}
	})
	return r, measured, write(t, "profile.yaml", text)
}

func near[T ~float64 | ~int64](t *testing.T, what string, got, want T, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)/float64(want)-1) <= tolerance) {
		t.Errorf("%s is %v, want %v within %g%%", what, got, want, 100*tolerance)
	}
}

func wantLine(t *testing.T, lines []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), part) {
		t.Errorf("no line has %q", part)
	}
}

const ms = profile.Duration(time.Millisecond)

func TestSimulationOfAFitMatchesTheRun(t *testing.T) {
	for profile, load := range map[string]harness.Load{
		"direct":       {Rate: 55, Arrivals: shape.Poisson}, // on both sides of its step
		"vercel":       {Rate: 20},
		"vercel-burst": {Concurrency: 50},
		"vercel-free":  {Rate: 0.1},
		"openrouter":   {Concurrency: 8},
		"self-hosted":  {Rate: 35, Arrivals: shape.Poisson},
	} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			load.Iterations = 5000
			c := harness.Config{Seed: 1, Load: load, Mock: mockgateway.Options{Profile: profile}}
			r, measured, file := fitted(t, c)
			c.Seed, c.Mock.Profile, c.Load.Iterations = 2, file, 10_000
			again, want := simulate(t, c).Calls, measured.Calls

			near(t, "p50", again.Latency.P50, want.Latency.P50, 0.1)
			near(t, "p95", again.Latency.P95, want.Latency.P95, 0.1)
			near(t, "the fit's own p50", r.Check[0].Simulated, r.Check[0].Measured, 0.1)
			near(t, "the fit's own p95", r.Check[1].Simulated, r.Check[1].Measured, 0.1)
			if success := again.Success.Value; success < want.Success.Low || success > want.Success.High {
				t.Errorf("success is %v, outside %v", success, want.Success)
			}
			if doubts := r.Profile.Range.Doubts; doubts != nil {
				t.Errorf("the profile has doubts: %q", doubts)
			}
		})
	}
}

func profileFile(t *testing.T, text string) mockgateway.Options {
	return mockgateway.Options{Profile: write(t, "true.yaml", []byte(text))}
}

func TestLoadCurve(t *testing.T) {
	r, _, file := fitted(t, harness.Config{
		Load: harness.Load{Iterations: 2000, Rate: 80, Arrivals: shape.Ramp},
		Mock: profileFile(t, "latency: {median: 200ms, sigma: 0.1, load: [{in_flight: 10, median: 200ms}, {in_flight: 40, median: 500ms}]}"),
	})
	near(t, "sigma", r.Profile.Latency.Sigma, 0.1, 0.15)
	for inFlight, want := range map[int]figure.Figure{1: 200, 10: 200, 25: 350} {
		got := simulate(t, harness.Config{Load: harness.Load{Iterations: 500, Concurrency: inFlight}, Mock: mockgateway.Options{Profile: file}})
		near(t, fmt.Sprint("the median at ", inFlight), got.Calls.Latency.P50, want, 0.05)
	}
}

func TestQuestionCostAndQueue(t *testing.T) {
	r, _, _ := fitted(t, harness.Config{
		Scenario: scenarios.Options{Scenario: "stagger"}, Client: client.Options{Window: 10 * time.Millisecond},
		Load: harness.Load{Iterations: 200, Concurrency: 2},
		Mock: profileFile(t, "{latency: {median: 30ms, sigma: 0.05, per_question: [{each: 10ms}]}, faults: [capacity: {slots: 3, queue: 100}]}"),
	})
	l, faults := r.Profile.Latency, r.Profile.Faults
	if len(l.PerQuestion) != 1 || len(faults) != 1 || faults[0].Capacity == nil || faults[0].Capacity.Slots != 3 {
		t.Fatalf("got %+v and %+v", l, faults)
	}
	near(t, "the median", l.Median, 30*ms, 0.05)
	near(t, "a question", l.PerQuestion[0].Each, 10*ms, 0.05)
	near(t, "the simulated p50", r.Check[0].Simulated, r.Check[0].Measured, 0.05)
}

func TestFaultsAndAnswers(t *testing.T) {
	r, _, _ := fitted(t, harness.Config{Load: harness.Load{Iterations: 4000, Rate: 20}, Mock: profileFile(t, `
latency: {median: 100ms, sigma: 0.2, error: 30ms}
answers: {accuracy: 0.7, temperature: 1.5}
faults:
  - slow_connect: {time: 80ms}
  - errors: {status: 503, rate: 0.2}
  - errors: {status: 529, rate: 0.1}
  - errors: {status: 429, rate: 0.1}
  - reset: {rate: 0.05}
  - cut_off: {rate: 0.05}
  - not_json: {rate: 0.05}
  - hang: {rate: 0.05, time: 8s}
  - out_of_range: {rate: 0.05}
  - missing_answer: {rate: 0.05}`)})
	p, f := r.Profile, r.Profile.Faults
	if len(f) != 10 || f[1].Errors.Status != 503 || f[2].Errors.Status != 529 || f[3].Errors == nil {
		t.Fatalf("got %d faults", len(f))
	}
	near(t, "503", f[1].Errors.Rate, 0.2, 0.1)
	near(t, "529", f[2].Errors.Rate, 0.1, 0.15)
	near(t, "429", f[3].Errors.Rate, 0.1, 0.15)
	for i, rate := range []profile.Share{f[4].Reset.Rate, f[5].CutOff.Rate, f[6].NotJSON.Rate, f[7].Hang.Rate, f[8].OutOfRange.Rate, f[9].MissingAnswer.Rate} {
		near(t, fmt.Sprint("fault ", 4+i), rate, 0.05, 0.25)
	}
	near(t, "connecting", f[0].SlowConnect.Time, 80*ms, 0.01)
	near(t, "a hang", f[7].Hang.Time, 8000*ms, 0.01)
	near(t, "a refusal", p.Latency.Error, 30*ms, 0.01)
	near(t, "the median", p.Latency.Median, 100*ms, 0.03)
	near(t, "accuracy", p.Answers.Accuracy, 0.7, 0.04)
	near(t, "temperature", p.Answers.Temperature, 1.5, 0.15)
}

func TestRateLimit(t *testing.T) {
	steady := harness.Config{Load: harness.Load{Iterations: 1500, Rate: 40, Arrivals: shape.Poisson}}
	// When one of its calls fails the others are given up, and nobody learns whether they were admitted.
	abandoning := harness.Config{Scenario: scenarios.Options{Scenario: "stagger"}, Load: harness.Load{Iterations: 200, Concurrency: 2}}
	sizes := steady
	for i := range 20 {
		sizes.Scenario.Inputs = append(sizes.Scenario.Inputs, strings.Repeat("word", i*i*10))
	}
	for _, c := range []struct {
		config harness.Config
		want   profile.RateLimit
	}{
		{steady, profile.RateLimit{Requests: 30, Per: 1000 * ms}},
		{steady, profile.RateLimit{Requests: 600, Per: 60_000 * ms}},
		{abandoning, profile.RateLimit{Requests: 20, Per: 60_000 * ms}},
		{sizes, profile.RateLimit{Tokens: 30_000, Per: 1000 * ms}},
	} {
		// The back-off is one that no Retry-After can be taken for.
		c.want.NoRetryAfter, c.config.Client.Backoff = 0.5, new(300*time.Millisecond)
		c.config.Mock = profileFile(t, fmt.Sprintf("{latency: {median: 100ms, sigma: 0.2}, faults: [rate_limit: %s]}", must.Get(json.Marshal(c.want))))
		r, _, _ := fitted(t, c.config)
		if f := r.Profile.Faults; len(f) != 1 || f[0].RateLimit == nil || f[0].RateLimit.Per != c.want.Per {
			t.Fatalf("got %s, want %+v", must.Get(json.Marshal(f)), c.want)
		}
		got := r.Profile.Faults[0].RateLimit
		if c.want.Tokens == 0 { // the sizes of refused requests are not in a record
			near(t, "the simulated success", r.Check[2].Simulated, r.Check[2].Measured, 0.15)
		}
		near(t, "the share without Retry-After", got.NoRetryAfter, 0.5, 0.15)
		near(t, "the limit", got.Requests+got.Tokens, c.want.Requests+c.want.Tokens, 0.05)
	}
}

func TestTimeoutsDoNotShortenTheLatency(t *testing.T) {
	r, _, _ := fitted(t, harness.Config{
		Load: harness.Load{Iterations: 2000, Concurrency: 4}, Client: client.Options{Timeout: 600 * time.Millisecond},
		Mock: profileFile(t, "latency: {median: 500ms, sigma: 0.4}"),
	})
	near(t, "the median", r.Profile.Latency.Median, 500*ms, 0.05)
	near(t, "sigma", r.Profile.Latency.Sigma, 0.4, 0.15)
	wantLine(t, r.Profile.Assumed, "given up before they ended")
}

func TestSaysWhatTheRunCannotShow(t *testing.T) {
	r, _, _ := fitted(t, harness.Config{Mock: mockgateway.Options{Profile: "openrouter"}})
	for _, part := range []string{"99th percentile needs 368", "every request had 1", "none came in 50 attempts", "7.1%", "Rate limits", "Temperature"} {
		wantLine(t, r.Profile.Assumed, part)
	}
	r, _, _ = fitted(t, harness.Config{Load: harness.Load{Rate: 2, Duration: 5 * time.Minute}, Mock: mockgateway.Options{Profile: "outage"}})
	wantLine(t, r.Profile.Range.Doubts, "1 bunch of 503s cannot show how often")
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	wantLine(t, []string{text.String()}, "No simulation on this profile will confirm")
}

func TestShardsFitAlikeByTheirFoldersOrTheOneAbove(t *testing.T) {
	parent := t.TempDir()
	var dirs []string
	for i := range 2 {
		dirs = append(dirs, filepath.Join(parent, fmt.Sprint(record.ShardPrefix, i)))
		simulate(t, harness.Config{
			Out: dirs[i], Seed: 1, Shard: record.Shard{Index: i, Count: 2}, Load: harness.Load{Iterations: 100},
			Client: client.Options{MaxInFlight: new(5)}, Mock: profileFile(t, "latency: {median: 100ms, sigma: 0.05}"),
		})
	}
	for _, given := range [][]string{dirs, {parent}} {
		r := must.Get(fit.Read(t.Context(), given...))
		near(t, "the simulated p50", r.Check[0].Simulated, r.Check[0].Measured, 0.1)
	}
}

func TestTimeoutWhileConnectingIsNoTimeToConnect(t *testing.T) {
	r, _, _ := fitted(t, harness.Config{
		Load: harness.Load{Rate: 20, Duration: time.Minute}, Seed: 1, Client: client.Options{Retry: "none", Timeout: 2 * time.Second},
		Mock: profileFile(t, "{latency: {median: 300ms, sigma: 0.4}, faults: [slow_connect: {time: 10s, from: 10s}]}"),
	})
	if len(r.Profile.Faults) > 0 {
		t.Errorf("got the faults %+v", r.Profile.Faults)
	}
	wantLine(t, r.Profile.Assumed, "could not connect")
}

func TestTheLargestRequestNeverConnected(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	simulate(t, harness.Config{Out: dir, Seed: 1, Load: harness.Load{Iterations: 5}, Mock: profileFile(t, "latency: {median: 100ms}")})
	var changed bytes.Buffer
	w := recordfile.NewWriter(&changed, func(err error) { t.Error(err) })
	must.Get(recordfile.Read(sinkFunc(func(e record.Event) {
		if a := e.Attempt; a != nil && a.Request == 1 {
			a.Questions, a.Status, a.Fault = 9, 0, string(gateway.Unreachable)
		}
		w.Add(e)
	}), dir))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	wantLine(t, must.Get(fit.Read(t.Context(), write(t, recordfile.FileName, changed.Bytes()))).Profile.Assumed, "could not connect")
}

type sinkFunc func(record.Event)

func (f sinkFunc) Add(e record.Event) { f(e) }

func TestTinyRuns(t *testing.T) {
	for _, latency := range []time.Duration{0, time.Second} {
		r, _, _ := fitted(t, harness.Config{Load: harness.Load{Iterations: 1}, Mock: mockgateway.Options{Latency: &latency}})
		if got := time.Duration(r.Profile.Latency.Median); got.Round(time.Millisecond) != latency {
			t.Errorf("one call of %v gives a median of %v", latency, got)
		}
	}
	dir := filepath.Join(t.TempDir(), "run")
	simulate(t, harness.Config{Out: dir, Mock: mockgateway.Options{FailRate: new(1.0)}})
	if _, err := fit.Read(t.Context(), dir); !errors.Is(err, fit.ErrNoAnswers) {
		t.Errorf("a run of failures: %v", err)
	}
}
