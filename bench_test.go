// Package probe_test benchmarks the built-in scenarios through the public API.
package probe_test

import (
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/harnesstest"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

var windows = []struct {
	name    string
	options client.Options
}{
	{"off", client.Options{NoBatching: true}},
	{"0", client.Options{}},
	{"5ms", client.Options{Window: 5 * time.Millisecond}},
	{"20ms", client.Options{Window: 20 * time.Millisecond}},
	{"50ms", client.Options{Window: 50 * time.Millisecond}},
}

// BenchmarkScenario simulates a fixed load on a fixed seed, so every metric
// but ns/op is the same on any machine and for any b.N.
func BenchmarkScenario(b *testing.B) {
	for _, scenario := range []string{"parity", "tribunal", "stagger"} {
		for _, window := range windows {
			b.Run("scenario="+scenario+"/window="+window.name, func(b *testing.B) {
				harnesstest.Benchmark(b, harness.Config{
					Scenario: scenarios.Options{Scenario: scenario},
					Load:     harness.Load{Iterations: 1000, Rate: 2, Arrivals: harness.Poisson},
					Client:   window.options,
					Mock:     mockgateway.Options{Profile: "direct", FailRate: new(0.1)},
					Require:  []string{"calls.success>=99%"},
					Simulate: true,
					Seed:     1,
				})
			})
		}
	}
}

// TestGate is a gate in Go: Run's error names each requirement that was not met.
func TestGate(t *testing.T) {
	run(t, harness.Config{
		Scenario: scenarios.Options{Scenario: "tribunal"},
		Load:     harness.Load{Rate: 10, Duration: 5 * time.Minute},
		Mock:     mockgateway.Options{FailRate: new(0.05)},
		Require:  []string{"calls.p95<800ms", "calls.success>=99%"},
		Simulate: true,
		Seed:     1,
	})
}

func run(tb testing.TB, config harness.Config) *reports.Summary {
	tb.Helper()
	result, err := harness.Run(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Summary
}
