//go:build unix

package harness_test

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/record"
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
