package compare

import (
	"slices"
)

// moves lists the differences that matter, as "12% lower p50 (310 ms to 273 ms)".
func (c *Comparison) moves(o *Outcome) (gains, losses []string) {
	for _, change := range o.Changes {
		// Success gave this verdict, and has its own phrase; the percentile is named only if it moved that way too.
		if e := change.Change; change.BySuccess && (!change.Value.Known() || !change.from.Known() ||
			!(change.Verdict == Better && e.High < -margin || change.Verdict == Worse && e.Low > margin)) {
			continue
		}
		if !slices.Contains(c.By, change.Metric) && (change.Metric == batch.Name || change.Metric == wait.Name) {
			continue
		}
		switch change.Verdict {
		case Better:
			gains = append(gains, change.phrase())
		case Worse:
			losses = append(losses, change.phrase())
		}
	}
	return gains, losses
}

// effect says what a variant saves and what it costs.
func (c *Comparison) effect(o *Outcome) string {
	gains, losses := c.moves(o)
	if added := o.Change(wait.Name); added.Verdict == Worse && !slices.Contains(c.By, wait.Name) {
		losses = append(losses, added.size()+" more batch wait a call")
	}
	switch {
	case len(gains)+len(losses) == 0 && o.Verdict == Equivalent:
		return "it does as well"
	case len(gains)+len(losses) == 0:
		return "it shows no clear difference"
	case len(gains) == 0:
		return "it has " + list(losses)
	case len(losses) == 0:
		return "it has " + list(gains)
	}
	return "it has " + list(gains) + ", for " + list(losses)
}

// harm is what a variant has, the worse first.
func (c *Comparison) harm(o *Outcome) string {
	gains, losses := c.moves(o)
	if len(losses) == 0 {
		return "more failures"
	}
	if len(gains) == 0 {
		return list(losses)
	}
	return list(losses) + ", though " + list(gains)
}
