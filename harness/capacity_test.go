package harness_test

import (
	"context"
	"errors"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/scenarios"
)

// limited is a mock that answers in 200 ms, with some faults.
func limited(gate, retry string, faults ...string) harness.Config {
	c := simulated("parity", 0)
	c.Mock, c.Client.Retry, c.Require = steady(200*time.Millisecond), retry, []string{gate}
	c.Mock.Faults = faults
	return c
}

func TestCapacityFindsAKnownLimitAndNamesIt(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	const twenty = "rate_limit: {requests: 20}"
	for name, c := range map[string]struct {
		config harness.Config
		rate   float64
		cause  capacity.Cause
	}{
		"requests":           {limited("calls.p95<800ms", "ai-sdk", twenty), 20, capacity.RateLimit},
		"tokens":             {limited("calls.success>=99%", "jevchain", "rate_limit: {tokens: 2760}"), 10, capacity.TokenLimit},
		"the tighter of two": {limited("calls.success>=99%", "none", "rate_limit: {requests: 20, tokens: 2760, per: 2s}"), 5, capacity.TokenLimit},
		"a minute's":         {limited("calls.p99<800ms", "none", "rate_limit: {requests: 12, per: 1m}"), 0.2, capacity.RateLimit},
		"fast 429s":          {limited("calls.p99<300ms", "none", twenty), 20, capacity.RateLimit},
		"429s under p50":     {limited("calls.p50<300ms", "none", twenty), 20, capacity.RateLimit},
		"eight in flight":    {limited("calls.p95<800ms", "jevchain"), 40, capacity.InFlightLimit},
		"a queue unnoticed":  {limited("calls.success>=99%", "jevchain"), 40, capacity.InFlightLimit},
		"a slow target":      {limited("calls.p95<800ms", "none", "capacity: {slots: 4, queue: 1000}"), 20, capacity.TargetSpeed},
		"a full target":      {limited("calls.success>=99%", "none", "capacity: {slots: 4, queue: 2}"), 20, capacity.TargetErrors},
		"retries":            {limited("calls.success>=99%", "huncho", "capacity: {slots: 4, queue: 2}"), 20, capacity.RetryStorm},
	} {
		result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c.config})
		if err != nil {
			t.Fatal(name, err)
		}
		if t.Log(name, result.Rate); math.Abs(float64(result.Rate)/c.rate-1) > 0.05 || result.GaveWay != c.cause || result.Bounded {
			t.Errorf("%s: want %v and %s: %s", name, c.rate, c.cause, result.Finding)
		}
		seeds := map[uint64]bool{}
		for _, step := range result.Steps {
			seeds[step.Summary.Seed] = true
		}
		if last := result.Steps[len(result.Steps)-1]; !last.Confirming || last.Rate != float64(result.Rate) || len(seeds) != len(result.Steps) {
			t.Errorf("%s: the rate was not confirmed on fresh seeds", name)
		}
	}
}

func TestNoRatePassesOnItsSurvivors(t *testing.T) {
	for seed := range uint64(5) {
		c := limited("calls.p99<300ms", "none")
		c.Seed, c.Mock.FailRate, c.Load.Duration = seed, new(0.1), time.Second
		if result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c}); !errors.Is(err, harness.ErrUnmet) || result.Rate.Known() ||
			!strings.Contains(result.Finding, "of attempts fail even at that load") {
			t.Errorf("%v: %s", err, result.Finding)
		}
	}
}

func TestSearchKeepsToItsBoundAndIsRebuilt(t *testing.T) {
	c := limited("calls.p95<800ms", "ai-sdk-outer")
	c.Out = t.TempDir()
	plan, err := harness.PrepareCapacity(harness.CapacityConfig{Config: c, MaxRate: 1.5})
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(t.Context())
	if err != nil || result.Rate != 1.5 || !result.Bounded || !strings.Contains(result.Finding, "at least 1.5 ") {
		t.Fatal(err, result.Finding)
	}
	for _, step := range result.Steps {
		// Five rounds of 2 s and 4 s, with 3, 6, 12 and 24 s between them.
		if length := step.Summary.Run.Load.Duration; step.Rate > 1.5 || length < 4*75*time.Second {
			t.Errorf("a step at %v lasted %v", step.Rate, length)
		}
	}
	if stored, err := harness.ReportCapacity(harness.ReportOptions{}, c.Out); err != nil || studyJSON(t, stored) != studyJSON(t, result) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
}

func TestLargeStepsAreGzippedAndStillRead(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	c := limited("calls.p95<800ms", "none")
	c.Out, c.Load = t.TempDir(), harness.Load{Rate: 2000, Duration: 10 * time.Second}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := harness.Capacity(ctx, harness.CapacityConfig{Config: c, Progress: func(p harness.StudyProgress) {
		if p.Done > 0 {
			stop() // one large step is enough
		}
	}})
	step := filepath.Join(c.Out, "step-01")
	zipped, _ := os.ReadFile(filepath.Join(step, "record.jsonl.gz"))
	if !errors.Is(err, harness.ErrInterrupted) || harness.Holds(step, "record.jsonl") || len(zipped) == 0 || len(zipped) > 2e6 {
		t.Fatal(err, len(zipped))
	}
	if last := result.Brief(false).Tables[0].Rows[1]; last[len(last)-1] != "stopped early (interrupted) (fresh seed)" {
		t.Errorf("the step that was stopped is shown as %q", last)
	}
	if stored, err := harness.ReportCapacity(harness.ReportOptions{}, c.Out); stored == nil || studyJSON(t, stored) != studyJSON(t, result) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
	if err := os.WriteFile(filepath.Join(step, "record.jsonl.gz"), zipped[:len(zipped)/100], 0o600); err != nil {
		t.Fatal(err)
	}
	if r, err := harness.Report(harness.ReportOptions{}, step); r != nil || !strings.Contains(err.Error(), "record.jsonl.gz") {
		t.Errorf("a part of the record gives %v", err)
	}
}

func TestLiveSearchCoolsDownAndKeepsToOneSpendCap(t *testing.T) {
	seen := make(chan int, 1000)
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		seen <- n
		return false
	})
	c := harness.Config{
		Scenario: scenarios.Options{Scenario: "parity"}, Target: server.Options, Client: quickRetries, Require: []string{"calls.success>=99%"},
		Load: harness.Load{Duration: 600 * time.Millisecond, Rate: 100}, MaxCost: 100.5 * 276 * 0.042e-6,
	}
	result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c, MaxRate: 100})
	if n := server.attempts.Load(); !errors.Is(err, harness.ErrSpendCap) || n > 100 || n <= 60 || result.Rate.Known() || result.Complete {
		t.Fatalf("%v after %d attempts: %s", err, n, result.Finding)
	}
	first, second := result.Steps[0].Summary, result.Steps[1].Summary
	if pause := second.Run.Started.Sub(first.Run.Started) - time.Duration(first.Wall)*time.Millisecond; pause < 90*time.Millisecond {
		t.Errorf("the steps were %v apart", pause)
	}
	states := map[int]bool{}
	for range len(seen) {
		if n := <-seen; states[n] {
			t.Errorf("state %d was used twice", n)
		} else {
			states[n] = true
		}
	}
}
