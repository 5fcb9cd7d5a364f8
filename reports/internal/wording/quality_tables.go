package wording

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func temperatureText(q *summary.Quality) string {
	switch {
	case !q.Temperature.Known() || q.Cases < stats.FewestCases:
		return ""
	case q.TemperatureAtLeast:
		return "≥ " + ratio(q.Temperature)
	case q.Temperature == stats.MinTemperature:
		return "≤ " + ratio(q.Temperature)
	}
	return ratio(q.Temperature)
}

func qualityTable(questions []*summary.Quality) present.Table {
	t := present.NewTable(present.QualityTopic, "Answers",
		"question", ">wrong", ">accuracy", ">guess", ">Brier", ">ECE", ">floor", "verdict")
	for _, q := range questions {
		accuracy := present.Share.FormatEstimate(figure.Estimate{Value: q.Accuracy, Interval: q.AccuracyInterval})
		t.Add(q.Key, count(q.Wrong)+" of "+count(q.Scored), accuracy, percent(q.Baseline),
			score(q.Brier), score(q.ECE), score(q.ECEFloor), string(q.Verdict))
	}
	t.Note = "guess: always the commonest label. floor: a calibrated model's mean ECE here; chance can exceed it."
	return t
}

func calibrationTable(questions []*summary.Quality) present.Table {
	t := present.NewTable(present.QualityTopic, "Calibration", "question", "type", ">cases", ">log loss", ">zeros",
		">ties", ">MAE", ">within 1", ">ECE limit", ">ECE excess", ">mean top", ">at 1", ">temperature")
	for _, q := range questions {
		mae, withinOne := levelErrors(q)
		t.Add(q.Key, string(q.Type), count(q.Cases), score(q.LogLoss), count(q.Zeros), count(q.Ties), mae,
			withinOne, score(q.ECELimit), score(q.ECEExcess), percent(q.Confidence), percent(q.Saturated),
			temperatureText(q))
	}
	t.Note = "ECE has 10 equal bins [lo, hi), with 1 in the last, " +
		"on P(true) for a boolean and else on the top probability. " +
		"A calibrated model stays under all the limits in 95 runs of 100. Log loss floors a probability at 0.005; " +
		"zeros counts the labels that were given 0. " +
		"A boolean tied at 0.5 is a yes. A temperature above 1 softens the probabilities; " +
		"it takes a wrong answer to fit one, and is a lower bound where many answers are at exactly 1."
	return t.WithoutBlanks()
}

// levelErrors are blank but for a score.
func levelErrors(q *summary.Quality) (mae, withinOne string) {
	if q.Type != jev.Score {
		return "", ""
	}
	return score(q.MAE), percent(q.WithinOne.Value)
}

// errorsTable is the short form of the calibration table and each question's mistakes.
func errorsTable(questions []*summary.Quality) present.Table {
	t := present.NewTable(present.QualityTopic, "Errors", "question", ">log loss", ">MAE", ">within 1 level",
		">temperature", "most confident wrong cases")
	var saturated present.Phrases
	for _, q := range questions {
		var worst present.Phrases
		for _, m := range q.Worst[:min(len(q.Worst), 3)] {
			worst.Add("%s (%.2f)", present.Clip(m.Case, 24), m.Probability)
		}
		var temperature string // a calibrated question needs none
		if q.Calibrated == stats.No {
			temperature = temperatureText(q)
			saturated.AddIf(q.TemperatureAtLeast && q.Saturated >= fold.ManySaturated, "%s of %s",
				percent(q.Saturated), quotedKey(q))
		}
		mae, withinOne := levelErrors(q)
		t.Add(q.Key, score(q.LogLoss), mae, withinOne, temperature, worst.String())
	}
	if len(saturated) > 0 {
		t.Note = present.Plain("≥: rounding hides overconfidence in answers at exactly 0 or 1: " +
			present.FirstFew(saturated, 3) + ".")
	}
	return t.WithoutBlanks()
}

func retriedTable(questions []*summary.Quality) present.Table {
	t := present.NewTable(present.QualityTopic, "Accuracy at the first try and after retries", "question", ">first try",
		">retried", "verdict")
	for _, q := range questions {
		if !q.FirstTry.Value.Known() || !q.Retried.Value.Known() {
			continue
		}
		verdict := "no clear difference"
		if q.RetriesShift {
			verdict = "differs"
		}
		t.Add(q.Key, present.Share.FormatEstimate(q.FirstTry), present.Share.FormatEstimate(q.Retried), verdict)
	}
	return t
}

func questionTable(q *summary.Quality, title string, columns ...string) present.Table {
	t := present.NewTable(present.QualityTopic, title, columns...)
	t.Question = q.Key
	return t
}

// maxMatrix is the most options that a confusion matrix is laid out for. Past it, the commonest confusions are listed.
const maxMatrix = 10

func confusionTable(q *summary.Quality) present.Table {
	counts, used := map[[2]int]int64{}, map[int]bool{}
	labelled := map[int]int64{}
	for _, c := range q.Confusion {
		labelled[c.Label] += c.Count
		counts[[2]int{c.Label, c.Pick}], used[c.Label], used[c.Pick] = c.Count, true, true
	}
	if len(used) > maxMatrix {
		return confusionList(q)
	}
	options := slices.Sorted(maps.Keys(used))
	t := questionTable(q, "Confusion matrix", "label ↓  pick →")
	for _, label := range options {
		name := present.Plain(present.Clip(q.Options[label], 40))
		t.Columns = append(t.Columns, present.Column{Name: name, Numeric: true})
		row := []string{name}
		var shares []float64
		for _, pick := range options {
			n := counts[[2]int{label, pick}]
			row, shares = append(row, count(n)), append(shares, float64(n)/float64(max(labelled[label], 1)))
		}
		t.Add(row...)
		t.Shares = append(t.Shares, shares)
	}
	return t
}

func confusionList(q *summary.Quality) present.Table {
	t := questionTable(q, "Commonest confusions", "label", "pick", ">answers")
	wrong := slices.DeleteFunc(slices.Clone(q.Confusion), func(c summary.Confusion) bool { return c.Label == c.Pick })
	slices.SortStableFunc(wrong, func(a, b summary.Confusion) int { return int(b.Count - a.Count) })
	for _, c := range wrong {
		t.Add(present.Clip(q.Options[c.Label], 60), present.Clip(q.Options[c.Pick], 60), count(c.Count))
	}
	return t.Limit(15)
}

// MistakesTitle heads the table of a question's wrong cases.
const MistakesTitle = "Most confident wrong cases"

func mistakesTable(q *summary.Quality) present.Table {
	t := questionTable(q, MistakesTitle, "case", "label", "pick", ">probability")
	for _, m := range q.Worst {
		t.Add(present.Clip(m.Case, 120), present.Clip(m.Label, 60), present.Clip(m.Pick, 60),
			fmt.Sprintf("%.2f", m.Probability))
	}
	return t
}

func optionsTable(q *summary.Quality) present.Table {
	t := confusion.Table(q.ByOption)
	t.Question = q.Key
	return t
}

// allOptionsTable is every question's options in one table, the most often missed first within each.
func allOptionsTable(questions []*summary.Quality) present.Table {
	t := present.NewTable(present.QualityTopic, "Precision and recall", "question", "option", ">cases", ">precision",
		">recall")
	byRecall := func(a, b summary.Option) int { return cmp.Compare(a.Recall.Value, b.Recall.Value) }
	for _, q := range questions {
		for _, o := range slices.SortedStableFunc(slices.Values(q.ByOption), byRecall) {
			t.Add(append([]string{q.Key}, o.Row()...)...)
		}
	}
	t.Note = confusion.Note
	return t
}

func binsTable(q *summary.Quality) present.Table {
	t := questionTable(q, "Reliability", "top probability", ">answers", ">stated", ">right")
	if q.Type == jev.Boolean {
		t.Columns[0].Name, t.Columns[3].Name = "P(true)", "true"
	}
	for _, b := range q.Bins {
		closing := ")"
		if b.To == 1 {
			closing = "]"
		}
		if b.Count > 0 {
			t.Add(fmt.Sprintf("[%.1f, %.1f%s", b.From, b.To, closing), count(b.Count),
				percent(b.Stated), present.Share.FormatEstimate(b.Observed))
		}
	}
	return t
}
