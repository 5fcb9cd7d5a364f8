package reports_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// flow runs a load against a mock that takes a fixed time, with a client that waits as long as it must.
func flow(t *testing.T, load harness.Load, latency time.Duration, faults ...string) *reports.Summary {
	t.Helper()
	return seededFlow(t, 1, load, latency, faults...)
}

func seededFlow(t *testing.T, seed uint64, load harness.Load, latency time.Duration, faults ...string) *reports.Summary {
	t.Helper()
	result, err := harness.Run(t.Context(), harness.Config{
		Simulate: true, Seed: seed, Load: load, Client: client.Options{Retry: "ai-sdk", Timeout: time.Hour},
		Mock: mockgateway.Options{Profile: "direct", FailRate: new(0.0), Latency: &latency, Faults: faults},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result.Summary
}

func TestATargetThatKeepsUpReadsTheAskedRate(t *testing.T) {
	const s = time.Second
	for _, latency := range []time.Duration{10 * ms, 2 * s, 2130 * ms, 8 * s, 30 * s} {
		for _, warmup := range []time.Duration{0, s, 10 * s} {
			for _, rate := range []float64{0.7, 5, 40} {
				run := flow(t, harness.Load{Rate: rate, Duration: 20 * s, Warmup: warmup}, latency)
				what := fmt.Sprintf("%v/s at %v after a warm-up of %v", rate, latency, warmup)
				near(t, "calls of "+what, run.Rate.CallsOK, rate, rate/1000)
				near(t, "iterations of "+what, run.Rate.OK, rate, rate/1000)
			}
		}
	}
	run := flow(t, harness.Load{Rate: 5, Duration: 20 * s, Warmup: 10 * s}, 2*s)
	equal(t, "passed", gate.Check(run, gates(t, run, "calls.rate>=4.9", "iterations.rate>=4.9")), true)
	expect(t, run, "calls.rate>=4", true, "")

	// Retries carry a few calls across each edge of the stretch, so a single run is off by about 0.3/s either way.
	var retried figure.Figure
	for seed := range uint64(20) {
		run := seededFlow(t, seed, harness.Load{Rate: 50, Duration: 30 * s}, s, "errors: {rate: 0.1}")
		retried += run.Rate.CallsOK / 20
	}
	near(t, "with retries", retried, 49.95, 0.2) // 1 call in 1,000 fails all three attempts
	near(t, "4 at a time", flow(t, harness.Load{Concurrency: 4, Duration: 21 * s}, 2*s).Rate.OK, 2, 0.001)
	near(t, "a burst", flow(t, harness.Load{Iterations: 50}, 2*s).Rate.OK, 25, 0.001)
}

func TestATargetThatFallsBehindReadsWhatItServed(t *testing.T) {
	const s = time.Second
	for fault, served := range map[string]float64{
		"capacity: {slots: 5, queue: 100000}": 10, // each slot serves two a second
		"capacity: {slots: 9, queue: 100000}": 18,
		"capacity: {slots: 1, queue: 100000}": 2,
		"capacity: {slots: 5, queue: 20}":     10,
		"rate_limit: {requests: 10, per: 1s}": 10,
	} {
		for _, warmup := range []time.Duration{0, 10 * s} {
			run := flow(t, harness.Load{Rate: 20, Duration: 40 * s, Warmup: warmup}, 500*ms, fault)
			near(t, fmt.Sprint(fault, " after a warm-up of ", warmup), run.Rate.CallsOK, served, served/25)
		}
	}
	died := flow(t, harness.Load{Rate: 20, Duration: 40 * s}, 500*ms, "outage: {from: 20s}")
	near(t, "down for the second half", died.Rate.CallsOK, 10, 0.4)
	says(t, []string{render(t, reports.WriteText, died)}, "20/s asked, 20/s started, 10", true)
	brief := flow(t, harness.Load{Rate: 20, Iterations: 10}, 500*ms, "capacity: {slots: 1, queue: 100}")
	near(t, "a load that ends before its first answer", brief.Rate.CallsOK, 2, 0.001)
}
