package fold

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func latencyOf(h *stats.Histogram) summary.Latency { return latencyIn(h.Distribution()) }

func latencyIn(d stats.Distribution) summary.Latency {
	percentile := func(q float64) (figure.Figure, figure.Interval) {
		e := figure.Of(d.Estimate(q))
		return e.Value, e.Interval
	}
	l := summary.Latency{Count: d.Count(), Min: figure.Figure(d.Quantile(0)),
		Max: figure.Figure(d.Quantile(1)), Distribution: d}
	l.P50, l.P50Interval = percentile(0.50)
	l.P90, l.P90Interval = percentile(0.90)
	l.P95, l.P95Interval = percentile(0.95)
	l.P99, l.P99Interval = percentile(0.99)
	return l
}
