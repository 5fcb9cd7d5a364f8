package stats

import "math"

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
