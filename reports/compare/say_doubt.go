package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// adviceIsInDoubt reports whether the inconclusive verdicts are the finding, and not just a note under it.
func (c *Comparison) adviceIsInDoubt() bool {
	if len(c.judgedAs(Inconclusive)) == 0 || len(c.judgedAs(Worse, Changed)) > 0 {
		return false
	}
	return c.evidence.Stored || c.winner == c.Variants[0] && len(c.judgedAs(Better)) == 0 && c.whyNoBatches() == ""
}

// doubt says what the inconclusive verdicts leave open, and what would settle it.
func (c *Comparison) doubt() []string {
	open := c.judgedAs(Inconclusive)
	outcomes := slice.Map(open, func(v *Variant) *Outcome { return &v.Outcome })
	most := slices.MaxFunc(open, func(a, b *Variant) int { return a.CasesToSettle - b.CasesToSettle })
	topics, load := c.unsettled(outcomes...)
	return []string{
		fmt.Sprintf("For %s, the evidence does not settle %s.", names(open), present.List(topics)), c.seen(most),
		settleAnswers(most), when(load, "%s", c.settleLoad(outcomes)),
	}
}

// unsettled lists what is judged and that some outcome leaves in doubt, and reports whether a load figure is among it.
func (c *Comparison) unsettled(open ...*Outcome) (topics []string, load bool) {
	if slices.ContainsFunc(open, func(o *Outcome) bool { return o.answers == Inconclusive }) {
		topics = append(topics, "answers")
	}
	for _, m := range append([]gate.Metric{success}, c.rules.by...) {
		if slices.ContainsFunc(open, func(o *Outcome) bool { return o.Change(m.Name).Verdict == Inconclusive }) {
			topics, load = append(topics, wording.Heading(m.Name)), load || !m.OnQuality()
		}
	}
	return topics, load
}

// seen says what did happen to the answers and the success that a verdict leaves in doubt.
func (c *Comparison) seen(v *Variant) string {
	var flips present.Phrases
	cases := v.labelledCases()
	for _, question := range c.rules.questions {
		a := v.Answers[question]
		flips.AddIf(len(a.Fixed)+len(a.Broken) > 0,
			"%d broken and %d fixed on %s", len(a.Broken), len(a.Fixed), question)
	}
	s := v.Change(success.Name)
	flawless := s.Verdict == Inconclusive && s.Value == 1 && s.from == 1
	return present.Join(
		when(v.answers == Inconclusive && cases > 0, "Of %s, %s has %s.",
			present.Counted(cases, "labelled case"), v.Name, cmp.Or(firstFew(flips, 3), "none broken or fixed")),
		when(flawless, "No iteration failed, but %s cannot rule out a rare failure.",
			present.FormatCount(v.Summary.Iterations.Total)),
		unsureLoss(&v.Outcome))
}

// labelledCases is the most that any question has.
func (v *Variant) labelledCases() (most int) {
	for _, a := range v.Answers {
		most = max(most, a.Cases)
	}
	return most
}

func settleAnswers(v *Variant) string {
	cases := v.labelledCases()
	if v.unlabelled != nil {
		cases = max(cases, v.unlabelled.cases)
	}
	switch {
	case v.unlabelled.lacksNoise():
		return fmt.Sprintf("Answers without labels moved, and too few were asked twice to judge that. "+
			"To settle it, label the cases, or run both sides with %s at twice their number.", setting.Iterations)
	case v.answers != Inconclusive && v.CasesToSettle == 0:
		return ""
	case v.CasesToSettle >= maxCases:
		return "The answers are too near the margin for any likely number of cases to settle."
	case v.CasesToSettle > cases:
		return fmt.Sprintf("About %s would settle the answers: %s more than now.",
			present.Counted(v.CasesToSettle, "case"), present.FormatCount(v.CasesToSettle-cases))
	}
	return "To settle the answers, give both sides more cases with the same labels and question ids."
}

func (c *Comparison) settleLoad(open []*Outcome) string {
	rounds := slices.Max(slice.Map(open, func(o *Outcome) int { return o.RoundsToSettle }))
	switch {
	case slices.ContainsFunc(open, func(o *Outcome) bool { return o.bySurvey }):
		return fmt.Sprintf("The profile is fitted to %s, too few to tell. Try a longer survey, or run this live.",
			present.Counted(c.Variants[0].Summary.Evidence.Attempts, "attempt"))
	case c.Rounds < 2 && c.evidence.Stored:
		return fmt.Sprintf("On load figures, single runs cannot support a verdict this fine: "+
			"store rounds with \"probe compare %s FLAG=VALUE\".", setting.Vary)
	case c.Rounds < 2:
		return fmt.Sprintf("The load figures take more rounds: try %s 10.", setting.Rounds)
	case rounds >= MaxRounds || rounds <= c.Rounds:
		return "It would take far more rounds, or longer ones, to settle the load figures."
	}
	return fmt.Sprintf("About %d rounds would settle the load figures.", rounds)
}
