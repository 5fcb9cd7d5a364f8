package harness_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports/compare"
)

// optionsOf gives a run the settings that a tuning found.
func optionsOf(s dispatch.Settings) client.Options {
	return client.Options{
		NoBatching: !s.Batching, Window: s.Window, Retry: s.Retry, Attempts: s.Attempts, Backoff: &s.Backoff,
		MaxInFlight: &s.MaxInFlight, Timeout: s.Timeout, Hedge: s.Hedge,
	}
}

func toTune(scenario string, rate float64, require ...string) harness.Config {
	c := harness.Config{Seed: 1, Require: require}
	c.Scenario.Scenario, c.Client.Retry = scenario, "ai-sdk"
	c.Load = harness.Load{Rate: rate, Arrivals: harness.Poisson, Duration: 4 * time.Minute}
	return c
}

func on(preset string, c harness.Config) harness.Config {
	c.Client.Retry = preset
	return c
}

// tunings are loads that a client, as it comes, fails on servers unlike the mock.
var tunings = []struct {
	name   string
	server testservers.Server
	config harness.Config
}{
	{"long tail", testservers.LongTail, toTune("parity", 10, "calls.p95<650ms", "calls.success>=99%")},
	{"outages", testservers.Outages, on("jevchain", toTune("parity", 10, "calls.p95<5s", "calls.success>=99%"))},
	{"workers by size", testservers.WorkersBySize, toTune("stagger", 5, "calls.p95<900ms")},
	{"far workers", testservers.FarWorkers, toTune("stagger", 6, "calls.p95<1200ms")},
}

func tuneOn(tb testing.TB, server testservers.Server, c harness.Config) harness.Config {
	_, profile := surveyed(tb, server, 40)
	fitted := c
	fitted.Mock.Profile = profile
	tuned, err := harness.Tune(tb.Context(), harness.TuneConfig{Config: fitted})
	tb.Log(resultOf(tb, tuned, err).Finding)
	if err != nil {
		tb.Fatal(err)
	}
	if !strings.Contains(tuned.Command, " target ") {
		tb.Errorf("the command has no target: %s", tuned.Command)
	}
	c.Client = optionsOf(tuned.Best().Client)
	return c
}

func TestTunedSettingsHoldOnAnotherServer(t *testing.T) {
	t.Parallel()
	c := tunings[0]
	if before := actual(t, c.config, c.server); before.Gates[0].Passed {
		t.Errorf("there is nothing to tune: %+v", before.Gates)
	}
	for _, g := range actual(t, tuneOn(t, c.server, c.config), c.server).Gates {
		if !g.Passed {
			t.Errorf("%+v", g)
		}
	}
}

func TestTuneAdvisesNothingOnAnExtrapolation(t *testing.T) {
	t.Parallel()
	c := toTune("parity", 200, "calls.p95<1s")
	c.Load.Duration = 10 * time.Second
	_, c.Mock.Profile = surveyed(t, testservers.PerQuestion, 5)
	tuned, err := harness.Tune(t.Context(), harness.TuneConfig{Config: c})
	if !errors.Is(err, harness.ErrUnmet) || tuned.Settings != nil || tuned.Code != "" {
		t.Fatalf("%v: %+v", err, tuned)
	}
	if !strings.HasPrefix(tuned.Finding, "No advice") || !strings.Contains(tuned.Finding, "probe fit") {
		t.Error(tuned.Finding)
	}
}

func TestTheCheckCannotTellWhetherAnExtrapolationMeetsARequirement(t *testing.T) {
	t.Parallel()
	// Unbatched, this is 96 requests a second, and the survey went up to 40.
	c := loadOf("stagger", poisson(12, 20*time.Second), client.Options{Retry: "ai-sdk"})
	_, c.Mock.Profile = surveyed(t, testservers.ScaleToZero, 40)
	c.Simulate, c.Require = true, []string{"calls.p95<20s"}
	off, window := c, c
	off.Client.NoBatching, window.Client.Window = true, 50*time.Millisecond
	result, err := harness.Compare(t.Context(), harness.CompareConfig{
		Rounds: 3, Judging: harness.Judging{By: []string{"cost.per_1000_calls"}}, Variants: []harness.Variant{
			{Config: off, Settings: []compare.Setting{{Flag: "batch-window", Value: "off"}}},
			{Config: window, Settings: []compare.Setting{{Flag: "batch-window", Value: "50ms"}}},
		}})
	brief := fmt.Sprint(resultOf(t, result, err).Brief(true))
	if !strings.Contains(brief, "cannot tell whether") || !strings.Contains(brief, "baseline cannot tell") {
		t.Error(brief)
	}
}

func TestTuneDoesNotTakeASpikeInEveryRunForChance(t *testing.T) {
	t.Parallel()
	// The spike has 140 of 2,540 calls, so it never reaches p90.
	c := on("huncho", toTune("parity", 0, "calls.p90<150ms"))
	c.Load = harness.Load{Stages: "1m:20,350ms:400,1m:20"}
	c.Mock = mockgateway.Options{Profile: "self-hosted"}
	tuned, err := harness.Tune(t.Context(), harness.TuneConfig{Config: c})
	if err != nil || tuned.Today.Verdict != stats.Yes {
		t.Errorf("%v: %s", err, resultOf(t, tuned, err).Finding)
	}
}

func TestTuneConfirmsNoRareEventByLuck(t *testing.T) {
	t.Parallel()
	// With three attempts, 1 - (1 - 0.05^3)^500 = 6% of runs lose a call, and 20 runs miss that 29% of the time.
	// This seed is one on which they do.
	c := toTune("parity", 20, "calls.failed==0")
	c.Load.Duration, c.Mock.FailRate = 25*time.Second, new(0.05)
	tuned, err := harness.Tune(t.Context(), harness.TuneConfig{Config: c})
	if resultOf(t, tuned, err).Best().Client.Attempts < 4 || err != nil {
		t.Errorf("%v: %s", err, tuned.Finding)
	}
}

func TestAMaximumOnAFittedProfileNeedsAWayPastAHang(t *testing.T) {
	t.Parallel()
	c := toTune("parity", 2, "calls.max<5s")
	c.Load.Duration = time.Minute
	_, c.Mock.Profile = surveyed(t, testservers.PerQuestion, 5)
	tuned, err := harness.Tune(t.Context(), harness.TuneConfig{Config: c})
	advice := resultOf(t, tuned, err).Best().Client
	if err != nil || advice.Timeout > 5*time.Second || advice.Timeout < 2*time.Second { // and no tighter than it need be
		t.Errorf("%v: %s", err, tuned.Finding)
	}
}

func TestGivingUpOnAColdStartDoesNotEndIt(t *testing.T) {
	t.Parallel()
	// Were it so, tune would meet any requirement with a short timeout.
	for _, server := range []testservers.Server{testservers.Serverless, testservers.ScaleToZero} {
		c := loadOf("parity", harness.Load{Iterations: 1},
			client.Options{Timeout: 300 * time.Millisecond, Attempts: 2, Backoff: new(50 * time.Millisecond)})
		_, file := surveyed(t, server, 40)
		c.Simulate = true
		mock := c
		mock.Mock.Profile = file
		for _, c := range []harness.Config{c.Against(server.Virtual), mock} {
			if _, err := harness.Run(t.Context(), c); !errors.Is(err, harness.ErrNoSuccess) {
				t.Errorf("%+v with the profile %q: %v", server, c.Mock.Profile, err)
			}
		}
	}
}

func TestTuneHandsOutNoRetryStorm(t *testing.T) {
	t.Parallel()
	// Half of all attempts fail, so p99 takes a seventh attempt: more than an outage of 10 s may draw.
	c := toTune("parity", 10, "calls.p99<9s")
	c.Mock = mockgateway.Options{FailRate: new(0.5), Latency: new(50 * time.Millisecond)}
	tuned, err := harness.Tune(t.Context(), harness.TuneConfig{Config: c})
	if !errors.Is(err, harness.ErrUnmet) || tuned.Settings != nil || tuned.Storms == 0 {
		t.Fatalf("%v: %+v", err, tuned)
	}
	c.Simulate, c.Client.Attempts, c.Client.Backoff = true, 8, new(50*time.Millisecond)
	if _, err := harness.Run(t.Context(), c); err != nil {
		t.Errorf("a storm should have met the requirement: %v", err)
	}
}

func TestAnInterruptedTuningGivesTheBestSoFar(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := toTune("parity", 10, "calls.success>=99%")
	c.Mock.FailRate, c.Out = new(0.3), t.TempDir()
	tuned, err := harness.Tune(ctx, harness.TuneConfig{Config: c, Progress: func(p harness.StudyProgress) {
		if p.Done > 0.1 {
			interrupt()
		}
	}})
	if !errors.Is(err, harness.ErrInterrupted) || tuned.Confirmed || tuned.Settings[setting.RetryAttempts] <= "3" {
		t.Fatalf("%v: %+v", err, tuned)
	}
	again, err := harness.ReportTuning(harness.ReportOptions{}, c.Out)
	if !errors.Is(err, harness.ErrInterrupted) || !strings.HasPrefix(again.Finding, "The best so far") {
		t.Errorf("%v: %+v", err, again)
	}
}
