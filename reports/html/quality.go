package html

import (
	"fmt"
	"math"
	"slices"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/plots"
)

func qualitySection(s *reports.Summary, all contents) section {
	out := all.section("Answers", reports.QualityTopic, "")
	shown := plots.Questions(s)
	switch scored := len(s.Questions()); {
	case scored == 0 && s.Calls.OK > 0:
		out.Lead = "No answer had a label, so none was scored. Give --cases with labels to see accuracy and calibration."
	case scored > len(shown):
		out.Lead = fmt.Sprintf("Of %s questions, %d are drawn below: any that are miscalibrated, then the least accurate.",
			reports.FormatCount(int64(scored)), len(shown))
	}
	for _, q := range shown {
		part := all.section(q.Key, reports.QualityTopic, q.Key)
		part.Badge, part.Tiles = badge{string(q.Verdict), bad}, qualityTiles(q)
		if q.Verdict == reports.Calibrated {
			part.Badge = badge{"calibrated as far as this sample can tell", neutral}
		}
		for i := range part.Tables {
			shadeMatrix(&part.Tables[i], q)
		}
		out.Parts = append(out.Parts, part)
	}
	return out
}

func qualityTiles(q *reports.Quality) []tile {
	share, score := reports.Share, reports.Score
	return []tile{
		{"Accuracy", share.Format(q.Accuracy), likely(share, q.AccuracyInterval)},
		{"Guessing would get", share.Format(q.Baseline), "always “" + shorten(q.BaselineLabel, 30) + "”"},
		{"Brier score", score.Format(q.Brier), likely(score, q.BrierInterval)},
		{"Log loss", score.Format(q.LogLoss), likely(score, q.LogLossInterval)},
		{"ECE", score.Format(q.ECE), "floor " + score.Format(q.ECEFloor) + ", limit " + score.Format(q.ECELimit)},
	}
}

// shadeMatrix tints a confusion matrix by each cell's share of its row. It leaves other tables alone.
func shadeMatrix(t *table, q *reports.Quality) {
	if t.Title != "Confusion matrix" {
		return
	}
	var options []int // the matrix has those that were used, in order
	totals := map[int]int64{}
	for _, c := range q.Confusion {
		options = append(options, c.Label, c.Pick)
		totals[c.Label] += c.Count
	}
	slices.Sort(options)
	options = slices.Compact(options)
	for _, c := range q.Confusion {
		kind := "wrong"
		if c.Label == c.Pick {
			kind = "right"
		}
		level := math.Ceil(4 * float64(c.Count) / float64(totals[c.Label]))
		t.Rows[slices.Index(options, c.Label)][1+slices.Index(options, c.Pick)].Class += fmt.Sprint(" ", kind, level)
	}
	t.Class, t.Note = "matrix", "The diagonal is right; a darker cell holds more of its row."
}
