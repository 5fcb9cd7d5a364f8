package capacity

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/stats"
)

// standing is the long steps that keep accepts, lowest first, less those that a longer one at their rate replaced.
func (s *Search) standing(keep func(*Step) bool) []*Step {
	return s.where(func(step *Step) bool {
		replaces := func(other *Step) bool { return other.Rate == step.Rate && other.length() > step.length() }
		replaced := !step.Passed && slices.ContainsFunc(s.ofKind(long), replaces)
		return step.Kind == long && !replaced && keep(step)
	})
}

// failures are the long steps that missed, lowest first.
func (s *Search) failures() []*Step { return s.standing(func(step *Step) bool { return !step.Passed }) }

// passes are the long steps under every failure, lowest first.
func (s *Search) passes() []*Step {
	failed := lowestRate(s.failures())
	return s.standing(func(step *Step) bool { return step.Rate < failed })
}

// confirmation is the step whose rate is the capacity, or nil. It surely held, and no long step failed at its rate or
// lower. A simulation tries so many rates that one may hold by luck, so there it must bear out an earlier step.
func (s *Search) confirmation() *Step {
	for _, step := range slices.Backward(s.passes()) {
		found := func(other *Step) bool { return other.Kind == long && other.Passed && other.Rate >= step.Rate }
		borneOut := slices.ContainsFunc(s.Steps[:slices.Index(s.Steps, step)], found)
		if step.Verdict == stats.Yes && (borneOut || !step.Summary.Simulated) {
			return step
		}
	}
	return nil
}

// lowestRate is that of the first of some sorted steps, or infinity.
func lowestRate(steps []*Step) float64 {
	if len(steps) == 0 {
		return math.Inf(1)
	}
	return steps[0].Rate
}

// highestRate is that of the last of some sorted steps, or 0.
func highestRate(steps []*Step) float64 {
	if len(steps) == 0 {
		return 0
	}
	return steps[len(steps)-1].Rate
}
