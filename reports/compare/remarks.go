package compare

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/reports"
)

func (c *Comparison) warnings() []string {
	warnings := append([]string{}, c.evidence.Warnings...)
	for _, arm := range c.evidence.Arms {
		for _, s := range []*Series{&arm.Rounds, &arm.Fresh} {
			if s.stop != "" && len(warnings) == len(c.evidence.Warnings) {
				warnings = append(warnings, fmt.Sprintf("The comparison stopped early (%s). A round that was cut short counts only for a variant that has no other.", s.stop))
			}
		}
	}
	if c.singleRuns() {
		warnings = append(warnings, "These are single runs, whose calls share their luck. They support a verdict only when every tenth of the two "+
			"differs by over 10%, or every tenth of two simulations agrees. For finer verdicts store rounds, with \"probe compare --vary FLAG=VALUE --out DIR\".")
	}
	if names := c.names((*Variant).drifted); names != "" {
		warnings = append(warnings, "Answers differ from the baseline's by more than the noise of asking twice, with "+names+".")
	}
	// One variant's warnings stand for those of the rest, which are mostly alike.
	warns := func(v *Variant) bool { return v.Summary.Complete && len(v.Summary.Warnings) > 0 }
	if i := slices.IndexFunc(c.Variants, warns); i >= 0 {
		first := c.Variants[i]
		for _, warning := range first.Summary.Warnings {
			warnings = append(warnings, first.Name+": "+warning)
		}
		if others := c.names(func(v *Variant) bool { return v != first && warns(v) }); others != "" {
			warnings = append(warnings, "summary.json has warnings on "+others+" too.")
		}
	}
	return plain(warnings)
}

func (c *Comparison) notes() []string {
	notes := []string{}
	if names := c.names(func(v *Variant) bool {
		changes := v.Changes
		if v == c.winner && c.Confirmation != nil {
			changes = slices.Concat(changes, c.Confirmation.Changes)
		}
		return slices.ContainsFunc(changes, func(change Change) bool { return change.FiniteOnly })
	}); names != "" {
		notes = append(notes, "Failed work ranks as infinitely slow, which made a percentile infinite in some rounds of "+names+
			" or of the baseline. Success then decides if it differs; a change marked * covers the other rounds.")
	}
	if names := c.names(func(v *Variant) bool { return v.Verdict == Inconclusive }); names != "" && !c.singleRuns() {
		if c.Rounds < 2 {
			notes = append(notes, "A verdict takes at least two rounds.")
		} else {
			notes = append(notes, "Inconclusive"+c.settleClause()+": "+names+".")
		}
	}
	if c.sameAnswers() {
		note := "Every variant gave the baseline's answers, paired by case and question"
		if c.Variants[0].Summary.Profile != "" {
			note += "; but they are a mock's"
		}
		notes = append(notes, note+".")
	}
	if c.evidence.Stored && slices.ContainsFunc(c.Variants, func(v *Variant) bool { return v.Summary.Profile == "" }) {
		notes = append(notes, "These results were not interleaved, so a change in the target between them counts as a difference too.")
	}
	return plain(notes)
}

// sameAnswers reports whether every variant's answers pair up with the baseline's, and none moved.
func (c *Comparison) sameAnswers() bool {
	return len(c.Variants) > 1 && !slices.ContainsFunc(c.Variants, func(v *Variant) bool {
		return v.base != v && (v.Drift == nil || v.Drift.Moved > 0 || v.Drift.Flipped > 0)
	})
}

// names lists the first few variants of which something holds.
func (c *Comparison) names(holds func(*Variant) bool) string {
	const most = 5
	var names []string
	for _, v := range c.Variants {
		if holds(v) {
			names = append(names, v.Name)
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	return list(names)
}

func plain(sentences []string) []string {
	for i := range sentences {
		sentences[i] = reports.Plain(sentences[i])
	}
	return sentences
}
