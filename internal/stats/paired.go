package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Paired is the differences within pairs of measurements, such as the log
// ratios of two settings over rounds. Pairs must be independent of each other.
type Paired struct {
	Differences []float64
	// Tests is how many intervals must hold together at 95%, by Bonferroni's correction.
	Tests int
}

// Estimate is the mean difference with its t interval. Differences that are
// all equal give an interval of no width, and a single one an endless interval.
func (p Paired) Estimate() Bounded {
	switch len(p.Differences) {
	case 0:
		return Unknown()
	case 1:
		return Bounded{p.Differences[0], math.Inf(-1), math.Inf(1)}
	}
	mean, deviation := stat.MeanStdDev(p.Differences, nil)
	half := p.reach(len(p.Differences)) * deviation
	return Bounded{mean, mean - half, mean + half}
}

// reach is half the interval's width for n pairs, in standard deviations.
func (p Paired) reach(n int) float64 {
	return tPoint(float64(n-1), float64(max(p.Tests, 1)), tail) / math.Sqrt(float64(n))
}

// PairsToSettle is how many pairs like these would give an interval that
// either leaves out zero or lies between low and high. It is at most limit,
// and 0 when there are too few pairs to say.
func (p Paired) PairsToSettle(low, high float64, limit int) int {
	n := len(p.Differences)
	if n < 2 {
		return 0
	}
	mean, deviation := stat.MeanStdDev(p.Differences, nil)
	room := max(math.Abs(mean), min(mean-low, high-mean))
	for n < limit && p.reach(n)*deviation >= room {
		n += 1 + n/20
	}
	return min(n, limit)
}

// Directed is Estimate, except that its interval leaves out zero only if enough pairs differ that way
// for an exact test to be able to. A t interval alone would trust two or three equal differences.
func (p Paired) Directed() Bounded {
	e, moved := p.Estimate(), 0.0
	for _, d := range p.Differences {
		if d*e.Value > 0 {
			moved++
		}
	}
	if math.Pow(0.5, moved) >= tail/float64(max(p.Tests, 1)) {
		return e.Including(Bounded{})
	}
	return e
}

// Including widens e's interval to hold other's.
func (e Bounded) Including(other Bounded) Bounded {
	return Bounded{e.Value, min(e.Low, other.Low), max(e.High, other.High)}
}

// Minus is the difference of two estimates that are independent, or that rise and fall together.
func (e Bounded) Minus(other Bounded) Bounded {
	d := e.Value - other.Value
	below, above := math.Hypot(e.Value-e.Low, other.High-other.Value), math.Hypot(e.High-e.Value, other.Value-other.Low)
	return Bounded{d, d - below, d + above}
}

// Flips counts the pairs of yes-or-no outcomes whose two sides disagree, such
// as the cases that a change fixed and those that it broke.
type Flips struct {
	Up, Down, Pairs float64
	Tests           int // as in Paired
}

// Estimate is the change in the share of yeses. Its interval leaves out zero just when
// McNemar's exact test finds a difference, and has width even if no pair disagrees.
func (f Flips) Estimate() Bounded {
	if f.Pairs == 0 {
		return Unknown()
	}
	risk := tail / float64(max(f.Tests, 1))
	fewest, most := clopperPearson(f.Up+f.Down, f.Pairs, risk)
	leastUp, mostUp := clopperPearson(f.Up, f.Up+f.Down, risk)
	low, high := 2*leastUp-1, 2*mostUp-1
	return Bounded{(f.Up - f.Down) / f.Pairs, min(low*fewest, low*most), max(high*fewest, high*most)}
}

// PairsToSettle is how many pairs like these would give an interval that either
// leaves out zero or lies within margin of it. It is at most limit, and 0 without pairs.
func (f Flips) PairsToSettle(margin float64, limit int) int {
	for f.Pairs > 0 && f.Pairs < float64(limit) {
		e := f.Estimate()
		if e.Low > 0 || e.High < 0 || e.Within(margin) == Yes {
			break
		}
		more := math.Ceil(1.05*f.Pairs) / f.Pairs
		f.Up, f.Down, f.Pairs = f.Up*more, f.Down*more, math.Round(f.Pairs*more)
	}
	return min(int(f.Pairs), limit)
}
