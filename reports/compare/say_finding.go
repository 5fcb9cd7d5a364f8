package compare

import (
	"fmt"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// finding is the advice: what to do and why, and then what qualifies it.
func (c *Comparison) finding() present.Finding {
	base := c.Variants[0]
	switch {
	case !c.any(func(v *Variant) bool { return v.Summary.Calls.OK > 0 }):
		return present.Claim("No call succeeded, so there is nothing to compare.")
	case c.Unfounded:
		return c.NoAdvice()
	case c.evidence.Stored:
		return c.storedFinding()
	case !c.Complete:
		return present.Because("No advice", "the comparison stopped after %d of %s.",
			c.Rounds, present.Counted(c.evidence.Rounds, "round"))
	case len(c.Variants) == 1:
		return present.Claim("There is only %s, so nothing is judged yet.", base.flags()).
			Then(`Hold another result against this one with "probe compare THIS OTHER".`)
	case c.winner == nil:
		return c.noWinnerFinding()
	case c.winner == base:
		return c.keepFinding()
	case c.Unconfirmed > 0:
		return present.Claim("%s looks best, but it has not been confirmed on fresh seeds.", c.winner.flags()).
			Then("Compared with "+base.flags()+",", c.effect(&c.winner.Outcome, noGain))
	case c.Recommended == &c.winner.Name:
		return c.useFinding()
	case c.Recommended != nil:
		return present.Claim("Keep %s.", base.flags()).
			Then(c.winner.flags() + " looked better, but that did not hold on fresh seeds.")
	}
	return present.Because("No variant can be recommended", "%s looked best, but that did not hold on fresh seeds.",
		c.winner.flags()).Then("More rounds, or longer ones, would settle it.")
}

func (c *Comparison) noWinnerFinding() present.Finding {
	usable := c.where((*Variant).usable)
	switch {
	case len(usable) > 0:
		return present.Because("No variant is best", "each of %s is worse than another in some way.", names(usable)).
			Then(c.trade(usable))
	case c.any(func(v *Variant) bool { return v.Meets }):
		return present.Because("No variant can be recommended",
			"those that meet the requirements change the answers, or never succeed.")
	}
	return present.Claim("No variant meets the requirements.")
}

// trade gives the figures of two variants that each lose to the other, and says how to choose.
func (c *Comparison) trade(field []*Variant) string {
	for i, a := range field {
		for _, b := range field[i+1:] {
			o, back := c.pair(a, b).outcome(b.arm.Gates), c.pair(b, a).verdict()
			if o.Verdict != Worse || back.Verdict != Worse {
				continue
			}
			choice := fmt.Sprintf("Name the metric that matters with %s.", setting.By)
			if o.DecidedBy != onMetrics {
				choice = fmt.Sprintf("Say how many failures you allow with a %s on success.", setting.Require)
			}
			return present.Join("Take "+b.flags()+" over "+a.flags()+", and", c.effect(&o, noGain), choice)
		}
	}
	return "The tables show the trade."
}

func (c *Comparison) useFinding() present.Finding {
	base, o := c.Variants[0], &c.winner.Outcome
	if c.Confirmation != nil {
		o = &c.Confirmation.Outcome
	}
	against, otherwise := base.flags(), noGain
	if base.usable() {
		otherwise = "it waits less for a batch, and shows no loss."
	}
	return present.Claim("Use %s.", c.winner.flags()).Then(
		when(!base.Meets && !base.mayMeet(), "It meets the requirements, and %s does not.", against),
		when(base.mayMeet(), "It meets the requirements. The profile cannot tell whether %s does.", against),
		"Compared with "+against+",", c.effect(o, otherwise), c.confirmed(),
	).But(
		lossCaveat(c.winner), tickCaveat(c.winner),
		when(c.whyNoBatches() != "", "Batching saves nothing here, because %s.", c.whyNoBatches()),
		unsureLoss(o), c.answersCaveat(c.winner), c.limitCaveat(o), c.edgeCaveat(), c.cheaperCaveat(c.winner),
		wrapperCaveat(base, c.winner),
	)
}

// confirmed says what the fresh rounds showed. A saving can hold while their verdict stays in doubt.
func (c *Comparison) confirmed() string {
	if c.Confirmation == nil {
		return ""
	}
	const more = "More rounds, on fresh seeds, confirmed "
	o := &c.Confirmation.Outcome
	if o.Verdict != Inconclusive {
		return more + "this."
	}
	held := "that it can be used"
	switch {
	case !c.Variants[0].Meets:
		held = "that it meets the requirements"
	case o.Cost().Verdict == Better:
		held = "the lower cost"
	case o.Cost().Verdict == Equivalent:
		held = "that it costs the same"
	}
	topics, _ := c.unsettled(o)
	return fmt.Sprintf("%s%s. They did not settle %s.", more, held, present.List(topics))
}

func (c *Comparison) keepFinding() present.Finding {
	base, rivals := c.Variants[0], c.Variants[1:]
	same := c.where(func(v *Variant) bool {
		return v.Verdict == Equivalent && v.Cost().Verdict == Equivalent && v.Meets
	})
	better, harmful := c.judgedAs(Better), c.judgedAs(Worse, Changed)
	why := present.Claim("Keep %s.", base.flags())
	switch {
	case c.whyNoBatches() != "":
		why = why.Then("Batching saves nothing here, because "+c.whyNoBatches()+".", "A window only adds wait.")
	case len(same) == len(rivals):
		return why.Then(fmt.Sprintf("Nothing differs: every variant is equivalent to it in %s.", c.judged()),
			"They cost the same too.")
	case len(better) > 0 && better[0].mayMeet():
		why = why.Then(better[0].flags() + " looks better, but it goes beyond what the profile measured.")
	case len(better) > 0 && !better[0].Meets:
		why = why.Then(better[0].flags() + " is better, but it misses a requirement.")
	case len(better) > 0:
		why = why.Then(better[0].flags() + " is better than it, but worse than another.")
	case len(harmful) > 0:
		harm, more := c.harm(harmful[0])
		why = why.Then(harmful[0].flags(), harm, more)
	case c.adviceIsInDoubt():
		why = present.Claim("Keep %s for now.", base.flags()).
			Then("No other variant is surely better or worse.").But(c.doubt()...)
	default:
		why = why.Then("No other variant is better in " + c.judged() + ".")
	}
	return why.But(lossCaveat(base), tickCaveat(base), c.cheaperCaveat(base))
}

func (c *Comparison) storedFinding() present.Finding {
	harmful := c.judgedAs(Worse, Changed)
	if len(harmful) > 0 {
		v := harmful[0]
		harm, more := c.harm(v)
		if v.Verdict == Changed {
			return present.Claim("Against %s, %s %s", v.Baseline, v.Name, harm).Then(more)
		}
		return present.Claim("%s is worse than %s.", v.Name, v.Baseline).Then("It", harm, more)
	}
	if c.adviceIsInDoubt() {
		v := c.judgedAs(Inconclusive)[0]
		return present.Because("Inconclusive", "%s is not surely better or worse than %s.", v.Name, v.Baseline).
			Then(unsureOverall(v.Overall)).But(c.doubt()...)
	}
	better := c.judgedAs(Better)
	if len(better) > 0 {
		v := better[0]
		gains, losses := c.moves(&v.Outcome)
		return present.Claim("%s is better than %s.", v.Name, v.Baseline).
			Then(inPairs("It has", gains), inPairs("In return it has", losses)).
			But(unsureLoss(&v.Outcome), c.answersCaveat(v))
	}
	if len(c.Variants) == 2 {
		v := c.Variants[1]
		return present.Claim("%s is equivalent to %s in %s.", v.Name, v.Baseline, c.judged()).But(c.answersCaveat(v))
	}
	return present.Claim("Every variant is equivalent to its baseline in %s.", c.judged())
}

// judged lists what a verdict covers.
func (c *Comparison) judged() string {
	all := []string{"success"}
	if len(c.rules.questions) > 0 || c.any(func(v *Variant) bool { return v.Drift != nil }) {
		all = append(all, "answers")
	}
	return present.List(append(all, slice.Map(c.By, wording.Heading)...))
}
