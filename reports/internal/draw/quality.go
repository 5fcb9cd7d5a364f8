package draw

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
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

// coverage draws what each threshold automates, against how much of that is wrong.
func coverage(q *summary.Quality, maxError float64) *chart.Plot {
	names, signs := []string{"wrong", ""}, []string{"≥", "≤"}
	quantity := "confidence"
	if q.Type == jev.Boolean {
		names, quantity = []string{"acting on true", "acting on false"}, "P(true)"
	}
	curves := q.Evidence.Curves()
	top := max(0.05, 2*maxError)
	for _, curve := range curves {
		if len(curve) > 0 {
			loosest := curve[len(curve)-1].Error
			top = max(top, 1.2*float64(loosest.High))
		}
	}
	top = min(top, 1)
	var marks []chart.Mark
	var keys chart.Legend
	var labels []chart.Note
	for side, curve := range curves {
		if len(curve) == 0 {
			continue
		}
		colour := []color.NRGBA{chart.Blue, chart.Orange}[side]
		var seen, bound, stops []plotter.XY
		var stems []chart.Box
		for _, p := range curve {
			seen = append(seen, pointOf(p, top))
			bound = append(bound, chart.XY(float64(p.Coverage.Value), min(float64(p.Error.High), top)))
		}
		for _, p := range named(curve, q.Threshold) {
			stop := pointOf(p, top)
			crowded := max(float64(p.Error.High), maxError) // the band and the line of the allowance
			above := chart.XY(stop.X, min(crowded+0.08*top, 0.94*top))
			stops, stems = append(stops, stop), append(stems, chart.Rect(stop.X, stop.Y, above.X, above.Y))
			labels = append(labels, chart.Note{At: above, Text: fmt.Sprintf("%s%v", signs[side], p.Threshold)})
		}
		marks = append(marks, chart.Band(chart.Faint(colour), seen, bound),
			chart.Segments(chart.Thin(colour), stems...), chart.Line(chart.Solid(colour), seen...),
			chart.Dots(chart.Dot(chart.Ink, 3), stops...))
		keys = append(keys, chart.LineKey(names[side], chart.Solid(colour)))
	}
	keys = append(keys, chart.BoxKey("up to the bound", chart.Faint(chart.Slate)))
	if maxError > 0 {
		allowed := chart.Dashed(chart.Vermillion)
		marks = append(marks, chart.Segments(allowed, chart.Rect(0, maxError, 1, maxError)))
		keys = append(keys, chart.LineKey(threshold.Percent(maxError)+" allowed", allowed))
	}
	y := chart.Axis{Label: "Wrong among those cases", Unit: present.Share, Max: top}
	return &chart.Plot{
		Name: "coverage", Title: "Error against coverage",
		Caption: "Each dot is a threshold on " + quantity + ". A looser one automates more cases. " +
			"Take one from the table: the best-looking dot can be chance.",
		Drawing: chart.New(chart.ShareAxis("Coverage: cases acted on"), keys,
			chart.NewPanel(y, diagramHeight+chart.PanelGap+countsHeight,
				append(marks, chart.Notes(chart.Ink, labels...))...)),
	}
}

func pointOf(p threshold.Point, top float64) plotter.XY {
	return chart.XY(float64(p.Coverage.Value), min(float64(p.Error.Value), top))
}

// named picks the points of a curve to label: the chosen threshold, or else some that are well apart.
func named(curve []threshold.Point, chosen *threshold.Threshold) (points []threshold.Point) {
	const apart = 0.2
	is := func(p threshold.Point, at *float64) bool { return at != nil && *at == p.Threshold }
	for _, p := range curve {
		if chosen != nil && (is(p, chosen.AtLeast) || is(p, chosen.AtMost)) {
			return []threshold.Point{p}
		}
	}
	for _, p := range slices.Backward(curve) {
		near := func(other threshold.Point) bool {
			return math.Abs(float64(other.Coverage.Value-p.Coverage.Value)) < apart
		}
		if p.Coverage.Value > 0.05 && !slices.ContainsFunc(points, near) {
			points = append(points, p)
		}
	}
	return points
}
