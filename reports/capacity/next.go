package capacity

import (
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

const (
	precision = 1.05 // a gap is narrow enough when its top is so many times its bottom
	nearEdge  = 1.09 // or this, if its bottom surely held in a long step
	nearTop   = 1.02 // a rate within this of the top counts as the top
	headroom  = 0.95 // short steps flatter, so the first long one is at this share of the best of them
	refill    = time.Minute
)

// Next names the step to run, or reports that the search is over.
// Short steps find the edge, and long ones the rate below it that holds.
func (p Schedule) Next(s *Search) (t Trial, more bool) {
	if len(s.Steps) == 0 {
		t = p.short(p.Start)
		t.Rest = 0
		return t, true
	}
	last := s.last()
	switch {
	case !last.Summary.Complete || s.dead() || s.leftProfile():
		return t, false
	case p.needsDrain(s):
		return p.drain(min(round(1.25*last.Rate), p.Max)), true
	case len(s.ofKind(long)) == 0:
		t, more = p.findEdge(s)
	case len(s.ofKind(long)) >= p.effort().longSteps:
		return t, false
	case p.Simulated:
		t, more = p.closeIn(s)
	default:
		t, more = p.stepDown(s)
	}
	if !p.Mock && (last.Kind == drain || refusedMore(last.Summary, s.lightest())) {
		t.Rest = max(t.Rest, refill) // or the next step would pay for this one
	}
	// Time costs nothing in a simulation, so it follows a limit to any depth.
	return t, more && (t.Rate >= round(p.Min) || p.Simulated && t.Rate > s.top()/16)
}

// needsDrain reports whether the last step is the first to meet a limit whose size is not known.
func (p Schedule) needsDrain(s *Search) bool {
	last := s.last()
	if p.Mock || len(s.ofKind(drain)) > 0 || last.Kind == short && last.Passed {
		return false
	}
	return refusedMore(last.Summary, s.lightest())
}

// findEdge doubles the rate until a step surely fails, and then halves the gap.
func (p Schedule) findEdge(s *Search) (Trial, bool) {
	top := s.top()
	tried := s.where(func(step *Step) bool { return !step.overLimit })
	refuted := s.where(func(step *Step) bool { return !step.overLimit && step.Verdict == stats.No })
	passed := highestRate(s.where(func(step *Step) bool { return step.Passed }))
	failed := lowestRate(s.where(func(step *Step) bool { return step.Rate > passed }))
	highest := highestRate(tried)
	switch {
	case len(s.ofKind(short)) >= len(p.climb())+extraSteps:
	case len(tried) == 0:
		return p.short(top), true
	// A short step can miss by chance, which is no reason to look no higher.
	case len(refuted) == 0 && highest*nearTop < top:
		return p.short(min(round(2*highest), top)), true
	case passed == 0:
		return p.short(round(failed / 4)), true
	case min(failed, top) > passed*precision:
		return p.short(round(math.Sqrt(passed * min(failed, top)))), true
	}
	rate := round(headroom * passed)
	if passed*nearTop >= top {
		rate = top
	}
	return p.confirming(s, max(rate, min(round(p.Min), passed)), p.effort().long), passed > 0
}

// stepDown lowers the rate until a long step surely holds, and goes back up only across a wide gap.
// It is for real time, where each long step is a wait.
func (p Schedule) stepDown(s *Search) (Trial, bool) {
	const wideGap = 1.12
	top, iterations := s.top(), p.effort().long
	confirmed := s.confirmation()
	if confirmed == nil {
		tried := s.ofKind(long)
		return p.confirming(s, min(round(lowestRate(tried)/stride(len(tried))), top), iterations), true
	}
	held := confirmed.Rate
	ceiling := min(top, lowestRate(s.where(func(step *Step) bool {
		return step.Rate > held && (step.Kind == long || step.Verdict == stats.No)
	})))
	return p.confirming(s, round(math.Sqrt(held*ceiling)), iterations), ceiling > held*wideGap
}

// closeIn finds the edge again with long steps, as measured, and then confirms a rate a little under it.
// It is for a simulation. One bad episode can leave a step in doubt at any rate, so doubt does not move the edge.
func (p Schedule) closeIn(s *Search) (Trial, bool) {
	e, last, top := p.effort(), s.last(), s.top()
	passes, failures := s.passes(), s.failures()
	passed, failed := highestRate(passes), lowestRate(failures)
	held := highestRate(slices.DeleteFunc(s.passes(), func(step *Step) bool { return step.Verdict != stats.Yes }))
	atHeld := s.where(func(step *Step) bool { return step.Kind == long && step.Rate == held })
	again := p.confirming(s, last.Rate, e.longer)
	var rate float64
	switch {
	case s.confirmation() != nil:
		return Trial{}, false
	case failed <= held*nearEdge && len(atHeld) == 1:
		rate = held
	case s.missedByChance(last) && again.Duration > 2*last.length():
		return again, true
	case passed == 0:
		rate = failed / stride(len(failures))
	case min(failed, top) <= passed*precision:
		return p.lastTries(s, passed)
	case len(failures) > 0:
		rate = math.Sqrt(passed * failed)
	case held == passed:
		rate = passed * stride(len(passes)+1)
	default:
		rate = passed * stride(len(passes))
	}
	return p.confirming(s, min(round(rate), top), e.long), true
}

// missedByChance reports whether a step's miss is worth a longer try. A latency near its limit is the usual sign
// of the edge, unless a higher rate passed. Rare failures can miss at any rate.
func (s *Search) missedByChance(step *Step) bool {
	if step.Passed || step.Verdict != stats.CannotTell {
		return false
	}
	g := step.decisiveGate()
	outdone := func(other *Step) bool { return other.Passed && other.Rate >= step.Rate }
	return g == nil || g.Unit != present.Milliseconds || slices.ContainsFunc(s.ofKind(long), outdone)
}

// lastTries is the next try at confirming a share of the highest rate that passed. Each is lower or longer.
func (p Schedule) lastTries(s *Search, passed float64) (Trial, bool) {
	e := p.effort()
	tries := []struct{ share, iterations float64 }{
		{0.96, e.long}, {0.95, 2 * e.long}, {0.94, e.longer}, {0.92, e.longest}, {0.88, e.longest},
	}
	if passed*nearTop >= s.top() { // which has its own margin, or is no edge at all
		for i := range len(tries) - 1 {
			tries[i].share = 1
		}
	}
	first := slices.IndexFunc(s.Steps, func(step *Step) bool {
		return step.Kind == long && step.Passed && step.Rate == passed
	})
	var made int
	for _, step := range s.Steps[first+1:] {
		if step.Rate <= passed {
			made++
		}
	}
	if made >= len(tries) {
		return Trial{}, false
	}
	return p.confirming(s, min(round(tries[made].share*passed), passed), tries[made].iterations), true
}

// stride is how far the nth move in one direction goes: by 4%, and twice as far each time.
func stride(n int) float64 { return min(math.Pow(1.04, math.Exp2(float64(n-1))), 4) }

func (p Schedule) confirming(s *Search, rate, iterations float64) Trial {
	return p.long(rate, iterations, len(s.hiddenLimits()) > 0)
}

// round keeps three significant digits.
func round(rate float64) float64 { return stats.Significant(rate, 3) }
