package reports

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
)

// Latency describes a sample of durations, in milliseconds.
type Latency struct {
	Count int64         `json:"count"`
	Min   figure.Figure `json:"min"`
	P50   figure.Figure `json:"p50"`
	P90   figure.Figure `json:"p90"`
	P95   figure.Figure `json:"p95"`
	P99   figure.Figure `json:"p99"`
	Max   figure.Figure `json:"max"`

	// A percentile whose interval has no upper bound is thin.
	P50Interval figure.Interval `json:"p50_interval"`
	P90Interval figure.Interval `json:"p90_interval"`
	P95Interval figure.Interval `json:"p95_interval"`
	P99Interval figure.Interval `json:"p99_interval"`

	// Distribution is the whole sample: Values gives a histogram, and Estimate a percentile curve.
	Distribution stats.Distribution `json:"-"`
}

func latencyOf(h *stats.Histogram) Latency { return latencyIn(h.Distribution()) }

func latencyIn(d stats.Distribution) Latency {
	percentile := func(q float64) (figure.Figure, figure.Interval) {
		e := figure.Of(d.Estimate(q))
		return e.Value, e.Interval
	}
	l := Latency{Count: d.Count(), Min: figure.Figure(d.Quantile(0)), Max: figure.Figure(d.Quantile(1)), Distribution: d}
	l.P50, l.P50Interval = percentile(0.50)
	l.P90, l.P90Interval = percentile(0.90)
	l.P95, l.P95Interval = percentile(0.95)
	l.P99, l.P99Interval = percentile(0.99)
	return l
}
