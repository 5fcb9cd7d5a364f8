package capacity

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/profile"
)

// explain names what gave way, from the lowest failure above a rate that shows a cause.
func (s *Search) explain(rate float64) string {
	// A search stops short of a limit that it knows, so no step need have failed by it.
	top := s.top()
	if top < s.Max && rate*precision >= top {
		return s.name(s.diagnoseLimit(s.where(func(step *Step) bool { return step.Rate >= rate })[0]))
	}
	failures := s.where(func(step *Step) bool { return !step.Passed && step.Rate > rate })
	for _, step := range failures {
		cause := s.blame(step)
		if cause != "" {
			return cause
		}
	}
	if len(failures) == 0 {
		return ""
	}
	g := failures[0].decisiveGate()
	if g != nil && asMeasured(*g) {
		return fmt.Sprintf("Above that, %s %s.", perSecond(failures[0].Rate), failures[0].failure())
	}
	return fmt.Sprintf("Nothing gave way that the figures show: %s %s, much as a lighter load might by chance.",
		perSecond(failures[0].Rate), failures[0].failure())
}

// blame notes what gave way in a step that failed, and words it. It is empty if nothing shows.
func (s *Search) blame(step *Step) string {
	if step.overLimit || rateLimited(step.Summary, s.lightest()) {
		return s.name(s.diagnoseLimit(step))
	}
	fitted := highestRate(s.where(func(other *Step) bool { return other.Passed && other.Rate < step.Rate }))
	cause, evidence := diagnose(step.Summary, s.lightest(), cmp.Or(fitted, step.Rate))
	return s.name(cause, "at "+perSecond(step.Rate)+", "+evidence)
}

func (s *Search) name(cause Cause, evidence string) string {
	if cause == "" {
		return ""
	}
	s.GaveWay, s.Assumed = cause, assumes(s.profile(), cause)
	if cause != retryStorm {
		cause = "the " + cause
	}
	return fmt.Sprintf("What gave way is %s. %s.", cause, strings.ToUpper(evidence[:1])+evidence[1:])
}

var underLoad = regexp.MustCompile(`(?i)in flight|at a time|at once|queue|slots|\bload\b`)

// mentions finds the lines of a profile's lists that are about a cause. The lists are free text.
var mentions = map[Cause]*regexp.Regexp{
	rateLimit:    regexp.MustCompile(`(?i)(request|rate) limit|limit .*requests|429`),
	tokenLimit:   regexp.MustCompile(`(?i)token limit|limit .*tokens`),
	targetSpeed:  underLoad,
	targetErrors: underLoad,
	retryStorm:   underLoad,
}

// assumes reports whether a cause lies in the target, and the profile lists it as assumed or not as measured.
// A fitted profile has only the limits that were measured.
func assumes(p *profile.Profile, cause Cause) bool {
	about := mentions[cause]
	if p == nil || p.Range != nil || about == nil {
		return false
	}
	return slices.ContainsFunc(p.Assumed, about.MatchString) || !slices.ContainsFunc(p.Measured, about.MatchString)
}
