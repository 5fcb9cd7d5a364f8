package capacity

import (
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// leftProfile reports whether the climb has passed two steps beyond what the profile measured, and failed none.
// Any edge higher up would be the mock's or the client's, with the target's own unknown.
func (s *Search) leftProfile() bool {
	beyond := s.where(func(step *Step) bool { return step.Beyond && step.Kind == short })
	turned := func(step *Step) bool { return !step.Passed || step.Kind != short }
	return len(beyond) >= 2 && !slices.ContainsFunc(s.Steps, turned)
}

// outsideProfile is the finding of a search that rests on a step outside the profile's range.
func (s *Search) outsideProfile(basis *Step) present.Finding {
	inside := s.where(func(step *Step) bool { return !step.Summary.Unfounded })
	failed := func(step *Step) bool { return !step.Passed }
	if len(inside) == 0 || !basis.Beyond || slices.ContainsFunc(inside, failed) {
		return present.Because(unconfirmed, "the search ends at %s, outside the range that the profile measured.",
			perSecond(basis.Rate)).Then(s.Advice())
	}
	return present.Because(unconfirmed, "no limit showed within what the profile measured.").
		Then("The highest step inside that range, "+perSecond(highestRate(inside))+", passed.", s.Advice())
}

const notMeasured = "not measured"

// doubtExtrapolations takes the verdict from each step outside the profile's range. A failure under heavier
// load stands, since a limit that the profile lacks would only make it worse.
func (s *Search) doubtExtrapolations() {
	for _, step := range s.where((*Step).extrapolated) {
		step.Passed, step.Verdict, step.Why = false, stats.CannotTell, notMeasured
	}
}

func (step *Step) extrapolated() bool { return step.Summary.Unfounded && (step.Passed || !step.Beyond) }
