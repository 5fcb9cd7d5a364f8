// Package figure holds measured numbers and their intervals, as reports keep them and JSON writes them.
package figure

import (
	"math"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// A Figure is a measured number. It is NaN when there were no samples, and may
// be infinite where it is a bound or counts lost work. JSON has null for both.
type Figure float64

// None is the figure from no samples.
func None() Figure { return Figure(math.NaN()) }

// Known reports whether f is a finite number.
func (f Figure) Known() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON writes twelve significant digits, which leaves out the dust of arithmetic.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(f), 'g', 12, 64), nil
}

// UnmarshalJSON reads null as None.
func (f *Figure) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*f = None()
		return nil
	}
	value, err := strconv.ParseFloat(string(data), 64)
	*f = Figure(value)
	return err
}

// An Interval holds the true value with 95% confidence.
type Interval struct {
	Low  Figure `json:"low"`
	High Figure `json:"high"`
}

// An Estimate is a figure and its interval.
type Estimate struct {
	Value Figure `json:"value"`
	Interval
}

// Exactly is a figure that has no interval.
func Exactly(f Figure) Estimate { return Estimate{f, Interval{None(), None()}} }

// Of makes figures of what a statistic gave.
func Of(e stats.Bounded) Estimate {
	return Estimate{Figure(e.Value), Interval{Figure(e.Low), Figure(e.High)}}
}

// Proportion is hits over n, among events of which effect are worth one that is independent.
func Proportion(hits, n int64, effect float64) Estimate {
	return Of(stats.SharedProportion(float64(hits), float64(n), effect))
}

// Ratio is a over b, or None when b is zero.
func Ratio[A, B ~int | ~int64 | ~float64](a A, b B) Figure {
	if b == 0 {
		return None()
	}
	return Figure(float64(a) / float64(b))
}

// Millis is a duration in milliseconds.
func Millis(d time.Duration) Figure { return Figure(stats.Millis(d)) }

// Duration is the inverse of Millis, for a figure that is known.
func (f Figure) Duration() time.Duration { return time.Duration(math.Round(float64(f) * 1e6)) }
