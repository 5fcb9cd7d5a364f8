package html

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/draw"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
)

func qualitySection(s *reports.Summary, all contents) section {
	out := all.section("Answers", present.QualityTopic, "")
	shown := draw.Questions(s)
	scored := len(s.Questions())
	switch {
	case scored == 0 && s.Simulated && s.Part.Name != "": // a study may skip answers that nothing reads
	case scored == 0 && s.Calls.OK > 0:
		out.Lead = fmt.Sprintf("No answer had a label, so none was scored. "+
			"Give %s with labels to see accuracy and calibration.", setting.Cases)
	case scored > len(shown):
		out.Lead = fmt.Sprintf("Of %s questions, %d are drawn below: any that are miscalibrated, "+
			"then the least accurate.",
			present.FormatCount(scored), len(shown))
	}
	for _, q := range shown {
		part := all.section(q.Key, present.QualityTopic, q.Key)
		part.Badge, part.Tiles = badge{string(q.Verdict), bad}, qualityTiles(q)
		switch q.Verdict {
		case stats.Calibrated, stats.Unstated:
			part.Badge.Tone = neutral
		case stats.TooFew:
			part.Badge = badge{"judging calibration takes about " + present.Counted(q.CasesNeeded, "case"), neutral}
		}
		if q.Wording != "" {
			part.Quotes = quotesOf([]present.Quote{{Name: "The question", Text: q.Wording}}, len(shown))
		}
		cases := wrongCases(q)
		if len(cases) == 0 {
			out.Parts = append(out.Parts, part)
			continue
		}
		part.Tables = slices.DeleteFunc(part.Tables, func(t table) bool { return t.Title == wording.MistakesTitle })
		out.Parts = append(out.Parts, part, section{
			Title: "Wrong cases of " + q.Key, Lead: "Those with the most confident answers.",
			Quotes: quotesOf(cases, len(cases)*len(shown)),
		})
	}
	return out
}

// wrongCases has the most confident mistakes, if their states are to be shown.
func wrongCases(q *summary.Quality) (quotes []present.Quote) {
	for _, m := range q.Worst {
		if m.State != "" {
			about := fmt.Sprintf("Labelled “%s”, but answered “%s” with a probability of %.2f.",
				shorten(m.Label, 40), shorten(m.Pick, 40), m.Probability)
			quotes = append(quotes, present.Quote{Name: m.Case, About: about, Text: present.Readable([]byte(m.State))})
		}
	}
	return quotes
}

func qualityTiles(q *summary.Quality) []tile {
	share, score := present.Share, present.Score
	tiles := []tile{
		{"Accuracy", share.Format(q.Accuracy), likely(share, q.AccuracyInterval)},
		{"Guessing would get", share.Format(q.Baseline), "always “" + shorten(q.BaselineLabel, 30) + "”"},
		{"Within one level", share.Format(q.WithinOne.Value), likely(share, q.WithinOne.Interval)},
		{"Brier score", score.Format(q.Brier), likely(score, q.BrierInterval)},
		{"Log loss", score.Format(q.LogLoss), likely(score, q.LogLossInterval)},
		{"Calibration error (ECE)", score.Format(q.ECE), "chance alone gives up to " + score.Format(q.ECELimit)},
	}
	return slices.DeleteFunc(tiles, func(t tile) bool { return t.Value == share.Format(figure.None()) })
}

// answerHeadlines are of the least accurate questions: what their thresholds automate, or else their accuracy.
func answerHeadlines(s *reports.Summary) (tiles []tile) {
	share, questions := present.Share, s.Questions()
	for _, q := range questions[:min(len(questions), 4)] {
		name := "“" + shorten(q.Key, 20) + "”"
		t := tile{"Accuracy of " + name, share.Format(q.Accuracy), likely(share, q.AccuracyInterval)}
		if q.Threshold != nil {
			t = tile{"Automated of " + name, share.Format(q.Threshold.Coverage), q.Threshold.Condition()}
		}
		tiles = append(tiles, t)
	}
	return tiles
}
