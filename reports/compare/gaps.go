package compare

import "github.com/jevprobe/probe/internal/measured"

// weighGaps withdraws advice that rests on an extrapolation. A variant that lost under more load than was
// measured is no such case: whatever limit the profile lacks would only make it lose by more.
func (c *Comparison) weighGaps() {
	for _, v := range c.Variants {
		gaps := v.Summary.Gaps
		beaten := c.winner != nil && v != c.winner && (c.Recommended == nil || *c.Recommended != v.Name)
		if !beaten || !gaps.OnlyHeavier {
			c.Gaps = measured.Merge(c.Gaps, gaps)
		}
		if gaps.Unfounded && len(v.Summary.Gates) > 0 {
			v.Meets = false
		}
	}
	if !c.Unfounded {
		return
	}
	c.Unmet = len(c.Variants[0].Summary.Gates) > 0
	c.Recommended, c.Confirmation, c.Unconfirmed, c.winner = nil, nil, 0, nil
	for _, v := range c.Variants {
		if v.Verdict != Baseline {
			v.Verdict, v.DecidedBy = Inconclusive, ""
		}
	}
}
