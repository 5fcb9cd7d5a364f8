// Package probe_test benchmarks the built-in scenarios through the public API.
// Copy BenchmarkScenario to track your own scenario with benchstat, and
// TestGate to fail a build on it.
package probe_test

import (
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/shape"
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
				config := harness.Config{
					Scenario: scenarios.Options{Scenario: scenario},
					Load:     harness.Load{Iterations: 1000, Rate: 2, Arrivals: shape.Poisson},
					Client:   window.options,
					Mock:     mockgateway.Options{Profile: "direct", FailRate: new(0.1)},
					Simulate: true,
					Seed:     1,
				}
				var s *reports.Summary
				for b.Loop() {
					s = run(b, config)
				}
				b.ReportMetric(float64(s.Calls.Latency.P50), "p50-ms")
				b.ReportMetric(float64(s.Calls.Latency.P99), "p99-ms")
				b.ReportMetric(100*float64(s.Calls.Success.Value), "success-%")
				b.ReportMetric(float64(s.Requests.PerCall), "requests/call")
				b.ReportMetric(worstECE(s), "ECE")
			})
		}
	}
}

// worstECE is the largest among the questions that have labels.
func worstECE(s *reports.Summary) (worst float64) {
	for _, q := range s.Quality {
		if q.Scored > 0 {
			worst = max(worst, float64(q.ECE))
		}
	}
	return worst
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
