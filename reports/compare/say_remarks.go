package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/gate"
)

func (c *Comparison) warnings() []string {
	warnings := append([]string{c.Warning()}, c.evidence.Warnings...)
	var stop record.Stop
	for _, arm := range c.evidence.Arms {
		stop = cmp.Or(stop, arm.Rounds.Stop, arm.Repeat.Stop, arm.Fresh.Stop)
	}
	warnings = append(warnings, when(stop != "", "The comparison stopped early (%s). "+
		"Load figures leave out a round that was cut short, unless a variant has no other.", stop))
	remade := c.where((*Variant).metAnotherMock)
	if c.evidence.Stored && len(remade) > 0 {
		warnings = append(warnings, fmt.Sprintf("The mock's profile has the same name in %s and %s, but is not the "+
			"same, which may explain any difference. If another release of probe made the baseline, run it again.",
			remade[0].Baseline, remade[0].Name))
	}
	drifted := c.where(func(v *Variant) bool { return v.Drift.isChanged() && v.DecidedBy != onAnswers })
	noise := "the noise of asking twice"
	if slices.ContainsFunc(drifted, func(v *Variant) bool { return v.Drift.lacksNoise() }) {
		noise = fmt.Sprint("a drift of ", mostNoise, ", the most that is put down to chance")
	}
	warnings = append(warnings, when(len(drifted) > 0,
		"Answers differ from the baseline's by more than %s, with %s.", noise, names(drifted)))
	// One variant's warnings stand for those of the rest, which are mostly alike.
	warned := c.where(func(v *Variant) bool { return v.Summary.Complete && len(v.Summary.Warnings) > 0 })
	if len(warned) > 0 {
		for _, warning := range warned[0].Summary.Warnings {
			warnings = append(warnings, when(warning != c.Warning(), "%s: %s", warned[0].Name, warning))
		}
		warnings = append(warnings, when(len(warned) > 1, "summary.json has warnings on %s too.", names(warned[1:])))
	}
	return said(warnings...)
}

// metAnotherMock reports whether the profile differs from the baseline's in a way that its name does not show.
func (v *Variant) metAnotherMock() bool {
	a, b := v.base.Summary.Run.Target, v.Summary.Run.Target
	return a.ProfileLabel() == b.ProfileLabel() && !bytes.Equal(a.ProfileSpec, b.ProfileSpec)
}

func (c *Comparison) notes() []string {
	var doubt string
	if len(c.judgedAs(Inconclusive)) > 0 && c.Complete && !c.Unfounded && !c.adviceIsInDoubt() {
		doubt = present.Join(c.doubt()...)
	}
	infinite := c.where(func(v *Variant) bool {
		return c.hasMark(&v.Outcome) || v == c.winner && c.Confirmation != nil && c.hasMark(&c.Confirmation.Outcome)
	})
	mocks := len(c.where(func(v *Variant) bool { return v.Summary.Profile != "" }))
	return said(
		doubt,
		when(len(infinite) > 0, "Failed work ranks as infinitely slow. "+
			"That made a percentile infinite in some rounds of %s or of the baseline. "+
			"A change marked * is judged on the other rounds.", names(infinite)),
		when(c.evidence.OnePass,
			"Only the questions or the model vary, so each case was asked once. Asking again is no new evidence."),
		when(c.sameAnswers(), "Every variant gave the baseline's answers, paired by case and question."),
		when(mocks > 0 && (c.sameAnswers() || len(c.rules.questions) > 0),
			"The mock makes its answers up: they say nothing of Jev's."),
		when(c.evidence.Stored && mocks < len(c.Variants),
			"These results were not interleaved, so a change in the target between them counts as a difference too."),
	)
}

// hasMark reports whether the table of changes marks one of an outcome's with a star.
func (c *Comparison) hasMark(o *Outcome) bool {
	return slices.ContainsFunc(c.Shown, func(m gate.Metric) bool {
		change := o.Change(m.Name)
		return change.FiniteOnly && change.Change.Value.Known()
	})
}

// sameAnswers reports whether every variant's answers pair up with the baseline's, and none moved.
func (c *Comparison) sameAnswers() bool {
	differs := func(v *Variant) bool { return v.base != v && (v.Drift == nil || !v.Drift.identical) }
	return len(c.Variants) > 1 && !c.any(differs)
}

// said keeps the remarks that are not empty, as plain text.
func said(remarks ...string) []string {
	return slices.DeleteFunc(slice.Map(remarks, present.Plain), func(remark string) bool { return remark == "" })
}
