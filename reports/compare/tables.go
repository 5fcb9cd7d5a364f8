package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/reports"
)

// The topics of a comparison's tables and plots.
const (
	VerdictsTopic reports.Topic = "verdicts"
	MetricsTopic  reports.Topic = "metrics"
)

// Brief is the comparison in words and tables. A narrow one, for a terminal, puts intervals on rows of their own.
func (c *Comparison) Brief(narrow bool) reports.Brief {
	title := c.Variants[0].Summary.Title()
	if c.evidence.Stored {
		title = "Stored results of " + c.Variants[0].Summary.Scenario
	} else if len(c.Variants[0].Settings) > 0 {
		title = "Varying " + c.Varied() + ": " + title
	}
	tables := []reports.Table{c.valuesTable(), c.changesTable(narrow), c.gatesTable()}
	if !narrow || !c.sameAnswers() {
		tables = append(tables, c.driftTable())
	}
	b := reports.Brief{
		Title: reports.Plain(title), Warnings: c.Warnings, Setup: c.setup(), Notes: c.Notes, Finding: c.Finding,
		Tables: slices.DeleteFunc(tables, func(t reports.Table) bool { return len(t.Rows) == 0 }),
	}
	if narrow {
		c.narrow(&b)
	}
	return b
}

var abbreviations = strings.NewReplacer("requests/iteration", "req/iter", "requests/", "req/", "1,000 iterations", "1k iter")

// narrow shortens headings, and numbers the variants if their labels would be clipped, perhaps to the same text.
func (c *Comparison) narrow(b *reports.Brief) {
	const room = 16
	numbers := map[string]string{}
	if slices.ContainsFunc(c.Variants, func(v *Variant) bool { return len(v.Label()) > room }) {
		for i, v := range c.Variants {
			number := fmt.Sprintf("#%d", i+1)
			numbers[v.Label()], numbers[v.Label()+again] = number, number+again
			b.Setup = append(b.Setup, reports.Fact{Label: number, Text: reports.Plain(v.Name)})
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

func (c *Comparison) setup() []reports.Fact {
	first := *c.Variants[0].Summary
	first.Seed = c.Seed
	rounds := fmt.Sprintf("%d of each variant, paired", c.Rounds)
	if c.singleRuns() {
		rounds = "1 of each"
	}
	facts := first.Setup()
	for _, v := range c.Variants[1:] {
		profile := v.Summary.Run.Target.ProfileLabel()
		if c.evidence.Stored && profile != "" && profile != first.Run.Target.ProfileLabel() {
			facts[0].Text += reports.Plain("; " + v.Name + " has profile " + profile)
		}
	}
	if len(c.Variants) > 1 {
		facts = slices.Insert(facts, 0, reports.Fact{Label: "baseline", Text: reports.Plain(c.Variants[0].Baseline)})
	}
	return append(facts, reports.Fact{Label: "rounds", Text: rounds + "; judged by " + reports.Plain(list(c.By))})
}

func (c *Comparison) metricColumns(first string) []reports.Column {
	columns := []reports.Column{{Name: first}}
	for _, m := range c.Shown {
		columns = append(columns, reports.Column{Name: Heading(m.Name), Numeric: true})
	}
	return columns
}

func (c *Comparison) valuesTable() reports.Table {
	t := reports.Table{Topic: VerdictsTopic, Title: "Variants", Columns: c.metricColumns(c.Varied())}
	t.Columns = slices.Insert(t.Columns, 1, reports.Column{Name: "verdict"})
	for _, v := range c.Variants {
		row := []string{v.Label(), string(v.Verdict)}
		for _, change := range v.Changes {
			row = append(row, change.Unit.Format(change.Value))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (c *Comparison) changesTable(narrow bool) reports.Table {
	t := reports.Table{
		Topic: VerdictsTopic, Title: "Change from the baseline", Columns: c.metricColumns("change"),
		Note: "In brackets, the 95% interval where rounds differ.",
	}
	if c.singleRuns() {
		t.Note = "In brackets, the least and the greatest change over the tenths of the runs."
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
		if t.Rows = append(t.Rows, row); narrow && strings.Join(under, "") != "" {
			t.Rows = append(t.Rows, under)
		}
	}
	for _, v := range c.Variants {
		if v.base != v {
			add(v.Label(), &v.Outcome)
		}
	}
	if c.Confirmation != nil {
		add(c.winner.Label()+again, &c.Confirmation.Outcome)
		t.Note += " \"Again\" is on fresh seeds."
	}
	return t
}

func (c *Comparison) driftTable() reports.Table {
	t := reports.Table{
		Topic: reports.QualityTopic, Title: "Answers against the baseline's",
		Columns: []reports.Column{
			{Name: "answers"}, {Name: "pairs", Numeric: true}, {Name: "drift", Numeric: true}, {Name: "asked twice", Numeric: true},
			{Name: "flipped", Numeric: true}, {Name: "asked twice", Numeric: true}, {Name: "verdict"},
		},
		Note: "Drift is the mean probability that moved, for the same case and question.",
	}
	probability := func(f reports.Figure) string {
		if !f.Known() {
			return "n/a"
		}
		return strconv.FormatFloat(float64(f), 'f', 4, 64)
	}
	for _, v := range c.Variants {
		if d := v.Drift; d != nil {
			t.Rows = append(t.Rows, []string{
				v.Label(), reports.FormatCount(int64(d.Pairs)), probability(d.Moved), probability(d.Noise),
				reports.FormatCount(int64(d.Flipped)), reports.Count.Format(d.NoiseFlipped), string(d.Verdict),
			})
		}
	}
	return t
}

func (c *Comparison) gatesTable() reports.Table {
	t := reports.Table{
		Topic: reports.GatesTopic, Title: "Requirements",
		Columns: []reports.Column{{Name: "requirements"}, {Name: "gate"}, {Name: "result"}, {Name: "measured"}},
	}
	for _, v := range c.Variants {
		for _, g := range v.Summary.Gates {
			result, measured := "FAIL", g.Unit.FormatEstimate(g.Estimate)
			if g.Passed {
				result = "pass"
			}
			if g.Note != "" {
				measured += "; " + g.Note
			}
			t.Rows = append(t.Rows, []string{v.Label(), g.Gate, result, measured})
		}
	}
	return t
}
