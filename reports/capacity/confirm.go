package capacity

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/stats"
)

func (step *Step) held() bool { return step.Kind == long && step.Verdict == stats.Yes }

func (step *Step) doubtful() bool {
	return step.Kind == long && step.Verdict == stats.CannotTell
}

// misses are the long steps that did not surely hold, lowest first. A doubt that a longer step took up is not one.
func (s *Search) misses() []*Step {
	steps := s.ofKind(long)
	return s.where(func(step *Step) bool {
		takenUp := func(other *Step) bool {
			covers := other.Rate == step.Rate || other.held() && other.Rate > step.Rate
			return step.doubtful() && covers && other.length() > step.length()
		}
		return step.Kind == long && !step.held() && !slices.ContainsFunc(steps, takenUp)
	})
}

// holds are the long steps that surely held, at rates under every miss, lowest first.
func (s *Search) holds() []*Step {
	missed := lowestRate(s.misses())
	return s.where(func(step *Step) bool { return step.held() && step.Rate < missed })
}

// confirmation is the step whose rate is the capacity, or nil. A simulation tries so many rates that one may hold
// by luck, so there a step confirms only what an earlier one found.
func (s *Search) confirmation() *Step {
	for _, step := range slices.Backward(s.holds()) {
		found := func(earlier *Step) bool { return earlier.held() && earlier.Rate >= step.Rate }
		if !step.Summary.Simulated || slices.ContainsFunc(s.Steps[:slices.Index(s.Steps, step)], found) {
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
