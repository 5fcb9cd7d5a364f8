package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
		return fmt.Sprintf("Keep %s: with %s %s.", base.flags(), rivals[0].flags(), c.harm(&rivals[0].Outcome))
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

func (c *Comparison) settleClause() string {
	rounds := 0
	for _, v := range c.Variants {
		rounds = max(rounds, v.RoundsToSettle)
	}
	switch rounds {
	case 0:
		return ""
	case MaxRounds:
		return " (settling it would take far more rounds, or longer ones)"
	}
	return fmt.Sprintf(" (about %d rounds would settle it)", rounds)
}

// cheaperClause names the trade that the advice passes over, if there is one.
func (c *Comparison) cheaperClause(chosen *Variant) string {
	cheapest := chosen
	for _, v := range c.Variants {
		if v.usable() && v.cost() < cheapest.cost()*(1-margin) {
			cheapest = v
		}
	}
	if cheapest == chosen || cheapest == c.Variants[0] {
		return ""
	}
	o := c.outcome(pairing{&chosen.arm.Rounds, &cheapest.arm.Rounds, (len(c.Variants) - 1) * len(c.by)}, cheapest.arm.Gates)
	_, losses := c.moves(&o)
	saving := o.Cost()
	if saving.Verdict != Better || len(losses) == 0 {
		return ""
	}
	return fmt.Sprintf("; %s would cost %s less than that, but with %s", cheapest.flags(), saving.size(), losses[0])
}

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

// harm is like effect, but leads with what is worse.
func (c *Comparison) harm(o *Outcome) string {
	gains, losses := c.moves(o)
	if len(losses) == 0 {
		return "more work fails"
	}
	if len(gains) == 0 {
		return "there is " + list(losses)
	}
	return "there is " + list(losses) + ", though " + list(gains)
}

func (c Change) phrase() string {
	direction := "higher"
	if c.Change.Value < 0 {
		direction = "lower"
	}
	switch c.Metric {
	case requests.Name, iterationRequests.Name:
		return c.size() + map[string]string{"higher": " more", "lower": " fewer"}[direction] + " requests"
	case cost.Name, iterationCost.Name:
		return c.size() + " " + direction + " cost"
	}
	return fmt.Sprintf("%s %s %s (%s to %s)", c.size(), direction, Heading(c.Metric), c.Unit.Format(c.from), c.Unit.Format(c.Value))
}

// size is the change without its sign.
func (c Change) size() string {
	size := reports.Figure(math.Abs(float64(c.Change.Value)))
	switch {
	case c.Relative:
		return percent(size) + "%"
	case c.Unit == reports.Share:
		return percent(size) + " points"
	}
	return c.Unit.Format(size)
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
			return fmt.Sprintf("%s is worse than %s: %s%s.", v.Name, v.Baseline, c.harm(&v.Outcome), v.driftClause())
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

// list writes "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
