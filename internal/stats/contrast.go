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
