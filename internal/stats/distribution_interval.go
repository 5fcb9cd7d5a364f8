package stats

import (
	"math"
	"sort"
)

// levels are the quantiles at which a distribution knows its design effect.
var levels = [...]float64{0.5, 0.75, 0.9, 0.95, 0.99}

// dependence is how far a distribution's values are from independent. The zero value is not at all.
type dependence struct {
	sharing float64 // how many are known to share a fate
	loss    float64 // the design effect of being lost
	atLevel [len(levels)]float64
}

// dependenceOf takes durations counted in classes that rise with them. The effect at a level is that of
// the share which is no longer than the class that ends nearest to the level.
func dependenceOf(s *Stretches, sharing float64) dependence {
	var all, shorter row
	for _, r := range s.classes {
		if r != nil {
			all.add(r, 0)
		}
	}
	d, n := dependence{sharing: sharing}, all.sum()
	var before float64
	level := 0
	for _, r := range s.classes {
		if r == nil {
			continue
		}
		after := before + r.sum()
		for level < len(levels) && (after == n || before > 0 && levels[level]*n <= (before+after)/2) {
			d.atLevel[level] = designEffect(&shorter, &all, sharing)
			level++
		}
		shorter.add(r, 0)
		before = after
	}
	return d
}

// LosingTogether is d where the values that WithLost adds have this design effect.
func (d Distribution) LosingTogether(effect float64) Distribution {
	d.loss = effect
	return d
}

// Effect is how many values are worth one that is independent, for the quantile q.
func (d Distribution) Effect(q float64) float64 {
	level := min(sort.SearchFloat64s(levels[:], q), len(levels)-1)
	// A tail holds few episodes, and a lucky run none. The upper quarter shows a queue in any run.
	effect := max(1, d.sharing, d.atLevel[level], d.atLevel[min(level, 1)])
	if d.loss <= effect || d.lost == 0 {
		return effect
	}
	lostOfTail := min(1, float64(d.lost)/float64(d.Count())/(q*(1-q)))
	return effect + lostOfTail*(d.loss-effect)
}

// Estimate is the quantile with its interval from order statistics, among as many values as these are worth.
func (d Distribution) Estimate(q float64) Bounded {
	n := float64(d.Count())
	if n == 0 {
		return Unknown()
	}
	worth := max(1, math.Round(n/d.Effect(q)))
	bound := func(rank float64) float64 { return d.at(int64(math.Ceil((rank - 0.5) * n / worth))) }
	low, high := binomialQuantile(worth, q, tail), binomialQuantile(worth, q, 1-tail)+1
	e := Bounded{d.Quantile(q), bound(low), bound(high)}
	if high > worth {
		e.High = d.beyondSample(q, worth)
	} else if d.queued(q) && worth < 2*float64(SamplesToBound(q)) {
		e.High = max(e.High, d.tailBound(q, worth)) // the sample's own bound would rest on one or two episodes
	}
	e.Low, e.High = min(e.Low, e.Value), max(e.High, e.Value)
	return e
}

// beyondSample is the upper bound of a quantile that has samples enough, but in too few episodes for order
// statistics. It is never below the maximum.
func (d Distribution) beyondSample(q, worth float64) float64 {
	n := float64(d.Count())
	tooFew := n/max(d.sharing, 1) < float64(SamplesToBound(q)) || worth < max(FewestEpisodes, 0.25/(1-q))
	if q <= 0.5 || q >= 1 || tooFew {
		return math.Inf(1)
	}
	if d.lost > 0 && SharedProportion(float64(d.lost), n, d.loss).High >= 1-q {
		return math.Inf(1)
	}
	return max(d.at(d.finite()), d.tailBound(q, worth))
}

// queued reports whether values above the median come in episodes that shared requests do not explain.
func (d Distribution) queued(q float64) bool { return q > 0.5 && d.atLevel[1] > max(d.sharing, 1) }

// tailBound extends the tail as a queue's falls off, exponentially. A lucky run
// understates the tail's slope along with its length, so the error multiplies.
func (d Distribution) tailBound(q, worth float64) float64 {
	median := d.Quantile(0.5)
	relativeError := math.Sqrt(q/(1-q)/worth) / math.Log(0.5/(1-q))
	return median + (d.Quantile(q)-median)*math.Exp(zTail*relativeError)
}

// SamplesToBound is the fewest samples that give the quantile q an upper bound.
// It is also how many successes in a row show a success rate of at least q.
func SamplesToBound(q float64) int64 { return int64(math.Ceil(math.Log(tail) / math.Log(q))) }
