package replay

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/threshold"
)

const shownChanges = 20

// WriteText writes the result for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	finding := fmt.Sprintf("%s: %s of %s outcomes change.", r.Node, present.FormatCount(r.Changed),
		present.FormatCount(r.N))
	blocks := []string{present.WrapAll("Warning: ", r.Warnings), present.Wrap("", present.Plain(finding)),
		present.FactsText(r.facts()), r.outcomesTable().Text(), r.changesTable().Text()}
	if r.Evidence != nil {
		report := threshold.Report{Questions: []threshold.Advice{r.Advice}, MaxError: r.MaxError}
		var advice present.Sentences
		report.Find(&advice)
		blocks = append(blocks, present.WrapAll("", advice))
		for _, t := range append(report.Tables(), confusion.Table(r.ByOption)) {
			blocks = append(blocks, t.Text())
		}
	}
	c := r.Calibration
	if c != nil {
		blocks = append(blocks, present.FactsText(c.facts()),
			binsTable(c.Reliability, "probability", "happened").Text(),
			binsTable(c.AccuracyByConfidence, "confidence", "right").Text())
	}
	return present.WriteBlocks(w, blocks)
}

func (r *Result) facts() (facts []present.Fact) {
	for _, c := range r.Clauses {
		text := fmt.Sprintf("enter %v, exit %v", c.Enter, c.Exit)
		if c.Thresholds != c.Scenario {
			text += fmt.Sprintf(" (the scenario has %v and %v)", c.Scenario.Enter, c.Scenario.Exit)
		}
		facts = append(facts, present.Fact{Label: present.Plain(c.Outcome), Text: text})
	}
	flaps := fmt.Sprintf("%s recorded, %s replayed", present.FormatCount(r.Recorded.Flaps), present.FormatCount(r.Flaps))
	return append(facts, present.Fact{Label: "flaps", Text: flaps})
}

func (r *Result) outcomesTable() present.Table {
	t := present.NewTable("", "", "outcome", ">recorded", ">replayed")
	all := maps.Clone(r.Outcomes)
	maps.Copy(all, r.Recorded.Outcomes)
	for _, outcome := range slices.Sorted(maps.Keys(all)) {
		t.Add(outcome, present.FormatCount(r.Recorded.Outcomes[outcome]), present.FormatCount(r.Outcomes[outcome]))
	}
	return t
}

func (r *Result) changesTable() present.Table {
	t := present.NewTable("", "", ">line", "time", "key", "recorded", "replayed", "via")
	for _, c := range r.Changes[:min(len(r.Changes), shownChanges)] {
		t.Add(strconv.Itoa(c.Line), c.Time, c.Key, c.Recorded, c.Outcome, string(c.Via))
	}
	more := int64(len(r.Changes) - shownChanges)
	if more > 0 {
		t.Note = fmt.Sprintf("%s has %s more.", setting.Name("json"), present.FormatCount(more))
	}
	return t
}

func (c *Calibration) facts() []present.Fact {
	event := c.Question
	if c.Option != "" {
		event += " is " + c.Option
	}
	verdict := string(c.Verdict)
	if c.CasesNeeded > 0 {
		verdict += " cases to judge; that takes about " + present.FormatCount(c.CasesNeeded)
	}
	sample := fmt.Sprintf("%s, on %s labelled, of %s; true in %s",
		present.Plain(event), present.FormatCount(c.N), present.Counted(c.Cases, "distinct state"),
		present.Share.Format(c.BaseRate))
	return []present.Fact{
		{Label: "calibration", Text: sample},
		{Label: "verdict", Text: verdict},
		{Label: "Brier", Text: fmt.Sprintf("%.4f; always stating the base rate would give %.4f", c.Brier, c.BaseBrier)},
		{Label: "ECE", Text: fmt.Sprintf("%.4f; a calibrated model would show about %.4f on this sample", c.ECE, c.ECEFloor)},
	}
}

func binsTable(bins []Bin, by, hit string) present.Table {
	t := present.NewTable("", "", by, ">n", ">stated", ">"+hit)
	for _, b := range bins {
		t.Add(fmt.Sprintf("%.1f to %.1f", b.Low, b.High), present.FormatCount(b.N), present.Share.Format(b.Stated),
			present.Share.Format(b.Observed))
	}
	return t
}
