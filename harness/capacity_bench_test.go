package harness_test

import (
	"errors"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/mockgateway"
)

// failures counts the plain runs at a rate that miss their requirements, among so many on fresh seeds. It stops at two.
func failures(tb testing.TB, c harness.Config, rate float64, length time.Duration, seeds uint64) (failed int) {
	c.Load = harness.Load{Rate: rate, Duration: min(length, 365*24*time.Hour), Arrivals: "poisson"}
	for seed := uint64(0); seed < seeds && failed < 2; seed++ {
		c.Seed = 1000 + seed
		_, err := harness.Run(tb.Context(), c)
		if errors.Is(err, harness.ErrUnmet) {
			failed++
		} else if err != nil {
			tb.Fatal(err)
		}
	}
	return failed
}

// BenchmarkCapacityHolds fails unless a confirmed rate passes a run ten times as long as the step that confirmed it
// on 19 of 20 fresh seeds, and the rate of which it is 85% does not. With -short, a run has at most 200,000 iterations.
func BenchmarkCapacityHolds(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for i, c := range []struct {
		name, scenario, profile, require string
		client                           client.Options
		faults                           []string
	}{
		{name: "queue", scenario: "tribunal", profile: "direct", require: "calls.p95<800ms"},
		{name: "minute", scenario: "parity", profile: "direct", require: "calls.p95<800ms",
			faults: []string{"rate_limit: {requests: 600, per: 1m}"}},
		{name: "hangs", scenario: "tribunal", profile: "vercel", require: "calls.p99<3s"},
		{name: "free-tier", scenario: "parity", profile: "vercel-free", require: "calls.success>=99%"},
		{name: "one-server", scenario: "parity", profile: "self-hosted", require: "calls.p99<250ms"},
		{name: "rare-failures", scenario: "parity", profile: "direct", require: "calls.success>=99%",
			client: client.Options{Retry: "none"}, faults: []string{"errors: {rate: 0.8%}", "rate_limit: {requests: 20}"}},
		{name: "retry-storm", scenario: "parity", profile: "openrouter", require: "calls.p95<1500ms",
			client: client.Options{Retry: "huncho"}, faults: []string{"capacity: {slots: 12, queue: 6}"}},
		{name: "batches", scenario: "stagger", profile: "openrouter", require: "iterations.p90<2s",
			client: client.Options{Window: 50 * time.Millisecond}, faults: []string{"rate_limit: {requests: 300, per: 1m}"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := simulated(c.scenario, 0)
			config.Seed, config.Require, config.Client = uint64(i+2), []string{c.require}, c.client
			config.Mock = mockgateway.Options{Profile: c.profile, Faults: c.faults}
			for b.Loop() {
				result := searched(b, config)
				rate := float64(result.Rate)
				confirming := result.Steps[len(result.Steps)-1].Summary
				length := 10 * confirming.Run.Load.Duration
				if testing.Short() {
					length = min(length, time.Duration(200_000/rate)*time.Second)
				}
				b.ReportMetric(float64(length)/float64(confirming.Run.Load.Duration), "x-as-long")
				failed, above := failures(b, config, rate, length, 20), failures(b, config, rate/0.85, length, 20)
				b.ReportMetric(rate, "rate")
				b.ReportMetric(float64(failed), "failed/20")
				if failed > 1 || above <= 1 {
					b.Errorf("%d runs fail at the rate, and %d at the higher one: %s", failed, above, result.Finding)
				}
			}
		})
	}
}
