package summary

import "github.com/jevprobe/probe/internal/stats"

// Latency describes a sample of durations, in milliseconds.
type Latency struct {
	Count int64  `json:"count"`
	Min   Figure `json:"min"`
	P50   Figure `json:"p50"`
	P90   Figure `json:"p90"`
	P95   Figure `json:"p95"`
	P99   Figure `json:"p99"`
	Max   Figure `json:"max"`

	// A percentile whose interval has no upper bound is thin.
	P50Interval Interval `json:"p50_interval"`
	P90Interval Interval `json:"p90_interval"`
	P95Interval Interval `json:"p95_interval"`
	P99Interval Interval `json:"p99_interval"`

	// Distribution is the whole sample: Values gives a histogram, and Estimate a percentile curve.
	Distribution stats.Distribution `json:"-"`
}
