package fold

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func latencyOf(h *stats.Histogram) summary.Latency { return latencyIn(h.Distribution()) }

func latencyIn(d stats.Distribution) summary.Latency {
	l := summary.Latency{Count: d.Count(), Min: figure.Figure(d.Quantile(0)),
		Max: figure.Figure(d.Quantile(1)), Distribution: d}
	l.P50, l.P50Interval = apart(d.Estimate(0.50))
	l.P90, l.P90Interval = apart(d.Estimate(0.90))
	l.P95, l.P95Interval = apart(d.Estimate(0.95))
	l.P99, l.P99Interval = apart(d.Estimate(0.99))
	return l
}

// apart gives an estimate as the two keys that a summary has for it.
func apart(b stats.Bounded) (figure.Figure, figure.Interval) {
	e := figure.Of(b)
	return e.Value, e.Interval
}
