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
		Finding: c.advice.Lead(), Headline: c.advice.Headline(), Caveats: c.advice.Caveats(),
		Questions: c.wordings(), Cases: c.flippedCases(),
		Tables: present.Filled(c.valuesTable(), c.changesTable(narrow),
			c.accuracyTable(), c.casesTable(), c.driftTable(), c.gatesTable()),
	}
	if narrow {
		c.narrow(&b)
	}
	return b
}

var abbreviations = strings.NewReplacer(
	"requests/iteration", "req/iter", "requests/", "req/", "1,000 iterations", "1k iter", "1,000 calls", "1k calls")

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

const pointsNote = "pt: percentage points."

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

// metricTable has a column for each metric, after the others.
func metricTable(title string, metrics []gate.Metric, columns ...string) present.Table {
	for _, m := range metrics {
		columns = append(columns, ">"+wording.Heading(m.Name))
	}
	return present.NewTable(present.VerdictsTopic, title, columns...)
}

func (c *Comparison) valuesTable() present.Table {
	metrics := c.judgedFirst()
	t := metricTable("Variants", metrics, c.Varied(), "verdict", "meets")
	missed := c.any(func(v *Variant) bool { return !v.Meets })
	add := func(label string, verdict Judgement, o *Outcome, pick func(Change) figure.Figure) {
		row := []string{label, string(verdict), ""}
		if missed && len(t.Rows) != len(c.Variants) { // the baseline's fresh rounds are not checked
			row[2] = cmp.Or(when(o.Meets, "yes"), when(o.mayMeet(), "cannot tell"), "NO")
		}
		for _, m := range metrics {
			row = append(row, m.Unit.Format(pick(o.Change(m.Name))))
		}
		t.Rows = append(t.Rows, row)
	}
	for i, row := range c.rows() {
		if i == len(c.Variants) {
			add(row.baseLabel, Baseline, row.Outcome, func(c Change) figure.Figure { return c.from })
		}
		add(row.label, row.Verdict, row.Outcome, func(c Change) figure.Figure { return c.Value })
	}
	for i, v := range c.Variants {
		t.Links[i] = v.Dir
		switch {
		case c.Recommended != &v.Name:
		case i == 0:
			t.Choose(i, 1, "keep")
		default:
			t.Choose(i, 1, "use")
		}
	}
	t.Note = present.Join(when(missed, "meets: every requirement."), c.glossary(t))
	return t.WithoutBlanks().WithoutConstants(2)
}

// glossary explains the terms in the table of variants.
func (c *Comparison) glossary(t present.Table) (text string) {
	for _, m := range c.Shown {
		text = present.Join(text, when(meanings[m.Name] != "", "%s: %s.", wording.Heading(m.Name), meanings[m.Name]))
	}
	infinite := slices.ContainsFunc(t.Rows, func(row []string) bool { return slices.Contains(row[1:], "∞") })
	byCost := t.Chosen > 1 && c.winner.Verdict != Better && c.Variants[0].Meets
	return present.Join(text,
		when(infinite, "∞: too many failed, which ranks as infinitely slow."),
		when(c.Confirmation != nil, "again: more rounds on fresh seeds, to confirm the advice."),
		when(byCost, "Where no verdict sets variants apart, the cost and then the wait decide."))
}

func (c *Comparison) changesTable(narrow bool) present.Table {
	t := metricTable("Change from the baseline", c.Shown, "variant")
	if len(c.Shown) == 0 {
		return t
	}
	t.Note = "In brackets, the 95% interval where rounds differ."
	if c.Rounds == 1 {
		t.Note = "In brackets, the range over the tenths of the runs; for success, the 95% interval."
		if slices.ContainsFunc(c.rules.by, gate.Metric.OnThreshold) {
			t.Note = strings.Replace(t.Note, "success", "success and thresholds", 1)
		}
	}
	for _, row := range c.rows() {
		if row.Verdict == Baseline {
			continue
		}
		cells, under := []string{row.label}, []string{""}
		for _, m := range c.Shown {
			value, interval := row.Change(m.Name).format()
			if !narrow {
				value = present.Join(value, interval)
			}
			cells, under = append(cells, value), append(under, interval)
		}
		t.Add(cells...)
		if narrow && strings.Join(under, "") != "" {
			t.Add(under...)
		}
	}
	shares := slices.ContainsFunc(c.Shown, func(m gate.Metric) bool { return m.Unit == present.Share })
	t.Note += when(shares, " "+pointsNote)
	return t
}

func (c *Comparison) gatesTable() present.Table {
	t := present.NewTable(present.GatesTopic, "Requirements", "variant", "requirement", "result", "measured")
	for _, v := range c.Variants {
		for _, g := range v.Summary.Gates {
			measured := g.Unit.FormatEstimate(g.Estimate) + when(g.Note != "", "; %s", g.Note)
			t.Add(v.Label(), g.Gate, wording.GateResult(g), measured)
		}
	}
	return t
}
