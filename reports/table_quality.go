package reports

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
)

func (q *Quality) accuracyText() string {
	return Share.FormatEstimate(Estimate{q.Accuracy, q.AccuracyInterval})
}

func (q *Quality) temperatureText() string {
	switch {
	case !q.Temperature.Known() || q.Cases < stats.FewestCases:
		return ""
	case q.TemperatureAtLeast:
		return "≥ " + Ratio.Format(q.Temperature)
	case q.Temperature == stats.MinTemperature:
		return "≤ " + Ratio.Format(q.Temperature)
	}
	return Ratio.Format(q.Temperature)
}

func qualityTable(questions []*Quality) Table {
	t := newTable(QualityTopic, "Answers", "question", ">wrong", ">accuracy", ">guess", ">Brier", ">ECE", ">floor", "verdict")
	for _, q := range questions {
		t.add(q.Key, FormatCount(q.Wrong)+" of "+FormatCount(q.Scored), q.accuracyText(), Share.Format(q.Baseline),
			Score.Format(q.Brier), Score.Format(q.ECE), Score.Format(q.ECEFloor), string(q.Verdict))
	}
	t.Note = "guess: always the commonest label. floor: a calibrated model's mean ECE here; chance can exceed it."
	return t
}

func calibrationTable(questions []*Quality) Table {
	t := newTable(QualityTopic, "Calibration", "question", "type", ">cases", ">log loss", ">zeros", ">ties", ">MAE",
		">ECE limit", ">ECE excess", ">mean top", ">at 1", ">temperature")
	for _, q := range questions {
		t.add(q.Key, string(q.Type), FormatCount(q.Cases), Score.Format(q.LogLoss), FormatCount(q.Zeros), FormatCount(q.Ties), q.maeText(),
			Score.Format(q.ECELimit), Score.Format(q.ECEExcess), Share.Format(q.Confidence), Share.Format(q.Saturated), q.temperatureText())
	}
	t.Note = "ECE has 10 equal bins [lo, hi), with 1 in the last, on P(true) for a boolean and else on the top probability. " +
		"A calibrated model stays under the limit 95 times in 100. Log loss floors a probability at 0.005; zeros counts the labels that were given 0. " +
		"A boolean tied at 0.5 is a yes. A temperature above 1 softens the probabilities; it takes a wrong answer to fit one, and is a lower bound where many answers are at exactly 1."
	return t.withoutBlanks()
}

func (q *Quality) maeText() string {
	if q.Type != jev.Score {
		return ""
	}
	return Score.Format(q.MAE)
}

// errorsTable is the short form of the calibration table and each question's mistakes.
func errorsTable(questions []*Quality) Table {
	t := newTable(QualityTopic, "Errors", "question", ">log loss", ">MAE", ">temperature", "most confident wrong cases")
	var saturated phrases
	for _, q := range questions {
		var worst phrases
		for _, m := range q.Worst[:min(len(q.Worst), 3)] {
			worst.add(true, "%s (%.2f)", clip(m.Case, 24), m.Probability)
		}
		var temperature string // a calibrated question needs none
		if q.Calibrated == stats.No {
			temperature = q.temperatureText()
			saturated.add(q.TemperatureAtLeast && q.Saturated >= manySaturated, "%s of %s", Share.Format(q.Saturated), q.name())
		}
		t.add(q.Key, Score.Format(q.LogLoss), q.maeText(), temperature, worst.String())
	}
	if len(saturated) > 0 {
		t.Note = Plain("≥: rounding hides overconfidence in answers at exactly 0 or 1: " + firstFew(saturated, 3) + ".")
	}
	return t.withoutBlanks()
}

func retriedTable(questions []*Quality) Table {
	t := newTable(QualityTopic, "Accuracy at the first try and after retries", "question", ">first try", ">retried", "verdict")
	for _, q := range questions {
		if !q.FirstTry.Value.Known() || !q.Retried.Value.Known() {
			continue
		}
		verdict := "no clear difference"
		if q.RetriesShift {
			verdict = "differs"
		}
		t.add(q.Key, Share.FormatEstimate(q.FirstTry), Share.FormatEstimate(q.Retried), verdict)
	}
	return t
}

func (q *Quality) table(title string, columns ...string) Table {
	t := newTable(QualityTopic, title+": "+q.Key, columns...)
	t.Question = q.Key
	return t
}

// maxMatrix is the most options that a confusion matrix is laid out for. Past it, the commonest confusions are listed.
const maxMatrix = 10

func (q *Quality) confusionTable() Table {
	counts, used := map[[2]int]int64{}, map[int]bool{}
	labelled := map[int]int64{}
	for _, c := range q.Confusion {
		labelled[c.Label] += c.Count
		counts[[2]int{c.Label, c.Pick}], used[c.Label], used[c.Pick] = c.Count, true, true
	}
	if len(used) > maxMatrix {
		return q.confusionList()
	}
	options := slices.Sorted(maps.Keys(used))
	t := q.table("Confusion matrix", "label ↓  pick →")
	for _, label := range options {
		name := Plain(clip(q.Options[label], 40))
		t.Columns = append(t.Columns, Column{Name: name, Numeric: true})
		row := []string{name}
		var shares []float64
		for _, pick := range options {
			n := counts[[2]int{label, pick}]
			row, shares = append(row, FormatCount(n)), append(shares, float64(n)/float64(max(labelled[label], 1)))
		}
		t.add(row...)
		t.Shares = append(t.Shares, shares)
	}
	return t
}

func (q *Quality) confusionList() Table {
	t := q.table("Commonest confusions", "label", "pick", ">answers")
	wrong := slices.DeleteFunc(slices.Clone(q.Confusion), func(c Confusion) bool { return c.Label == c.Pick })
	slices.SortStableFunc(wrong, func(a, b Confusion) int { return int(b.Count - a.Count) })
	for _, c := range wrong {
		t.add(clip(q.Options[c.Label], 60), clip(q.Options[c.Pick], 60), FormatCount(c.Count))
	}
	return t.limit(15)
}

func (q *Quality) mistakesTable() Table {
	t := q.table("Most confident wrong cases", "case", "label", "pick", ">probability")
	for _, m := range q.Worst {
		t.add(clip(m.Case, 120), clip(m.Label, 60), clip(m.Pick, 60), fmt.Sprintf("%.2f", m.Probability))
	}
	return t
}

func (q *Quality) thresholdsTable() Table {
	t := q.table("Acting only above a threshold", "top probability", ">acted on", ">unsure", ">accuracy")
	var before int64
	for _, threshold := range []float64{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99} {
		i := slices.IndexFunc(q.Coverage, func(p CoveragePoint) bool { return p.Threshold >= threshold })
		if i < 0 || q.Coverage[i].Count == before {
			continue
		}
		p := q.Coverage[i]
		before = p.Count
		t.add(fmt.Sprintf("%.2f or more", threshold), Share.Format(Figure(p.Coverage)), Share.Format(Figure(1-p.Coverage)), Share.FormatEstimate(p.Accuracy))
	}
	return t
}

func (q *Quality) binsTable() Table {
	t := q.table("Reliability", "top probability", ">answers", ">stated", ">right")
	if q.Type == jev.Boolean {
		t.Columns[0].Name, t.Columns[3].Name = "P(true)", "true"
	}
	for _, b := range q.Bins {
		closing := ")"
		if b.To == 1 {
			closing = "]"
		}
		if b.Count > 0 {
			t.add(fmt.Sprintf("[%.1f, %.1f%s", b.From, b.To, closing), FormatCount(b.Count), Share.Format(b.Stated), Share.FormatEstimate(b.Observed))
		}
	}
	return t
}
