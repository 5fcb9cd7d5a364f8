package fit

import (
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
)

// quantile sorts values, which must not be empty.
func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return stat.Quantile(q, stat.Empirical, values, nil)
}

// rounded keeps so many significant digits. A profile is for people to read and edit.
func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just formatted
	return x
}

func durationOf(nanoseconds float64) mockgateway.Duration {
	return mockgateway.Duration(math.Round(rounded(nanoseconds, 4)))
}

func shareOf(hits, n int) mockgateway.Share {
	return mockgateway.Share(rounded(float64(hits)/float64(n), 4))
}

func count(n int) string                    { return reports.FormatCount(int64(n)) }
func percent(share float64) string          { return reports.Share.Format(reports.Figure(share)) }
func lasting(d mockgateway.Duration) string { return reports.FormatDuration(time.Duration(d)) }
