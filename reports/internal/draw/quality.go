package draw

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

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

func coverage(q *summary.Quality) *chart.Plot {
	var curve, low, high []plotter.XY
	lowest := 0.95
	for _, p := range slices.Backward(q.Coverage) {
		if p.Count == 0 {
			continue
		}
		curve = append(curve, chart.XY(p.Coverage, float64(p.Accuracy.Value)))
		low = append(low, chart.XY(p.Coverage, float64(p.Accuracy.Low)))
		high = append(high, chart.XY(p.Coverage, float64(p.Accuracy.High)))
		lowest = min(lowest, float64(p.Accuracy.Value))
		if p.Coverage >= 0.2 { // the first few answers' interval would take the whole axis
			lowest = min(lowest, float64(p.Accuracy.Low))
		}
	}
	stops, labels := thresholds(q.Coverage)
	baseline := float64(q.Baseline)
	y := chart.ShareAxis("Accuracy of those answers")
	y.Min = max(0, math.Floor(lowest*10-0.2)/10)
	y.Max = 1 + (1-y.Min)*0.09 // room for the thresholds, above a perfect score
	var stems []chart.Box
	for i, stop := range stops {
		labels[i].At.Y = 1 + (1-y.Min)*0.015
		stems = append(stems, chart.Rect(stop.X, stop.Y, stop.X, labels[i].At.Y))
	}
	marks := []chart.Mark{
		chart.Band(chart.Faint(chart.Blue), low, high), chart.Segments(chart.Thin(chart.Slate), stems...),
		chart.Line(chart.Solid(chart.Blue), curve...), chart.Dots(chart.Dot(chart.Ink, 3), stops...),
		chart.Notes(chart.Ink, labels...),
	}
	keys := chart.Legend{chart.DotKey("threshold", chart.Dot(chart.Ink, 3)),
		chart.BoxKey("95% interval", chart.Faint(chart.Blue))}
	if baseline > y.Min {
		marks = append(marks, chart.Segments(chart.Dashed(chart.Slate), chart.Rect(0, baseline, 1, baseline)))
		keys = append(keys, chart.LineKey("guessing the commonest label", chart.Dashed(chart.Slate)))
	}
	if len(curve) > 0 && curve[0].X > 0.7 { // say why most of the plot is empty
		words := "no threshold keeps under " + present.Share.Format(figure.Figure(curve[0].X))
		marks = append(marks, chart.Notes(chart.Slate,
			chart.Note{At: chart.XY(curve[0].X/2, y.ValueAt(0.5)), Text: words}))
	}
	if len(curve) == 1 { // a band of one point has no width
		marks[0] = chart.Segments(draw.LineStyle{Color: chart.Faint(chart.Blue), Width: 8},
			chart.Rect(low[0].X, low[0].Y, high[0].X, high[0].Y))
	}
	return &chart.Plot{
		Name: "coverage", Title: "Accuracy against coverage",
		Caption: "Act only on answers whose top probability reaches a threshold: " +
			"its dot gives their share and accuracy, and the share to its right is left unsure.",
		Drawing: chart.New(chart.ShareAxis("Coverage: answers at or above the threshold"), keys,
			chart.NewPanel(y, diagramHeight+chart.PanelGap+countsHeight, marks...)),
	}
}

// thresholds picks the points of a curve to name: the first to reach each round threshold, spaced well apart.
func thresholds(curve []summary.CoveragePoint) (stops []plotter.XY, labels []chart.Note) {
	for _, round := range []float64{0, 0.9, 0.8, 0.7, 0.95, 0.99, 0.6, 0.5, 1, 0.4, 0.3} {
		reaches := func(p summary.CoveragePoint) bool { return p.Count > 0 && p.Threshold >= round-1e-9 }
		i := slices.IndexFunc(curve, reaches)
		if i < 0 {
			continue
		}
		at := chart.XY(curve[i].Coverage, float64(curve[i].Accuracy.Value))
		if slices.ContainsFunc(stops, func(p plotter.XY) bool { return math.Abs(p.X-at.X) < 0.13 }) {
			continue
		}
		label := fmt.Sprintf("≥%g", round)
		if round == 0 {
			label = "all"
		}
		stops, labels = append(stops, at), append(labels, chart.Note{At: at, Text: label})
	}
	return stops, labels
}
