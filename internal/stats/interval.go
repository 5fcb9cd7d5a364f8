// Package stats estimates percentiles, rates and calibration, each with its
// uncertainty. It knows nothing of runs, and prints nothing.
//
// An estimate from no samples is NaN. Every interval has 95% confidence.
package stats

import (
	"math"
	"strconv"
)

// tail is the chance that an interval misses on one side.
const tail = 0.025

// A Bounded is a value and its interval. A bound that the sample is too
// small to give is infinite.
type Bounded struct{ Value, Low, High float64 }

// Unknown is the estimate from no samples.
func Unknown() Bounded { return Bounded{math.NaN(), math.NaN(), math.NaN()} }

// GrowthToClear is about how many times as much evidence would leave limit outside the interval,
// if the value stayed. It is a whole number from 2, and not finite where no amount would.
func (e Bounded) GrowthToClear(limit float64) float64 {
	reach := e.High - e.Value
	if limit < e.Value {
		reach = e.Value - e.Low
	}
	shortfall := reach / math.Abs(limit-e.Value)
	return max(2, math.Ceil(shortfall*shortfall))
}

// Proportion is hits over n, with the Clopper-Pearson interval. The counts
// may be fractions, as they are when repeats have been discounted.
func Proportion(hits, n float64) Bounded { return proportion(hits, n, tail) }

// proportion has bounds that each fail with the chance risk.
func proportion(hits, n, risk float64) Bounded {
	if n <= 0 {
		return Unknown()
	}
	low, high := clopperPearson(hits, n, risk)
	return Bounded{hits / n, low, high}
}

func clopperPearson(hits, n, risk float64) (low, high float64) {
	low, high = 0, 1
	if hits > 0 {
		low = betaQuantile(hits, n-hits+1, risk)
	}
	if hits < n {
		high = betaQuantile(hits+1, n-hits, 1-risk)
	}
	return low, high
}

// A Mean averages values of a modest size, such as scores. It sums whole
// multiples of 1e-8, so that the order of the values does not matter.
type Mean struct{ n, sum, squares float64 }

const meanScale = 1e8

// Add takes one value.
func (m *Mean) Add(x float64) {
	m.n++
	m.sum += math.RoundToEven(x * meanScale)
	m.squares += math.RoundToEven(x * x * meanScale)
}

// Value is the mean.
func (m *Mean) Value() float64 { return m.sum / (m.n * meanScale) }

// Estimate is the mean with its t interval, when the values are worth n independent ones.
func (m *Mean) Estimate(n float64) Bounded {
	if m.n == 0 {
		return Unknown()
	}
	mean := m.Value()
	if n < 2 {
		return Bounded{mean, math.Inf(-1), math.Inf(1)}
	}
	variance := max(0, m.squares/(m.n*meanScale)-mean*mean)
	half := tPoint(n-1, 1, tail) * math.Sqrt(variance/(n-1))
	return Bounded{mean, mean - half, mean + half}
}

// Significant rounds x to so many significant decimal digits.
func Significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just formatted
	return x
}

// OneIf counts a condition as 1 or 0.
func OneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
