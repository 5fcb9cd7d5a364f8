package stats

import (
	"hash/maphash"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/distuv"
)

// manyEvents is the count past which the incomplete beta function's continued
// fraction stops converging, and the normal curve is as good to six digits.
const manyEvents = 1e5

// remembered keeps a function's latest results. A quantile is found by a search of some tens of microseconds,
// and the rounds and variants of a study ask for the same ones.
func remembered(find func(a, b, p float64) float64) func(a, b, p float64) float64 {
	type result struct{ a, b, p, value float64 }
	// Each has its place by a hash, so a later one may take an earlier one's.
	results, seed := new([4096]atomic.Pointer[result]), maphash.MakeSeed()
	return func(a, b, p float64) float64 {
		hash := maphash.Comparable(seed, [3]float64{a, b, p})
		place := &results[hash%uint64(len(results))]
		r := place.Load()
		if r == nil || r.a != a || r.b != b || r.p != p {
			r = &result{a, b, p, find(a, b, p)}
			place.Store(r)
		}
		return r.value
	}
}

var betaQuantile = remembered(func(alpha, beta, p float64) float64 {
	d := distuv.Beta{Alpha: alpha, Beta: beta}
	if min(alpha, beta) > manyEvents {
		return distuv.Normal{Mu: d.Mean(), Sigma: d.StdDev()}.Quantile(p)
	}
	return d.Quantile(p)
})

// tPoint is the half width of Student's t interval, where so many intervals share a risk on each side.
var tPoint = remembered(func(freedom, tests, risk float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - risk/tests)
})

// binomialQuantile is the least k with P(X <= k) >= p, for n trials of chance q.
var binomialQuantile = remembered(func(n, q, p float64) float64 {
	d := distuv.Binomial{N: n, P: q}
	k := math.Ceil(distuv.Normal{Mu: d.Mean(), Sigma: d.StdDev()}.Quantile(p) - 0.5)
	if d.Variance() > manyEvents {
		return k
	}
	// The normal curve is right to within a step or two.
	k = min(max(k, 0), d.N)
	for k > 0 && d.CDF(k-1) >= p {
		k--
	}
	for k < d.N && d.CDF(k) < p {
		k++
	}
	return k
})
