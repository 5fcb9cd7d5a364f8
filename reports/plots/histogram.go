package plots

import (
	"math"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

func histogram(s *reports.Summary) *Figure {
	ok, failed := s.Calls.Latency, s.Calls.FailedLatency
	if ok.Count+failed.Count == 0 {
		return nil
	}
	x := histogramAxis(extent(ok.Min, ok.Max, failed.Min, failed.Max))
	layers := histogramLayers(s, x)
	bins := float64(len(layers[0].values))
	marks, keys, tallest := stack(layers, func(i float64) float64 { return x.valueAt(i / bins) })
	y := countAxis("Calls", tallest*1.12)
	caption := "Each bar counts the calls that took that long from when they were due"
	if ok.Count > 0 {
		caption += "; p50 and p95 are of those that succeeded"
		p50, p95, top := float64(ok.P50), float64(ok.P95), y.max*0.92
		names := []note{{xy(p50, top), "p50"}, {xy(p95, top), "p95"}}
		if x.position(p95)-x.position(p50) < 0.09 {
			names = []note{{xy((p50+p95)/2, top), "p50, p95"}}
		}
		marks = append(marks,
			segments(dashed(ink), box{p50, 0, p50, top}, box{p95, 0, p95, top}),
			notes(ink, names...))
	}
	return &Figure{
		Name: "latency-histogram", Title: "Latency of calls", Topic: present.LatencyTopic,
		Caption: caption + ".",
		drawing: chart{x: x, legend: keys, panels: []panel{{y, panelHeight, marks}}},
	}
}

// histogramAxis closes in on the latencies, though never so far that their third digit shows as gaps.
func histogramAxis(lo, hi float64) axis {
	x := latencyAxis("Latency", lo, hi)
	if !x.log && hi > 0 {
		room := max((hi-lo)*0.06, hi*0.1-(hi-lo)/2)
		x.min, x.max = max(0, lo-room), hi+room
	}
	return x
}

// histogramLayers counts calls in bins of equal width on the axis.
func histogramLayers(s *reports.Summary, x axis) []layer {
	calls := s.Calls.Latency.Count + s.Calls.FailedLatency.Count
	bins := min(max(int(2*math.Sqrt(float64(calls))), 25), 45) | 1 // odd, so that a lone value is mid-bar
	first := layer{"ok at the first attempt", blue, make([]float64, bins)}
	retried := layer{"ok after retries", sky, make([]float64, bins)}
	failed := layer{"failed", vermillion, make([]float64, bins)}
	count := func(l layer, d stats.Distribution) {
		for latency, n := range d.Values() {
			l.values[min(int(x.position(stats.Millis(latency))*float64(bins)), bins-1)] += float64(n)
		}
	}
	for _, g := range s.RetryTail.Groups {
		if g.Attempts > 1 {
			count(retried, g.Latency.Distribution)
		} else {
			count(first, g.Latency.Distribution)
		}
	}
	count(failed, s.Calls.FailedLatency.Distribution)
	return []layer{first, retried, failed}
}
