package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

var count = present.FormatCount[int]

// accuracyTable has a row for each question and variant. Where a variant shares only
// some of the baseline's cases, the baseline's figures on those come just above it.
func (c *Comparison) accuracyTable() present.Table {
	t := present.NewTable(present.QualityTopic, "Answers against their labels",
		"variant", "question", "verdict", ">cases", ">accuracy", ">change", ">Brier", ">fixed", ">broken")
	const note = "Each distinct case counts once. Brier: the squared error of the probabilities; lower is better."
	t.Note = note
	for _, question := range c.rules.questions {
		if c.answeredAlike(question) {
			a := c.Variants[0].Answers[question]
			t.Rows = append(t.Rows, a.cells("all", question, "", a.Accuracy, a.Brier))
			continue
		}
		t.Note = note + " " + pointsNote
		var shown []string // the baseline's figures that were given last
		for i, row := range c.rows() {
			a := row.Answers[question]
			if i == len(c.Variants) && (a.Verdict == Equivalent || a.Verdict == Inconclusive) {
				continue // the advice quotes nothing of it
			}
			base := a.cells(row.baseLabel, question, Baseline, a.BaselineAccuracy, a.BaselineBrier)
			if a.Cases > 0 && !slices.Equal(base, shown) {
				t.Rows, shown = append(t.Rows, base), base
			}
			if row.Verdict != Baseline {
				cells := a.cells(row.label, question, a.Verdict, a.Accuracy, a.Brier)
				cells[5] = present.Join(a.accuracy.format())
				cells[7], cells[8] = count(len(a.Fixed)), count(len(a.Broken))
				t.Rows = append(t.Rows, cells)
			}
		}
	}
	return t.WithoutBlanks()
}

// answeredAlike reports whether every variant has the first one's figures on a question, and none is in doubt.
func (c *Comparison) answeredAlike(question string) bool {
	first := c.Variants[0].Answers[question]
	return len(c.Variants) > 1 && !slices.ContainsFunc(c.Variants[1:], func(v *Variant) bool {
		a := v.Answers[question]
		flipped := len(a.Fixed)+len(a.Broken) > 0
		sameFigures := a.Cases == first.Cases && present.Score.Format(a.Brier) == present.Score.Format(first.Brier)
		return a.Verdict != Equivalent || flipped || !sameFigures
	})
}

// cells is a row of the accuracy table, with the change and the cases that flipped left blank.
func (a *Answers) cells(label, question string, verdict Judgement, accuracy, brier figure.Figure) []string {
	return []string{
		label, present.Plain(question), string(verdict), count(a.Cases),
		present.Share.Format(accuracy), "", present.Score.Format(brier), "", "",
	}
}

// namedCases is how many a report names, of those that one variant fixed or broke on one question.
const namedCases = 10

func (c *Comparison) casesTable() present.Table {
	t := present.NewTable(present.QualityTopic, "Cases fixed and broken", "variant", "question", "now", "cases")
	add := func(v *Variant, question, now string, cases []string) {
		if len(cases) > 0 {
			t.Add(v.Label(), question, now, present.FirstFew(cases, namedCases))
		}
		if len(cases) > namedCases {
			t.Note = "summary.json names them all."
		}
	}
	for _, v := range c.Variants {
		for _, question := range c.rules.questions {
			add(v, question, "broken", v.Answers[question].Broken)
			add(v, question, "fixed", v.Answers[question].Fixed)
		}
	}
	return t
}

func (c *Comparison) driftTable() present.Table {
	t := present.NewTable(present.QualityTopic, "Answers against the baseline's",
		"variant", ">pairs", ">drift", ">drift by chance", ">flipped", ">flipped by chance", "verdict")
	t.Note = "drift: the mean probability that moved, for the same case and question. " +
		"flipped: answers that picked another option. by chance: when the baseline is asked twice."
	probability := func(f figure.Figure) string {
		if !f.Known() {
			return "n/a"
		}
		return strconv.FormatFloat(float64(f), 'f', 4, 64)
	}
	for _, v := range c.Variants {
		// Where labels judge every answer, drift without its noise would only raise a doubt.
		d := v.Drift
		if d != nil && !c.sameAnswers() && (d.Noise.Known() || v.unlabelled != nil) {
			t.Rows = append(t.Rows, []string{
				v.Label(), count(d.Pairs), probability(d.Moved), probability(d.Noise),
				count(d.Flipped), present.Count.Format(d.NoiseFlipped), d.Verdict,
			})
		}
	}
	return t
}

// wordings has each wording of the labelled questions once, and says whose it is where they differ.
func (c *Comparison) wordings() (quotes []present.Quote) {
	for _, question := range c.rules.questions {
		wording := func(v *Variant) string {
			return cmp.Or(v.Summary.Quality[question], new(summary.Quality)).Wording
		}
		for _, v := range c.Variants {
			alike := c.where(func(other *Variant) bool { return wording(other) == wording(v) })
			if alike[0] == v && wording(v) != "" {
				whose := when(len(alike) < len(c.Variants), "With %s.", names(alike))
				quotes = append(quotes, present.Quote{Name: question, About: whose, Text: wording(v)})
			}
		}
	}
	return quotes
}

// flippedCases has the states of the cases that casesTable names, where they are to be shown. The broken come first.
func (c *Comparison) flippedCases() []present.Quote {
	var allBroken, allFixed []present.Quote
	for _, v := range c.Variants {
		if v.arm.States == nil && v.base.arm.States == nil {
			continue
		}
		for _, question := range c.rules.questions {
			by := func(now string, quotes []present.Quote) []present.Quote {
				for i, q := range quotes {
					quotes[i].About = fmt.Sprintf("%s on %s with %s. %s", now, question, v.Name, q.About)
				}
				return quotes
			}
			fixed, broken := v.Answers[question].right.Quotes(namedCases, v.base.arm.States, v.arm.States)
			allBroken, allFixed = append(allBroken, by("Broken", broken)...), append(allFixed, by("Fixed", fixed)...)
		}
	}
	return slices.Concat(allBroken, allFixed)
}
