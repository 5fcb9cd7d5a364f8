package plots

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
	"github.com/jevprobe/probe/reports/summary"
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

func reliability(q *summary.Quality) *Figure {
	x, y := shareAxis("Probability given to the pick"), shareAxis("Pick was right")
	caption := "A calibrated model's dots lie on the diagonal, within their intervals; dots below it are overconfident."
	if q.Type == jev.Boolean {
		x, y = shareAxis("Probability given to true"), shareAxis("Label was true")
		caption = "A calibrated model's dots lie on the diagonal, within their intervals; a trend flatter than it is overconfident."
	}
	var means []plotter.XY
	var intervals, bars []box
	var counts []note
	var fullest float64
	for _, b := range q.Bins {
		if b.Count == 0 {
			continue
		}
		stated, n := float64(b.Stated), float64(b.Count)
		means = append(means, xy(stated, float64(b.Observed.Value)))
		intervals = append(intervals, box{stated, float64(b.Observed.Low), stated, float64(b.Observed.High)})
		bars = append(bars, box{b.From + 0.005, 0, b.To - 0.005, n})
		counts = append(counts, note{xy((b.From+b.To)/2, n), present.ShortCount(b.Count)})
		fullest = max(fullest, n)
	}
	return &Figure{
		Name: "reliability", Title: "Reliability", Caption: caption,
		drawing: chart{
			x:      x,
			legend: legend{dotKey("observed", dot(blue, 4)), lineKey("95% interval", solid(sky)), lineKey("calibrated", dashed(slate))},
			panels: []panel{
				{y, diagramHeight, []mark{segments(dashed(slate), box{0, 0, 1, 1}), segments(solid(sky), intervals...), dots(dot(blue, 4), means...)}},
				{axis{label: "Answers", max: fullest * 1.4}, countsHeight, []mark{boxes(grey, bars...), notes(ink, counts...)}},
			},
		},
	}
}

func coverage(q *summary.Quality) *Figure {
	var curve, low, high []plotter.XY
	lowest := 0.95
	for _, p := range slices.Backward(q.Coverage) {
		if p.Count == 0 {
			continue
		}
		curve = append(curve, xy(p.Coverage, float64(p.Accuracy.Value)))
		low, high = append(low, xy(p.Coverage, float64(p.Accuracy.Low))), append(high, xy(p.Coverage, float64(p.Accuracy.High)))
		lowest = min(lowest, float64(p.Accuracy.Value))
		if p.Coverage >= 0.2 { // the first few answers' interval would take the whole axis
			lowest = min(lowest, float64(p.Accuracy.Low))
		}
	}
	stops, labels := thresholds(q.Coverage)
	baseline := float64(q.Baseline)
	y := shareAxis("Accuracy of those answers")
	y.min = max(0, math.Floor(lowest*10-0.2)/10)
	y.max = 1 + (1-y.min)*0.09 // room for the thresholds, above a perfect score
	var stems []box
	for i, stop := range stops {
		labels[i].at.Y = 1 + (1-y.min)*0.015
		stems = append(stems, box{stop.X, stop.Y, stop.X, labels[i].at.Y})
	}
	marks := []mark{
		band(faint(blue), low, high), segments(thin(slate), stems...), line(solid(blue), curve...), dots(dot(ink, 3), stops...), notes(ink, labels...),
	}
	keys := legend{dotKey("threshold", dot(ink, 3)), boxKey("95% interval", faint(blue))}
	if baseline > y.min {
		marks, keys = append(marks, segments(dashed(slate), box{0, baseline, 1, baseline})), append(keys, lineKey("guessing the commonest label", dashed(slate)))
	}
	if len(curve) > 0 && curve[0].X > 0.7 { // say why most of the plot is empty
		words := "no threshold keeps under " + present.Share.Format(figure.Figure(curve[0].X))
		marks = append(marks, notes(slate, note{xy(curve[0].X/2, y.valueAt(0.5)), words}))
	}
	if len(curve) == 1 { // a band of one point has no width
		marks[0] = segments(draw.LineStyle{Color: faint(blue), Width: 8}, box{low[0].X, low[0].Y, high[0].X, high[0].Y})
	}
	return &Figure{
		Name: "coverage", Title: "Accuracy against coverage",
		Caption: "Act only on answers whose top probability reaches a threshold: its dot gives their share and accuracy, and the share to its right is left unsure.",
		drawing: chart{
			x:      shareAxis("Coverage: answers at or above the threshold"),
			legend: keys,
			panels: []panel{{y, diagramHeight + panelGap + countsHeight, marks}},
		},
	}
}

// thresholds picks the points of a curve to name: the first to reach each round threshold, spaced well apart.
func thresholds(curve []summary.CoveragePoint) (stops []plotter.XY, labels []note) {
	for _, round := range []float64{0, 0.9, 0.8, 0.7, 0.95, 0.99, 0.6, 0.5, 1, 0.4, 0.3} {
		i := slices.IndexFunc(curve, func(p summary.CoveragePoint) bool { return p.Count > 0 && p.Threshold >= round-1e-9 })
		if i < 0 {
			continue
		}
		at := xy(curve[i].Coverage, float64(curve[i].Accuracy.Value))
		if slices.ContainsFunc(stops, func(p plotter.XY) bool { return math.Abs(p.X-at.X) < 0.13 }) {
			continue
		}
		label := fmt.Sprintf("≥%g", round)
		if round == 0 {
			label = "all"
		}
		stops, labels = append(stops, at), append(labels, note{at, label})
	}
	return stops, labels
}
