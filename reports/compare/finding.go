package compare

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/reports"
)

// finding is the one sentence of advice.
func (c *Comparison) finding() string {
	base := c.Variants[0]
	switch {
	case !slices.ContainsFunc(c.Variants, func(v *Variant) bool { return v.Summary.Calls.OK > 0 }):
		return "No call succeeded, so there is nothing to compare."
	case c.evidence.Stored:
		return c.storedFinding()
	case !c.Complete:
		return fmt.Sprintf("No advice: the comparison stopped after %d of %s.", c.Rounds, reports.Counted(c.evidence.Rounds, "round"))
	case len(c.Variants) == 1:
		return fmt.Sprintf("There is only %s, so nothing is judged yet: hold another result against this one with \"probe compare THIS OTHER\".", base.flags())
	case c.winner == nil && slices.ContainsFunc(c.Variants, func(v *Variant) bool { return v.Meets }):
		return "No variant can be recommended: those that meet the requirements succeed less often than the baseline, or never."
	case c.winner == nil:
		return "No variant meets the requirements."
	case c.winner == base:
		return c.keepFinding()
	case c.Confirmation == nil:
		return fmt.Sprintf("%s looks best, but it has not been confirmed on fresh seeds: compared with %s, %s%s.",
			c.winner.flags(), base.flags(), c.effect(&c.winner.Outcome), c.winner.driftClause())
	case c.Confirmation.Held:
		return c.useFinding()
	case c.Recommended != nil:
		return fmt.Sprintf("Keep %s: %s looked better, but that did not hold on fresh seeds.", base.flags(), c.winner.flags())
	}
	return fmt.Sprintf("No variant can be recommended: %s met the requirements at first, but not on fresh seeds.", c.winner.flags())
}

func (c *Comparison) useFinding() string {
	base, effect := c.Variants[0], c.effect(&c.Confirmation.Outcome)
	against := base.flags()
	if len(base.Settings) == 1 {
		against = base.Label()
	}
	if !base.Meets {
		against += ", which misses a requirement"
	}
	if why := c.whyNoBatches(); why != "" {
		effect += ", since batching saves nothing where " + why
	}
	advice := c.winner.flags()
	if c.winner.drifted() {
		advice += " only if its answers will do"
	}
	return fmt.Sprintf("Use %s: compared with %s, %s (confirmed on fresh seeds)%s%s%s%s.",
		advice, against, effect, c.winner.driftClause(), c.limitClause(), c.edgeClause(), c.cheaperClause(c.winner))
}

func (c *Comparison) keepFinding() string {
	base, rivals := c.Variants[0], c.Variants[1:]
	all := func(holds func(*Variant) bool) bool {
		return !slices.ContainsFunc(rivals, func(v *Variant) bool { return !holds(v) })
	}
	if why := c.whyNoBatches(); why != "" {
		return fmt.Sprintf("Keep %s: batching saves nothing here, because %s, and a window only adds wait.", base.flags(), why)
	}
	if all(func(v *Variant) bool {
		return v.Verdict == Equivalent && v.Cost().Verdict == Equivalent && v.usable()
	}) {
		return fmt.Sprintf("Nothing differs: every variant is equivalent to %s in %s and in cost, so keep it.", base.flags(), c.judged())
	}
	why := "no other variant is better in " + c.judged()
	if i := slices.IndexFunc(rivals, func(v *Variant) bool { return v.Verdict == Better }); i >= 0 {
		why = fmt.Sprintf("%s is better in %s, but %s", rivals[i].flags(), c.judged(), rivals[i].flaw())
	} else if all(func(v *Variant) bool { return v.Verdict == Worse }) && len(rivals) == 1 {
		return fmt.Sprintf("Keep %s: %s has %s.", base.flags(), rivals[0].flags(), c.harm(&rivals[0].Outcome))
	} else if !all(func(v *Variant) bool { return v.Verdict != Inconclusive }) {
		why = "no clear gain shows in " + c.judged() + c.settleClause()
	}
	return fmt.Sprintf("Keep %s: %s%s.", base.flags(), why, c.cheaperClause(base))
}

// flaw is why a better variant is not the one to use.
func (v *Variant) flaw() string {
	switch {
	case !v.Meets:
		return "it misses a requirement"
	case !v.usable():
		return "it succeeds less often"
	}
	return "its lead is too slight to be worth a change"
}

// whyNoBatches is empty unless only the window was varied, and no window merged any calls.
func (c *Comparison) whyNoBatches() string {
	if c.Varied() != "batch-window" || slices.ContainsFunc(c.Variants, func(v *Variant) bool { return v.Summary.Requests.MaxBatch > 1 }) {
		return ""
	}
	run := c.Variants[0].Summary.Run
	if s := run.Scenario; s.OneCall && (s.States == 0 || s.States == s.Cases && run.Load.Iterations > 0 && run.Load.Iterations <= int64(s.Cases)) {
		return "no two calls share a state"
	}
	return "no two calls about one state came within a window of each other, with room in one request"
}

func (c *Comparison) storedFinding() string {
	rivals := slices.DeleteFunc(slices.Clone(c.Variants), func(v *Variant) bool { return v.base == v })
	for _, verdict := range []Verdict{Worse, Inconclusive, Better} {
		i := slices.IndexFunc(rivals, func(v *Variant) bool { return v.Verdict == verdict })
		if i < 0 {
			continue
		}
		switch v := rivals[i]; {
		case verdict == Worse:
			return fmt.Sprintf("%s is worse than %s: it has %s%s.", v.Name, v.Baseline, c.harm(&v.Outcome), v.driftClause())
		case verdict == Better:
			return fmt.Sprintf("%s is better than %s: %s%s.", v.Name, v.Baseline, c.effect(&v.Outcome), v.driftClause())
		case c.singleRuns():
			return "Inconclusive: single runs cannot support a verdict here, because a difference of this size could be one run's luck."
		default:
			return fmt.Sprintf("Inconclusive: no clear difference shows between %s and %s in %s%s%s.", v.Name, v.Baseline, c.judged(), c.settleClause(), v.driftClause())
		}
	}
	if v := rivals[0]; len(rivals) == 1 {
		return fmt.Sprintf("%s is equivalent to %s in %s%s.", v.Name, v.Baseline, c.judged(), v.driftClause())
	}
	return fmt.Sprintf("Every variant is equivalent to its baseline in %s.", c.judged())
}

func (c *Comparison) judged() string {
	var names []string
	for _, name := range c.By {
		names = append(names, Heading(name))
	}
	return list(names)
}
