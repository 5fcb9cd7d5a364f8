package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

// finding is the advice: what to do and why, and then what qualifies it.
func (c *Comparison) finding() string {
	base := c.Variants[0]
	switch {
	case len(c.where(func(v *Variant) bool { return v.Summary.Calls.OK > 0 })) == 0:
		return "No call succeeded, so there is nothing to compare."
	case c.evidence.Stored:
		return c.storedFinding()
	case !c.Complete:
		return fmt.Sprintf("No advice: the comparison stopped after %d of %s.",
			c.Rounds, present.Counted(c.evidence.Rounds, "round"))
	case len(c.Variants) == 1:
		return fmt.Sprintf("There is only %s, so nothing is judged yet. Hold another result against this one with %q.",
			base.flags(), "probe compare THIS OTHER")
	case c.winner == nil:
		return c.noWinnerFinding()
	case c.winner == base:
		return c.keepFinding()
	case c.Unconfirmed > 0:
		return fmt.Sprintf("%s looks best, but it has not been confirmed on fresh seeds. Compared with %s, %s.",
			c.winner.flags(), base.flags(), c.effect(&c.winner.Outcome))
	case c.Recommended == &c.winner.Name:
		return c.useFinding()
	case c.Recommended != nil:
		return fmt.Sprintf("Keep %s: %s looked better, but that did not hold on fresh seeds.",
			base.flags(), c.winner.flags())
	}
	return fmt.Sprintf("No variant can be recommended: %s looked best, but that did not hold on fresh seeds. "+
		"More rounds, or longer ones, would settle it.", c.winner.flags())
}

func (c *Comparison) noWinnerFinding() string {
	usable := c.where(func(v *Variant) bool { return v.usable() })
	switch {
	case len(usable) > 0:
		return fmt.Sprintf("No variant is best: each of %s is worse than another in some way. "+
			"The tables show the trade. If it is between metrics, name the one that matters with %s.",
			names(usable), setting.By)
	case len(c.where(func(v *Variant) bool { return v.Meets })) > 0:
		return "No variant can be recommended: those that meet the requirements change the answers, or never succeed."
	}
	return "No variant meets the requirements."
}

func (c *Comparison) useFinding() string {
	base, o, confirmed := c.Variants[0], &c.winner.Outcome, ""
	if c.Confirmation != nil {
		o, confirmed = &c.Confirmation.Outcome, " (confirmed on fresh seeds)"
	}
	against := base.flags()
	if len(base.Settings) == 1 {
		against = base.Label()
	}
	if !base.Meets {
		against += ", which misses a requirement"
	}
	gains, losses := c.moves(o)
	effect := "it has " + list(gains) + confirmed
	if len(gains) == 0 {
		effect = "it gains nothing else"
		if base.usable() {
			effect = "it waits less for a batch, and shows no loss"
		}
	}
	return sentences(
		fmt.Sprintf("Use %s: compared with %s, %s.", c.winner.flags(), against, effect),
		when(len(losses) > 0, "In return it has %s.", list(losses)),
		when(c.whyNoBatches() != "", "Batching saves nothing here, because %s.", c.whyNoBatches()),
		unsureLoss(o), c.answersCaveat(c.winner), c.limitCaveat(o), c.edgeCaveat(), c.cheaperCaveat(c.winner),
	)
}

func (c *Comparison) keepFinding() string {
	base, rivals := c.Variants[0], c.Variants[1:]
	same := c.where(func(v *Variant) bool {
		return v.Verdict == Equivalent && v.Cost().Verdict == Equivalent && v.Meets
	})
	better, harmful := c.judgedAs(Better), c.judgedAs(Worse, Changed)
	var why string
	switch {
	case c.whyNoBatches() != "":
		why = fmt.Sprintf(": batching saves nothing here, because %s. A window only adds wait.", c.whyNoBatches())
	case len(same) == len(rivals):
		return fmt.Sprintf("Nothing differs: every variant is equivalent to %s in %s. "+
			"They cost the same too, so keep it.",
			base.flags(), c.judged())
	case len(better) > 0 && !better[0].Meets:
		why = fmt.Sprintf(": %s is better, but it misses a requirement.", better[0].flags())
	case len(better) > 0:
		why = fmt.Sprintf(": %s is better than it, but worse than another.", better[0].flags())
	case len(harmful) > 0:
		why = fmt.Sprintf(": %s %s", harmful[0].flags(), c.harm(harmful[0]))
	case c.adviceIsInDoubt():
		why = " for now. " + c.doubt()
	default:
		why = fmt.Sprintf(": no other variant is better in %s.", c.judged())
	}
	return sentences("Keep "+base.flags()+why, c.cheaperCaveat(base))
}

func (c *Comparison) storedFinding() string {
	if harmful := c.judgedAs(Worse, Changed); len(harmful) > 0 {
		v := harmful[0]
		if v.Verdict == Changed {
			return fmt.Sprintf("Against %s, %s %s", v.Baseline, v.Name, c.harm(v))
		}
		return fmt.Sprintf("%s is worse than %s: it %s", v.Name, v.Baseline, c.harm(v))
	}
	if c.adviceIsInDoubt() {
		return "Inconclusive. " + c.doubt()
	}
	if better := c.judgedAs(Better); len(better) > 0 {
		v := better[0]
		return sentences(fmt.Sprintf("%s is better than %s: %s.", v.Name, v.Baseline, c.effect(&v.Outcome)),
			unsureLoss(&v.Outcome), c.answersCaveat(v))
	}
	if v := c.Variants[1]; len(c.Variants) == 2 {
		return sentences(fmt.Sprintf("%s is equivalent to %s in %s.", v.Name, v.Baseline, c.judged()),
			c.answersCaveat(v))
	}
	return fmt.Sprintf("Every variant is equivalent to its baseline in %s.", c.judged())
}

// judged lists what a verdict covers.
func (c *Comparison) judged() string {
	all := []string{"success"}
	if len(c.rules.questions) > 0 || len(c.where(func(v *Variant) bool { return v.Drift != nil })) > 0 {
		all = append(all, "answers")
	}
	for _, name := range c.By {
		all = append(all, Heading(name))
	}
	return list(all)
}

func (c *Comparison) where(holds func(*Variant) bool) []*Variant {
	return slices.DeleteFunc(slices.Clone(c.Variants), func(v *Variant) bool { return !holds(v) })
}

func (c *Comparison) judgedAs(verdicts ...Judgement) []*Variant {
	return c.where(func(v *Variant) bool { return slices.Contains(verdicts, v.Verdict) })
}

// when is a sentence that is said only if something holds.
func when(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}
