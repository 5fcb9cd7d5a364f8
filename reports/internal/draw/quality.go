package draw

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// maxQuestions bounds the size of a page, and the time to draw it.
const maxQuestions = 12

// Questions lists the questions that get figures: all that have labels or, of
// too many, the miscalibrated and then the least accurate.
func Questions(s *reports.Summary) []*summary.Quality {
	questions := s.Questions()
	if len(questions) <= maxQuestions {
		return questions
	}
	concern := func(q *summary.Quality) figure.Figure {
		if q.Calibrated == stats.No {
			return q.Accuracy - 2
		}
		return q.Accuracy
	}
	slices.SortStableFunc(questions, func(a, b *summary.Quality) int { return cmp.Compare(concern(a), concern(b)) })
	return questions[:maxQuestions]
}

const diagramHeight, countsHeight = 196, 62

func reliability(q *summary.Quality) *chart.Plot {
	x, y := chart.ShareAxis("Probability given to the pick"), chart.ShareAxis("Pick was right")
	caption := "A calibrated model's dots lie on the diagonal, within their intervals; dots below it are overconfident."
	if q.Type == jev.Boolean {
		x, y = chart.ShareAxis("Probability given to true"), chart.ShareAxis("Label was true")
		caption = "A calibrated model's dots lie on the diagonal, within their intervals; " +
			"a trend flatter than it is overconfident."
	}
	var means []plotter.XY
	var intervals, bars []chart.Box
	var counts []chart.Note
	var fullest float64
	for _, b := range q.Bins {
		if b.Count == 0 {
			continue
		}
		stated, n := float64(b.Stated), float64(b.Count)
		means = append(means, chart.XY(stated, float64(b.Observed.Value)))
		intervals = append(intervals, chart.Rect(stated, float64(b.Observed.Low), stated, float64(b.Observed.High)))
		bars = append(bars, chart.Rect(b.From+0.005, 0, b.To-0.005, n))
		counts = append(counts, chart.Note{At: chart.XY((b.From+b.To)/2, n), Text: present.ShortCount(b.Count)})
		fullest = max(fullest, n)
	}
	keys := chart.Legend{chart.DotKey("observed", chart.Dot(chart.Blue, 4)),
		chart.LineKey("95% interval", chart.Solid(chart.Sky)), chart.LineKey("calibrated", chart.Dashed(chart.Slate))}
	return &chart.Plot{
		Name: "reliability", Title: "Reliability", Caption: caption,
		Drawing: chart.New(x, keys,
			chart.NewPanel(y, diagramHeight,
				chart.Segments(chart.Dashed(chart.Slate), chart.Rect(0, 0, 1, 1)),
				chart.Segments(chart.Solid(chart.Sky), intervals...), chart.Dots(chart.Dot(chart.Blue, 4), means...)),
			chart.NewPanel(chart.Axis{Label: "Answers", Max: fullest * 1.4}, countsHeight,
				chart.Boxes(chart.Grey, bars...), chart.Notes(chart.Ink, counts...)),
		),
	}
}
