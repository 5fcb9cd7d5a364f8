package stats

import (
	"iter"
	"math"
	"slices"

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

// A start is where testing begins or begins again: at so many cases, with so much of the risk.
type start struct {
	cases int64
	risk  float64
}

// starts divides the risk. The first start has just enough cases to pass, so one unlucky error fails it. Where there
// are many more cases, it gives a fifth of the risk to later starts, at 4, 8, 16 and more times as many.
func starts(cases int64, allowed, risk float64) []start {
	list := []start{{FewestToPromise(allowed, risk), risk}}
	for n := 4 * list[0].cases; n <= cases; n *= 2 {
		list = append(list, start{cases: n})
	}
	later := list[1:]
	for i := range later {
		later[i].risk = 0.2 * risk / float64(len(later))
	}
	if len(later) > 0 {
		list[0] = start{FewestToPromise(allowed, 0.8*risk), 0.8 * risk}
	}
	return list
}

// Promise finds the lowest level from which the error is at most allowed, and is wrong with the chance risk.
//
// It tests the levels from the highest down, in an order that does not depend on the labels (Learn then Test,
// Angelopoulos et al., 2021). A level that passes hands its risk on to the next. One that fails loses it, and
// nothing passes until the next start (the fallback procedure, Wiens, 2003).
func (l *Levels) Promise(allowed, risk float64) Promise {
	ahead := starts(l.From(0).Cases, allowed, risk)
	var p Promise
	var held float64
	for level, kept := range l.Descending() {
		if !kept.surelyBeyond(allowed, risk) {
			p.Possible = kept.Cases
		}
		for len(ahead) > 0 && kept.Cases >= ahead[0].cases {
			held, ahead = held+ahead[0].risk, ahead[1:]
		}
		if held > 0 && kept.surelyWithin(allowed, held) {
			p.Level, p.Errors = level, kept
		} else {
			held = 0
		}
	}
	p.Verdict = Decide(p.Cases > 0, p.Possible == 0 && l.From(0).Cases > 0)
	return p
}

// GrowthToPromise is how many times as many cases would give a promise, if the shares
// of errors stayed. It is infinite where every level has too many errors.
func (l *Levels) GrowthToPromise(allowed, risk float64) float64 {
	var best Errors
	var strongest float64
	for _, kept := range l.Descending() {
		share := float64(kept.Wrong) / float64(kept.Cases)
		evidence := Surprise(float64(kept.Wrong), float64(kept.Cases), allowed)
		if share < allowed && evidence > strongest {
			best, strongest = kept, evidence
		}
	}
	const most = 1e8
	first := float64(max(FewestToPromise(allowed, risk), best.Cases+1))
	for n := first; best.Cases > 0 && n < most; n = math.Ceil(1.05 * n) {
		growth := n / float64(best.Cases)
		grown := Errors{int64(n), int64(math.Ceil(growth * float64(best.Wrong)))}
		if grown.surelyWithin(allowed, risk) && l.times(growth).Promise(allowed, risk).Verdict == Yes {
			return growth
		}
	}
	return math.Inf(1)
}

// times is so many times the cases, with the same shares of errors, rounded up.
func (l *Levels) times(growth float64) *Levels {
	var grown Levels
	var above Errors
	for level, kept := range l.Descending() {
		cases := math.Round(growth * float64(kept.Cases))
		all := Errors{int64(cases), int64(min(cases, math.Ceil(growth*float64(kept.Wrong))))}
		grown[level], above = Errors{all.Cases - above.Cases, all.Wrong - above.Wrong}, all
	}
	return &grown
}
