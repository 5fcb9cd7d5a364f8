package replay

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports"
)

const shownChanges = 20

// WriteText writes the result for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var warnings strings.Builder
	for _, warning := range r.Warnings {
		warnings.WriteString(reports.Wrap("Warning: ", reports.Plain(warning)))
	}
	finding := fmt.Sprintf("%s: %s of %s outcomes change.", r.Node, reports.FormatCount(r.Changed), reports.FormatCount(r.N))
	blocks := []string{warnings.String(), reports.Wrap("", reports.Plain(finding)), reports.FactsText(r.facts()), r.outcomesTable().Text(), r.changesTable().Text()}
	if c := r.Calibration; c != nil {
		blocks = append(blocks, reports.FactsText(c.facts()),
			binsTable(c.Reliability, "probability", "happened").Text(), binsTable(c.AccuracyByConfidence, "confidence", "right").Text())
	}
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n"))
	return err
}

func (r *Result) facts() (facts []reports.Fact) {
	for _, c := range r.Clauses {
		text := fmt.Sprintf("enter %v, exit %v", c.Enter, c.Exit)
		if c.Thresholds != c.Scenario {
			text += fmt.Sprintf(" (the scenario has %v and %v)", c.Scenario.Enter, c.Scenario.Exit)
		}
		facts = append(facts, reports.Fact{Label: reports.Plain(c.Outcome), Text: text})
	}
	flaps := fmt.Sprintf("%s recorded, %s replayed", reports.FormatCount(r.Recorded.Flaps), reports.FormatCount(r.Flaps))
	return append(facts, reports.Fact{Label: "flaps", Text: flaps})
}

func (r *Result) outcomesTable() reports.Table {
	t := reports.Table{Columns: []reports.Column{{Name: "outcome"}, {Name: "recorded", Numeric: true}, {Name: "replayed", Numeric: true}}}
	all := maps.Clone(r.Outcomes)
	maps.Copy(all, r.Recorded.Outcomes)
	for _, outcome := range slices.Sorted(maps.Keys(all)) {
		t.Rows = append(t.Rows, []string{reports.Plain(outcome), reports.FormatCount(r.Recorded.Outcomes[outcome]), reports.FormatCount(r.Outcomes[outcome])})
	}
	return t
}

func (r *Result) changesTable() reports.Table {
	t := reports.Table{Columns: []reports.Column{{Name: "line", Numeric: true}, {Name: "time"}, {Name: "key"}, {Name: "recorded"}, {Name: "replayed"}, {Name: "via"}}}
	for _, c := range r.Changes[:min(len(r.Changes), shownChanges)] {
		t.Rows = append(t.Rows, []string{strconv.Itoa(c.Line), reports.Plain(c.Time), reports.Plain(c.Key), reports.Plain(c.Recorded), reports.Plain(c.Outcome), string(c.Via)})
	}
	if more := int64(len(r.Changes) - shownChanges); more > 0 {
		t.Note = fmt.Sprintf("%s has %s more.", setting.Name("json"), reports.FormatCount(more))
	}
	return t
}

func (c *Calibration) facts() []reports.Fact {
	event := c.Question
	if c.Option != "" {
		event += " is " + c.Option
	}
	verdict := string(c.Verdict)
	if c.CasesNeeded > 0 {
		verdict += " cases to judge; that takes about " + reports.FormatCount(c.CasesNeeded)
	}
	sample := fmt.Sprintf("%s, on %s labelled, of %s; true in %s",
		reports.Plain(event), reports.FormatCount(c.N), reports.Counted(c.Cases, "distinct state"), reports.Share.Format(c.BaseRate))
	return []reports.Fact{
		{Label: "calibration", Text: sample},
		{Label: "verdict", Text: verdict},
		{Label: "Brier", Text: fmt.Sprintf("%.4f; always stating the base rate would give %.4f", c.Brier, c.BaseBrier)},
		{Label: "ECE", Text: fmt.Sprintf("%.4f; a calibrated model would show about %.4f on this sample", c.ECE, c.ECEFloor)},
	}
}

func binsTable(bins []Bin, by, hit string) reports.Table {
	t := reports.Table{Columns: []reports.Column{{Name: by}, {Name: "n", Numeric: true}, {Name: "stated", Numeric: true}, {Name: hit, Numeric: true}}}
	for _, b := range bins {
		t.Rows = append(t.Rows, []string{fmt.Sprintf("%.1f to %.1f", b.Low, b.High), reports.FormatCount(b.N), reports.Share.Format(b.Stated), reports.Share.Format(b.Observed)})
	}
	return t
}
