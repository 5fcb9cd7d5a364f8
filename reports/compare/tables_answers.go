package compare

import (
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
)

// columns takes their names. One that starts with ">" is numeric.
func columns(names ...string) (all []present.Column) {
	for _, name := range names {
		name, numeric := strings.CutPrefix(name, ">")
		all = append(all, present.Column{Name: name, Numeric: numeric})
	}
	return all
}

func count(n int) string { return present.FormatCount(int64(n)) }

// accuracyTable has a row for each question and variant. Where a variant shares only
// some of the baseline's cases, the baseline's figures on those come just above it.
func (c *Comparison) accuracyTable() present.Table {
	t := present.Table{
		Topic: present.QualityTopic, Title: "Answers against their labels",
		Columns: columns("labelled", "question", "verdict", ">cases", ">accuracy", ">change", ">Brier", ">fixed", ">broken"),
		Note:    "Each distinct case counts once. The Brier score is the squared error of the probabilities: lower is better.",
	}
	for _, question := range c.rules.questions {
		var shown string // the baseline's figures that were given last
		for i, row := range c.rows() {
			a := row.Answers[question]
			if i == len(c.Variants) && (a.Verdict == Equivalent || a.Verdict == Inconclusive) {
				continue // the advice quotes nothing of it
			}
			figures := func(label string, verdict Judgement, accuracy, brier figure.Figure, change, fixed, broken string) []string {
				return []string{
					label, present.Plain(question), string(verdict), count(a.Cases),
					present.Share.Format(accuracy), change, present.Score.Format(brier), fixed, broken,
				}
			}
			base := figures(row.baseLabel, Baseline, a.BaselineAccuracy, a.BaselineBrier, "", "", "")
			if text := strings.Join(base, "\n"); text != shown && a.Cases > 0 {
				t.Rows, shown = append(t.Rows, base), text
			}
			if row.Verdict != Baseline {
				change := sentences(a.accuracy.format())
				t.Rows = append(t.Rows, figures(row.label, a.Verdict, a.Accuracy, a.Brier, change, count(len(a.Fixed)), count(len(a.Broken))))
			}
		}
	}
	return t
}

func (c *Comparison) casesTable(narrow bool) present.Table {
	t := present.Table{Topic: present.QualityTopic, Title: "Cases fixed and broken", Columns: columns("flipped", "question", "now", "cases")}
	most := 100
	if narrow {
		most = 10
	}
	add := func(v *Variant, question, now string, cases []string) {
		if len(cases) > 0 {
			t.Rows = append(t.Rows, []string{v.Label(), present.Plain(question), now, present.Plain(firstFew(cases, most))})
		}
		if len(cases) > most {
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
	t := present.Table{
		Topic: present.QualityTopic, Title: "Answers against the baseline's",
		Columns: columns("answers", ">pairs", ">drift", ">asked twice", ">flipped", ">asked twice", "verdict"),
		Note:    "Drift is the mean probability that moved, for the same case and question.",
	}
	probability := func(f figure.Figure) string {
		if !f.Known() {
			return "n/a"
		}
		return strconv.FormatFloat(float64(f), 'f', 4, 64)
	}
	for _, v := range c.Variants {
		// Where labels judge every answer, drift without its noise would only raise a doubt.
		if d := v.Drift; d != nil && !c.sameAnswers() && (d.Noise.Known() || v.unlabelled != nil) {
			t.Rows = append(t.Rows, []string{
				v.Label(), count(d.Pairs), probability(d.Moved), probability(d.Noise),
				count(d.Flipped), present.Count.Format(d.NoiseFlipped), d.Verdict,
			})
		}
	}
	return t
}
