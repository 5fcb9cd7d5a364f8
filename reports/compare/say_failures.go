package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// losesMuch reports whether over one iteration in 20 failed.
func losesMuch(s *reports.Summary) bool { return 20*s.LostIterations() > s.Iterations.Total }

// baselineCaveat says why a baseline loses much of its work, since every change is measured from there.
func (c *Comparison) baselineCaveat() string {
	base := c.Variants[0]
	s := base.Summary
	if !losesMuch(s) || s.Calls.Failed == 0 {
		return ""
	}
	cause, reason := wording.MainCause(s)
	return present.Join(
		fmt.Sprintf("With %s, %s of %s failed, %s.",
			base.flags(), present.FormatCount(s.Calls.Failed), present.Counted(s.Calls.Total, "call"), reason),
		when(cause == "429" && assumesLimit(s.Run.Target),
			"That comes from a limit which the profile only assumes: give your account's with %s or %s.",
			setting.RequestLimit, setting.TokenLimit))
}

// assumesLimit reports whether the mock has a rate limit that its profile lists as assumed, and the user did not set.
func assumesLimit(t record.Target) bool {
	p := profile.FromRecord(t.ProfileSpec)
	if p == nil {
		return false
	}
	onLimit := func(text string) bool { return strings.Contains(text, "limit") }
	limited := slices.ContainsFunc(p.Faults, func(f profile.Fault) bool { return f.RateLimit != nil })
	return limited && slices.ContainsFunc(p.Assumed, onLimit) && !slices.ContainsFunc(t.ProfileChanges, onLimit)
}
