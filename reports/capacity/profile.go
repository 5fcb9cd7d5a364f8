package capacity

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/profile"
)

func (s *Search) profile() *profile.Profile {
	return profile.FromRecord(s.Steps[0].Summary.Run.Target.ProfileSpec)
}

func limitsOf(p *profile.Profile) (limits []limit) {
	if p == nil {
		return nil
	}
	for i, fault := range p.Faults {
		f := fault.RateLimit
		if f == nil {
			continue
		}
		per := f.Per.Or(time.Second)
		status := refusal(strconv.Itoa(cmp.Or(int(f.Status), http.StatusTooManyRequests)))
		last := !slices.ContainsFunc(p.Faults[i+1:], func(later profile.Fault) bool { return later.Errors != nil })
		hidden := per > time.Second && f.For == 0
		if f.Requests > 0 {
			limits = append(limits, limit{rateLimit, f.Requests / per.Seconds(), status, profileMargin, hidden, last})
		}
		if f.Tokens > 0 {
			limits = append(limits, limit{tokenLimit, f.Tokens / per.Seconds(), status, profileMargin, hidden, last})
		}
	}
	return limits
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
