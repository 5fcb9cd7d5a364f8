package capacity

import (
	"math"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

const (
	precision = 1.05 // a gap is narrow enough when its top is so many times its bottom
	nearTop   = 1.02 // a rate within this of the top counts as the top
	headroom  = 0.95 // short steps flatter, so the first long one is at this share of the best of them
	recheck   = 0.97 // a simulation confirms this share of the best rate that held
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
	case !last.Summary.Complete || s.dead():
		return t, false
	case p.needsDrain(s):
		return p.drain(min(round(1.25*last.Rate), p.Max)), true
	case len(s.ofKind(long)) == 0:
		t, more = p.findEdge(s)
	default:
		t, more = p.findHold(s)
	}
	if !p.Mock && refusals(last.Summary) > maxLoss {
		t.Rest = max(t.Rest, refill) // or the next step would pay for this one
	}
	// Time costs nothing in a simulation, so it follows a limit to any depth.
	return t, more && (t.Rate >= round(p.Min) || p.Simulated && t.Rate > s.top()/16)
}

// needsDrain reports whether the last step is the first to meet a limit whose size is not known.
func (p Schedule) needsDrain(s *Search) bool {
	last, light := s.last(), s.lightest()
	if p.Mock || len(s.ofKind(drain)) > 0 || last.Kind == short && last.Passed {
		return false
	}
	refused := refusals(last.Summary)
	return refused > maxLoss/2 && (last.Summary == light || refused > 2*refusals(light))
}

// findEdge doubles the rate until a step surely fails, and then halves the gap.
func (p Schedule) findEdge(s *Search) (Trial, bool) {
	top := s.top()
	tried := s.where(func(step *Step) bool { return !step.overLimit })
	refuted := s.where(func(step *Step) bool { return !step.overLimit && step.Verdict == stats.No })
	passed := highestRate(s.where(func(step *Step) bool { return step.Passed }))
	failed := lowestRate(s.where(func(step *Step) bool { return step.Rate > passed }))
	switch highest := highestRate(tried); {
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

// findHold steps down until a rate holds, and then closes in on the lowest that did not.
func (p Schedule) findHold(s *Search) (Trial, bool) {
	e, top := p.effort(), s.top()
	misses, holds, left := s.misses(), s.holds(), e.longSteps-len(s.ofKind(long))
	held, missed := highestRate(holds), lowestRate(misses)
	again, worthIt := p.again(s)
	switch {
	case left == 0 || p.Simulated && s.confirmation() != nil:
		return Trial{}, false
	case p.Simulated && worthIt:
		return again, true
	case held == 0:
		return p.confirming(s, min(round(missed/stride(len(misses))), top), e.long), true
	}
	if rate := p.above(s, held, missed); rate > held && (!p.Simulated || left > 4) {
		return p.confirming(s, rate, e.long), true
	}
	if held*nearTop < top {
		held = round(recheck * held)
	}
	return p.confirming(s, held, e.long), p.Simulated
}

// again is a longer try at a rate that the last step left in doubt.
func (p Schedule) again(s *Search) (t Trial, worthIt bool) {
	e, step := p.effort(), s.last()
	t = p.confirming(s, step.Rate, e.longer)
	// Doubt that stays as the rate falls is of something rare that load does not cause. Only more iterations settle it.
	stayed := s.where(func(other *Step) bool {
		return other.doubtful() && other.length() >= p.confirming(s, other.Rate, e.longer).Duration
	})
	if step.doubtful() && highestRate(stayed) > lowestRate(stayed)*nearTop {
		for _, miss := range s.misses() {
			if !miss.doubtful() {
				break
			}
			step = miss
		}
		t = p.confirming(s, step.Rate, e.longest)
	}
	return t, step.doubtful() && t.Duration > 2*step.length()
}

// above is a higher rate that may hold too, or 0 if the gap is too narrow to be worth a long step.
func (p Schedule) above(s *Search, held, missed float64) float64 {
	worth, top := precision, s.top()
	if !p.Simulated {
		refuted := s.where(func(step *Step) bool { return step.Rate > held && step.Verdict == stats.No })
		worth, missed = 1.12, min(missed, lowestRate(refuted))
	}
	switch {
	case min(missed, top) <= held*worth:
		return 0
	case math.IsInf(missed, 1):
		return min(round(held*precision*stride(len(s.holds())-1)), top)
	}
	return min(round(math.Sqrt(held*missed)), top)
}

// stride is how far the nth move in one direction goes: by 4%, and twice as far each time.
func stride(n int) float64 { return min(math.Pow(1.04, math.Exp2(float64(n-1))), 4) }

func (p Schedule) confirming(s *Search, rate, iterations float64) Trial {
	return p.long(rate, iterations, len(s.hiddenLimits()) > 0)
}

// round keeps three significant digits.
func round(rate float64) float64 {
	rate, _ = strconv.ParseFloat(strconv.FormatFloat(rate, 'g', 3, 64), 64) // it was just written
	return rate
}
