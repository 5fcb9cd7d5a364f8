//go:build unix

package harness_test

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// BenchmarkTunedLive runs tuned settings for a minute over HTTP, on each server that they were tuned to.
func BenchmarkTunedLive(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, c := range tunings {
		b.Run(c.name, func(b *testing.B) {
			live := tuneOn(b, c.server, c.config)
			c.server.Seed++
			live.Target.Target, live.Load.Duration, live.Seed = c.server.Listen(b), time.Minute, 2
			result, err := harness.Run(b.Context(), live)
			if err != nil {
				b.Fatal(err)
			}
			for _, g := range result.Summary.Gates {
				b.ReportMetric(float64(g.Value), g.Metric)
			}
		})
	}
}

func secondsOfCPU() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkTuneBesideAGrid tunes on an hour of real arrivals, and then tries every point of a grid. The grid of all
// the search's values has half a million points, so this one is coarser. It takes minutes even so.
func BenchmarkTuneBesideAGrid(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	c := toTune("parity", 0, "calls.p95<1500ms", "calls.success>=99.5%")
	c.Load = harness.Load{Traffic: "../../shared/data/azure-code.trace.csv"}
	c.Mock.Profile, c.Mock.Faults = "vercel", []string{"errors: {rate: 5%}", "hang: {rate: 3%}"}
	if _, err := os.Stat(c.Load.Traffic); err != nil {
		b.Skip(err)
	}
	began := secondsOfCPU()
	tuned, err := harness.Tune(b.Context(), harness.TuneConfig{Config: c})
	if err != nil {
		b.Fatal(err)
	}
	searching := secondsOfCPU() - began
	b.ReportMetric(b.Elapsed().Seconds(), "s")

	plan, _ := harness.PrepareTune(harness.TuneConfig{Config: c})
	costOf := func(s dispatch.Settings) float64 {
		trial := (&tune.Tuning{Require: plan.Gates}).NewTrial(s)
		run := tuning.Run{Client: s, Seed: study.NthSeed(c.Seed, "search", 0), Canned: true, Sink: trial}
		if err := plan.Simulate(b.Context(), run); err != nil {
			b.Fatal(err)
		}
		if trial.Judge(); trial.Verdict != stats.Yes {
			return math.Inf(1)
		}
		return float64(trial.Cost)
	}
	grid, best := coarseGrid(plan.Info.Client), math.Inf(1)
	for _, s := range grid {
		best = min(best, costOf(s))
	}
	speed, cost := (secondsOfCPU()-began-searching)/searching, costOf(tuned.Best().Client)/best
	b.Logf("%d trials beside %d points. %s", len(tuned.Tried), len(grid), tuned.Finding)
	b.ReportMetric(searching, "cpu-s")
	b.ReportMetric(speed, "times-faster")
	b.ReportMetric(cost, "cost/best")
	if speed < 10 || cost > 1.03 || math.IsInf(best, 1) {
		b.Errorf("it was %.1f times as fast, at %.3f times the best cost", speed, cost)
	}
}

// coarseGrid leaves out retry storms, as tune does.
func coarseGrid(s dispatch.Settings) (grid []dispatch.Settings) {
	const ms = time.Millisecond
	for _, window := range []time.Duration{-1, 5, 50} {
		s.Batching, s.Window = window >= 0, max(window, 0)*ms
		for _, s.Attempts = range []int{2, 3, 4, 5} {
			for _, s.Backoff = range []time.Duration{50 * ms, 250 * ms, 2000 * ms} {
				for _, s.Timeout = range []time.Duration{750 * ms, 1000 * ms, 2000 * ms, 5000 * ms, 300_000 * ms} {
					for _, s.MaxInFlight = range []int{0, 16, 64} {
						for _, s.Hedge = range []time.Duration{0, 400 * ms, 500 * ms, 750 * ms, 1000 * ms, 1500 * ms} {
							if s.Hedge < s.Timeout && dispatch.InOutage(s, 10*time.Second) <= 5 {
								grid = append(grid, s)
							}
						}
					}
				}
			}
		}
	}
	return grid
}

// BenchmarkTuneSpeed gives the calls that a tuning simulates for a second of CPU.
func BenchmarkTuneSpeed(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, scenario := range []string{"tribunal", "stagger"} {
		b.Run(scenario, func(b *testing.B) {
			c := toTune(scenario, 5, "calls.p95<1s")
			c.Client.Retry, c.Load.Duration = "", 400*time.Second
			plan, err := harness.PrepareTune(harness.TuneConfig{Config: c})
			if err != nil {
				b.Fatal(err)
			}
			var calls callCounter
			simulate := plan.Simulate
			plan.Simulate = func(ctx context.Context, r tuning.Run) error {
				r.Sink = record.Sinks{&calls, r.Sink}
				return simulate(ctx, r)
			}
			defer runtime.KeepAlive(make([]byte, 16<<20)) // the command sets the collector so
			defer debug.SetGCPercent(debug.SetGCPercent(400))
			began := secondsOfCPU()
			if _, err := plan.Run(b.Context()); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(calls.Load())/(secondsOfCPU()-began), "calls/cpu-s")
			b.ReportMetric(b.Elapsed().Seconds(), "s")
		})
	}
}

type callCounter struct{ atomic.Int64 }

func (c *callCounter) Add(e record.Event) {
	if e.Call != nil {
		c.Int64.Add(1)
	}
}
