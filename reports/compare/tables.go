package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// Brief is the comparison in words and tables. A narrow one, for a terminal, puts intervals on rows of their own.
func (c *Comparison) Brief(narrow bool) present.Brief {
	title := wording.Title(c.Variants[0].Summary)
	if c.evidence.Stored {
		title = "Stored results of " + c.Variants[0].Summary.Scenario
	} else if len(c.Variants[0].Settings) > 0 {
		title = "Varying " + c.Varied() + ": " + title
	}
	b := present.Brief{
		Title: present.Plain(title), Warnings: c.Warnings, Setup: c.setup(), Notes: c.Notes,
		Finding: c.Finding, Headline: c.headline,
		Tables: present.Filled(c.valuesTable(), c.changesTable(narrow),
			c.accuracyTable(), c.casesTable(), c.driftTable(), c.gatesTable()),
	}
	if narrow {
		c.narrow(&b)
	}
	return b
}

var abbreviations = strings.NewReplacer(
	"requests/iteration", "req/iter", "requests/", "req/", "1,000 iterations", "1k iter")

// narrow shortens headings, and numbers the variants if their labels would be clipped, perhaps to the same text.
func (c *Comparison) narrow(b *present.Brief) {
	const room = 16
	numbers := map[string]string{}
	if slices.ContainsFunc(c.Variants, func(v *Variant) bool { return len(v.Label()) > room }) {
		for i, v := range c.Variants {
			number := fmt.Sprintf("#%d", i+1)
			numbers[v.Label()], numbers[v.Label()+again] = number, number+again
			b.Setup = append(b.Setup, present.Fact{Label: number, Text: present.Plain(v.Name)})
		}
	}
	for _, t := range b.Tables {
		for i := range t.Columns {
			t.Columns[i].Name = abbreviations.Replace(t.Columns[i].Name)
		}
		for _, row := range t.Rows {
			row[0] = cmp.Or(numbers[row[0]], row[0])
		}
	}
}

// again marks the row of a confirmation.
const again = " again"

// A row is an outcome, with the labels of its variant and its baseline.
type row struct {
	label, baseLabel string
	*Outcome
}

// rows are the variants and then the confirmation, so that the tables hold every figure that the advice quotes.
func (c *Comparison) rows() (all []row) {
	for _, v := range c.Variants {
		all = append(all, row{v.Label(), v.base.Label(), &v.Outcome})
	}
	if c.Confirmation != nil {
		all = append(all, row{c.winner.Label() + again, c.Variants[0].Label() + again, &c.Confirmation.Outcome})
	}
	return all
}

func (c *Comparison) setup() []present.Fact {
	first := *c.Variants[0].Summary
	first.Seed = c.Seed
	rounds := fmt.Sprintf("%d of each variant, paired", c.Rounds)
	if c.Rounds == 1 {
		rounds = "1 of each"
	}
	facts := wording.Setup(&first)
	for _, v := range c.Variants[1:] {
		profile := v.Summary.Run.Target.ProfileLabel()
		if c.evidence.Stored && profile != "" && profile != first.Run.Target.ProfileLabel() {
			facts[0].Text += present.Plain("; " + v.Name + " has profile " + profile)
		}
	}
	if len(c.Variants) > 1 {
		facts = slices.Insert(facts, 0, present.Fact{Label: "baseline", Text: present.Plain(c.Variants[0].Baseline)})
	}
	if c.evidence.Stored {
		for _, other := range wording.Setup(c.Variants[1].Summary) {
			if !slices.Contains(wording.Setup(c.Variants[0].Summary), other) {
				facts = append(facts, present.Fact{Label: "other " + other.Label, Text: other.Text})
			}
		}
	}
	return append(facts, present.Fact{Label: "rounds", Text: rounds + "; judged by " + c.judged()})
}

func (c *Comparison) metricColumns(first string) []present.Column {
	columns := []present.Column{{Name: first}}
	for _, m := range c.Shown {
		columns = append(columns, present.Column{Name: Heading(m.Name), Numeric: true})
	}
	return columns
}

func (c *Comparison) valuesTable() present.Table {
	t := present.Table{Topic: present.VerdictsTopic, Title: "Variants", Columns: c.metricColumns(c.Varied())}
	t.Columns = slices.Insert(t.Columns, 1, present.Column{Name: "verdict"})
	add := func(label string, verdict Judgement, o *Outcome, pick func(Change) figure.Figure) {
		row := []string{label, string(verdict)}
		for _, change := range o.Changes {
			row = append(row, change.Unit.Format(pick(change)))
		}
		t.Rows = append(t.Rows, row)
	}
	for i, row := range c.rows() {
		if i == len(c.Variants) {
			add(row.baseLabel, Baseline, row.Outcome, func(c Change) figure.Figure { return c.from })
		}
		add(row.label, row.Verdict, row.Outcome, func(c Change) figure.Figure { return c.Value })
	}
	return t
}

func (c *Comparison) changesTable(narrow bool) present.Table {
	t := present.Table{
		Topic: present.VerdictsTopic, Title: "Change from the baseline", Columns: c.metricColumns("change"),
		Note: "In brackets, the 95% interval where rounds differ.",
	}
	if c.Rounds == 1 {
		t.Note = "In brackets, the range over the tenths of the runs; for success, the 95% interval."
		if slices.ContainsFunc(c.rules.by, gate.Metric.OnThreshold) {
			t.Note = strings.Replace(t.Note, "success", "success and thresholds", 1)
		}
	}
	add := func(label string, o *Outcome) {
		row, under := []string{label}, []string{""}
		for _, change := range o.Changes {
			value, interval := change.format()
			if !narrow {
				value = strings.TrimSpace(value + " " + interval)
			}
			row, under = append(row, value), append(under, interval)
		}
		t.Add(row...)
		if narrow && strings.Join(under, "") != "" {
			t.Add(under...)
		}
	}
	for _, row := range c.rows() {
		if row.Verdict != Baseline {
			add(row.label, row.Outcome)
		}
	}
	t.Note += when(c.Confirmation != nil, " \"Again\" is on fresh seeds.")
	return t
}

func (c *Comparison) gatesTable() present.Table {
	t := present.NewTable(present.GatesTopic, "Requirements", "requirements", "gate", "result", "measured")
	for _, v := range c.Variants {
		for _, g := range v.Summary.Gates {
			measured := g.Unit.FormatEstimate(g.Estimate)
			if g.Note != "" {
				measured += "; " + g.Note
			}
			t.Add(v.Label(), g.Gate, wording.GateResult(g), measured)
		}
	}
	return t
}
