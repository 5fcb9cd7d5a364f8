package stats

import (
	"iter"
	"math"
	"sort"
	"time"
)

// A Distribution is a sorted sample of durations. It never changes. Its
// figures are in milliseconds, where there is room for NaN and infinity.
type Distribution struct {
	steps []step
	min   time.Duration
	lost  int64
	dependence
}

// A step is a value, and how many values are no larger.
type step struct {
	value time.Duration
	rank  int64
}

// Millis is d in milliseconds.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (d *Distribution) push(value time.Duration, count int64) {
	last := len(d.steps) - 1
	switch {
	case count == 0:
	case last >= 0 && d.steps[last].value == value:
		d.steps[last].rank += count
	default:
		d.steps = append(d.steps, step{value, d.finite() + count})
	}
}

func (d Distribution) finite() int64 {
	if len(d.steps) == 0 {
		return 0
	}
	return d.steps[len(d.steps)-1].rank
}

// WithLost is d with n more values, all infinitely long.
func (d Distribution) WithLost(n int64) Distribution {
	d.lost += n
	return d
}

// Count is how many values there are, lost ones included.
func (d Distribution) Count() int64 { return d.finite() + d.lost }

// Values yields each distinct finite value and its count, from the shortest.
func (d Distribution) Values() iter.Seq2[time.Duration, int64] {
	return func(yield func(time.Duration, int64) bool) {
		var before int64
		for _, s := range d.steps {
			if !yield(s.value, s.rank-before) {
				return
			}
			before = s.rank
		}
	}
}

// Above is how many values are longer than ms.
func (d Distribution) Above(ms float64) int64 {
	i := sort.Search(len(d.steps), func(i int) bool { return Millis(d.steps[i].value) > ms })
	if i == 0 {
		return d.Count()
	}
	return d.Count() - d.steps[i-1].rank
}

// Quantile is the nearest-rank quantile. 0 gives the exact minimum and 1 the exact maximum.
func (d Distribution) Quantile(q float64) float64 {
	if d.Count() == 0 {
		return math.NaN()
	}
	// The factor keeps a product such as 0.07 x 100 from being rounded up to the next rank.
	return d.at(max(1, int64(math.Ceil(q*float64(d.Count())*(1-1e-14)))))
}

// at is the value of a rank from 1. Before the sample lies zero, and past it infinity.
func (d Distribution) at(rank int64) float64 {
	switch {
	case rank < 1:
		return 0
	case rank > d.finite():
		return math.Inf(1)
	case rank == 1:
		return Millis(d.min)
	}
	return Millis(d.steps[sort.Search(len(d.steps), func(i int) bool { return d.steps[i].rank >= rank })].value)
}
