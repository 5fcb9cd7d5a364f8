package harness_test

import (
	"math"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// BenchmarkDefaultComparison is "probe compare --simulate", with its records and report. It should take about a second.
func BenchmarkDefaultComparison(b *testing.B) {
	const ms = time.Millisecond
	for b.Loop() {
		variants := harness.Windows(harness.Config{Simulate: true, Seed: 1}, 0, 5*ms, 20*ms, 50*ms)
		compared(b, harness.CompareConfig{Variants: variants, Judging: harness.Judging{Out: b.TempDir()}})
	}
}

// BenchmarkVerdicts gives the share of 200 comparisons that find a difference, where there is none and where it is 20%.
func BenchmarkVerdicts(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for b.Loop() {
		same, slower := verdicts(b, queued(b, 1), queued(b, 1), 200), verdicts(b, queued(b, 1), queued(b, 1.2), 200)
		b.ReportMetric(float64(same[compare.Better]+same[compare.Worse])/2, "false-%")
		b.ReportMetric(float64(slower[compare.Worse])/2, "found-%")
	}
}

// BenchmarkPrediction makes 5,000 calls in a simulation and over real HTTP, on
// different seeds. It fails if p50 or p95 is more than 5% out.
func BenchmarkPrediction(b *testing.B) {
	for b.Loop() {
		c := simulated("parity", 5000)
		c.Load.Rate, c.Load.Arrivals, c.Mock.Profile = 500, shape.Poisson, "direct"
		var summaries [2]*reports.Summary
		for i := range summaries {
			c.Simulate, c.Seed = i == 0, uint64(i)
			result, err := harness.Run(b.Context(), c)
			if err != nil {
				b.Fatal(err)
			}
			summaries[i] = result.Summary
		}
		predicted, measured := summaries[0].Calls.Latency, summaries[1].Calls.Latency
		for unit, ratio := range map[string]figure.Figure{"p50-error-%": predicted.P50 / measured.P50, "p95-error-%": predicted.P95 / measured.P95} {
			out := 100 * math.Abs(float64(ratio)-1)
			if b.ReportMetric(out, unit); out > 5 {
				b.Errorf("%s is %.1f", unit, out)
			}
		}
	}
}
