package stats

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Errors counts independent cases, and those of them that were answered wrongly.
type Errors struct{ Cases, Wrong int64 }

// Bounds is the share that is wrong, between exact binomial bounds that each fail with the chance risk.
func (e Errors) Bounds(risk float64) Bounded {
	return proportion(float64(e.Wrong), float64(e.Cases), risk)
}

// surelyWithin reports whether the upper bound is allowed or less, without the cost of finding it.
func (e Errors) surelyWithin(allowed, risk float64) bool {
	wrong, right := float64(e.Wrong), float64(e.Cases-e.Wrong)
	switch {
	case wrong >= allowed*float64(e.Cases):
		return false
	case min(wrong, right) > manyEvents:
		return e.Bounds(risk).High <= allowed
	}
	return distuv.Beta{Alpha: wrong + 1, Beta: right}.CDF(allowed) >= 1-risk
}

// surelyBeyond reports whether the lower bound is allowed or more.
func (e Errors) surelyBeyond(allowed, risk float64) bool {
	return Errors{e.Cases, e.Cases - e.Wrong}.surelyWithin(1-allowed, risk)
}

// FewestToPromise is how many cases, all of them right, bound the error at allowed.
func FewestToPromise(allowed, risk float64) int64 {
	return int64(math.Ceil(math.Log(risk) / math.Log1p(-allowed)))
}

// Levels counts cases by how sure their answer was, from 0 to 100. The zero value is ready.
type Levels [101]Errors

// Add takes one case.
func (l *Levels) Add(level int, wrong bool) {
	l[level].Cases++
	if wrong {
		l[level].Wrong++
	}
}

// From is the cases at a level or above.
func (l *Levels) From(level int) (kept Errors) {
	for _, e := range l[level:] {
		kept = Errors{kept.Cases + e.Cases, kept.Wrong + e.Wrong}
	}
	return kept
}

// Descending yields each level that has cases, from the highest, with the cases at it or above.
func (l *Levels) Descending() iter.Seq2[int, Errors] {
	return func(yield func(int, Errors) bool) {
		var kept Errors
		for level, e := range slices.Backward(l[:]) {
			kept = Errors{kept.Cases + e.Cases, kept.Wrong + e.Wrong}
			if e.Cases > 0 && !yield(level, kept) {
				return
			}
		}
	}
}

// A Promise is what the cases show of the claim that, from some level up, the error is within an allowance.
type Promise struct {
	// Verdict is Yes if the claim holds from Level up, and No if it is ruled out at every level.
	Verdict Verdict
	Level   int
	Errors  // from Level up; none without a Yes
	// Possible is the most cases that any level keeps whose error may be within the allowance.
	Possible int64
}

// Promise finds the lowest level from which the error is at most allowed, and is wrong with the chance risk.
//
// It tests the levels from the highest that has enough cases to pass, and stops at the first failure. That order
// does not depend on the labels, so the tests need no correction (Learn then Test, Angelopoulos et al., 2021).
func (l *Levels) Promise(allowed, risk float64) Promise {
	fewest := FewestToPromise(allowed, risk)
	var p Promise
	stopped := false
	for level, kept := range l.Descending() {
		if !kept.surelyBeyond(allowed, risk) {
			p.Possible = kept.Cases
		}
		if stopped || kept.Cases < fewest {
			continue
		}
		stopped = !kept.surelyWithin(allowed, risk)
		if !stopped {
			p.Level, p.Errors = level, kept
		}
	}
	p.Verdict = Decide(p.Cases > 0, p.Possible == 0 && l.From(0).Cases > 0)
	return p
}

// GrowthToPromise is how many times as many cases would let the likeliest level pass, if its share
// of errors stayed. It is infinite where every level has too many errors.
func (l *Levels) GrowthToPromise(allowed, risk float64) float64 {
	var best Errors
	var strongest float64
	for _, kept := range l.Descending() {
		share := float64(kept.Wrong) / float64(kept.Cases)
		divergence := stat.KullbackLeibler([]float64{share, 1 - share}, []float64{allowed, 1 - allowed})
		evidence := float64(kept.Cases) * divergence
		if share < allowed && evidence > strongest {
			best, strongest = kept, evidence
		}
	}
	const most = 1e8
	for n := float64(FewestToPromise(allowed, risk)); best.Cases > 0 && n < most; n = math.Ceil(1.05 * n) {
		growth := n / float64(best.Cases)
		grown := Errors{int64(n), int64(math.Ceil(growth * float64(best.Wrong)))}
		if grown.surelyWithin(allowed, risk) {
			return growth
		}
	}
	return math.Inf(1)
}
