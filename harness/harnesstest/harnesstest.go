// Package harnesstest runs a harness.Config as a Go benchmark.
package harnesstest

import (
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/reports"
)

// Benchmark makes one whole run for each op, and fails b on any error of [harness.Run], such as an unmet gate.
// It reports the calls' p50-ms, p99-ms and success-%, requests/call, and the largest ECE of any labelled question.
// Each is the mean over the runs that have it. It returns the last run's summary, for metrics of the caller's own.
//
// If c.Out is set, each run needs that folder to be unused, so give go test -benchtime 1x.
func Benchmark(b *testing.B, c harness.Config) *reports.Summary {
	b.Helper()
	var last *reports.Summary
	sums, counts := map[string]float64{}, map[string]float64{}
	for b.Loop() {
		result, err := harness.Run(b.Context(), c)
		if err != nil {
			b.Fatal(err)
		}
		last = result.Summary
		for unit, value := range metrics(last) {
			if value.Known() {
				sums[unit] += float64(value)
				counts[unit]++
			}
		}
	}
	for unit, sum := range sums {
		b.ReportMetric(sum/counts[unit], unit)
	}
	return last
}

// metrics are by their units, which is how benchstat names them.
func metrics(s *reports.Summary) map[string]figure.Figure {
	all := map[string]figure.Figure{
		"p50-ms":        s.Calls.Latency.P50,
		"p99-ms":        s.Calls.Latency.P99,
		"success-%":     100 * s.Calls.Success.Value,
		"requests/call": s.Requests.PerCall,
	}
	for _, q := range s.Quality {
		if q.ECE.Known() {
			all["ECE"] = max(all["ECE"], q.ECE)
		}
	}
	return all
}
