package stats

import "math"

// Surprise is how badly hits in n trials fit a chance of p, which is between 0 and 1. It is a log likelihood ratio:
// so large a departure to that side has a probability of at most exp(-Surprise).
func Surprise(hits, n, p float64) float64 {
	term := func(seen, expected float64) float64 {
		if seen <= 0 {
			return 0
		}
		return seen * math.Log(seen/expected)
	}
	return term(hits, n*p) + term(n-hits, n*(1-p))
}

// A Part is a sample that was picked, as the worst of so many Looks, from a whole that includes it.
type Part struct {
	Hits, Trials       float64
	AllHits, AllTrials float64
	Looks              float64
	Sharing            float64 // so many trials share one fate
}

// Surprise is how much likelier the hits are if the part has a higher chance than the rest. It is 0 if it has not.
func (p Part) Surprise() float64 {
	chance := p.AllHits / p.AllTrials
	if !(p.Hits > chance*p.Trials) {
		return 0
	}
	rest := Surprise(p.AllHits-p.Hits, p.AllTrials-p.Trials, chance)
	return (Surprise(p.Hits, p.Trials, chance) + rest) / p.Sharing
}

// falseAlarm is the most often that the worst of many looks at a steady whole may stand out.
const falseAlarm = 0.01

// StandsOut judges the claim that the part has a higher chance of a hit than the rest.
func (p Part) StandsOut() Verdict { return Decide(p.Surprise() > math.Log(p.Looks/falseAlarm), false) }

// HighestOfSteady is what the highest of so many values seldom passes, if they are alike and have a tail no heavier
// than exponential. It goes by their lower half, so it holds when many of them are not alike.
func HighestOfSteady(quartile, median, values float64) float64 {
	scale := (median - quartile) / math.Log(1.5)
	return median + scale*math.Log(values/2/falseAlarm)
}
