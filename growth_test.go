package probe_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/scenarios"
)

// BenchmarkGrowth times each part of the Go API at a size and at ten times that size.
func BenchmarkGrowth(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, scenario := range scenarios.Builtins() {
		grow(b, "simulated="+scenario, 3000, func(b *testing.B, n int64) func() error {
			return running(b, simulation(scenario, n))
		})
		grow(b, "http="+scenario, 1000, func(b *testing.B, n int64) func() error {
			return running(b, harness.Config{
				Scenario: scenarios.Options{Scenario: scenario}, Load: harness.Load{Iterations: n, Concurrency: 256},
				Mock: mockgateway.Options{FailRate: new(0.0), Latency: new(time.Duration(0))},
			})
		})
	}
	grow(b, "report", 30_000, func(b *testing.B, n int64) func() error {
		config := simulation("parity", n)
		config.Out = b.TempDir()
		run(b, config)
		return func() error {
			_, err := harness.Report(harness.ReportOptions{}, config.Out)
			return err
		}
	})
	grow(b, "compare", 100, func(b *testing.B, n int64) func() error {
		variants := harness.Windows(simulation("stagger", n), 0, 20*time.Millisecond)
		return func() error {
			_, err := harness.Compare(b.Context(), harness.CompareConfig{Variants: variants})
			return err
		}
	})
	grow(b, "capacity", 100, func(b *testing.B, seconds int64) func() error {
		config := harness.Config{Load: harness.Load{Duration: time.Duration(seconds) * time.Second}, Require: []string{"calls.p95<800ms"}, Simulate: true}
		return func() error {
			_, err := harness.Capacity(b.Context(), harness.CapacityConfig{Config: config})
			return err
		}
	})
}

// grow reports the time at a size, and how many times longer ten times the size takes.
func grow(b *testing.B, name string, size int64, prepare func(b *testing.B, size int64) (work func() error)) {
	if testing.Short() {
		size /= 20
	}
	b.Run(fmt.Sprintf("%s/size=%d", name, size), func(b *testing.B) {
		works, took := [2]func() error{prepare(b, size), prepare(b, 10*size)}, [2]time.Duration{}
		for b.Loop() {
			for i, work := range works {
				began := time.Now()
				if err := work(); err != nil {
					b.Fatal(err)
				}
				took[i] += time.Since(began)
			}
		}
		b.ReportMetric(float64(took[0].Nanoseconds())/float64(b.N), "ns/op")
		b.ReportMetric(float64(took[1])/float64(took[0]), "x-at-10x")
	})
}

func simulation(scenario string, iterations int64) harness.Config {
	return harness.Config{
		Scenario: scenarios.Options{Scenario: scenario}, Load: harness.Load{Iterations: iterations, Rate: 1},
		Mock: mockgateway.Options{Profile: "direct"}, Simulate: true,
	}
}

func running(b *testing.B, config harness.Config) func() error {
	return func() error {
		_, err := harness.Run(b.Context(), config)
		return err
	}
}
