package draw

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/internal/chart"
)

// OfCapacity draws latency and success against rate.
func OfCapacity(s *capacity.Search) []*chart.Plot {
	steps := s.Sorted()
	lowest, highest := steps[0].Rate, steps[len(steps)-1].Rate
	x := chart.FromZero("Iterations a second", present.Count, highest)
	if highest > 50*lowest {
		x = chart.Axis{Label: x.Label + " (log scale)", Unit: present.Count, Min: lowest / 1.2,
			Max: highest * 1.2, Log: true}
	}
	var keys chart.Legend
	var latency []chart.Mark
	var seen []figure.Figure
	metrics := latencyMetrics(s)
	for i, metric := range metrics {
		points := againstRate(steps, metric)
		for _, p := range points {
			seen = append(seen, figure.Figure(p.Y))
		}
		style := chart.SeriesStyle(i)
		latency = append(latency, chart.Line(style, points...), chart.Dots(chart.Dot(style.Color, 2.5), points...))
		keys = append(keys, chart.LineKey(metric, style))
	}
	for _, g := range s.Gates() {
		if g.Unit == present.Milliseconds {
			seen = append(seen, g.Limit)
			latency = append(latency, limitLine(x, float64(g.Limit), g.String())...)
		}
	}
	// Where success never varies it gets no panel, and the steps' results are marked on the last latency.
	differs := func(step *capacity.Step) bool { return step.Figures[successMetric] != steps[0].Figures[successMetric] }
	varies := slices.ContainsFunc(steps, differs)
	marked := metrics[len(metrics)-1]
	if varies {
		marked = successMetric
	}
	ends, endKeys := resultMarks(steps, marked)
	keys = append(keys, endKeys...)
	var rule []chart.Mark
	if s.Rate.Known() {
		rate := float64(s.Rate)
		rule = append(rule, chart.Segments(chart.Thin(chart.Ink), chart.Rect(rate, 0, rate, math.Inf(1))))
		keys = append(keys, chart.LineKey("confirmed: "+present.PerSecond.Format(s.Rate), chart.Thin(chart.Ink)))
	}
	lo, hi := chart.Extent(seen...)
	caption := "Each dot is one step."
	if slices.Contains(seen, figure.Figure(math.Inf(1))) {
		caption += " A latency at the very top is infinite, because failed work ranks as infinitely slow."
	}
	y := chart.LatencyAxis("Latency", lo, hi*1.15)
	plot := &chart.Plot{
		Name: "capacity", Title: "Latency against rate", Topic: present.LatencyTopic, Wide: true, Caption: caption,
		Drawing: chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, slices.Concat(latency, ends, rule)...)),
	}
	if varies {
		success := []chart.Mark{chart.Line(chart.Thin(chart.Slate), againstRate(steps, successMetric)...)}
		plot.Title = "Latency and success against rate"
		plot.Drawing = chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, slices.Concat(latency, rule)...),
			chart.NewPanel(chart.ShareAxis("Success"), 110, slices.Concat(success, ends, rule)...))
	}
	return []*chart.Plot{plot}
}

const successMetric = "iterations.success"

// results are the ways in which a step can end, and their marks.
var results = []struct {
	name string
	dot  draw.GlyphStyle
	is   func(*capacity.Step) bool
}{
	{"step failed", chart.Dot(chart.Vermillion, 4.5), func(s *capacity.Step) bool { return !s.Passed && !unmeasured(s) }},
	{"step passed", chart.Dot(chart.Sky, 3), func(s *capacity.Step) bool { return s.Passed && !unsure(s) }},
	{"step unsure", chart.Dot(chart.Slate, 3), unsure},
	{"beyond the profile: cannot tell", chart.Cross(chart.Slate, 4), unmeasured},
}

func unsure(s *capacity.Step) bool { return s.Passed && s.Confirming && s.Verdict != stats.Yes }

func unmeasured(s *capacity.Step) bool { return s.Summary.Unfounded && s.Verdict == stats.CannotTell }

// resultMarks shows on a metric's line how each step ended.
func resultMarks(steps []*capacity.Step, metric string) (marks []chart.Mark, keys chart.Legend) {
	for _, r := range results {
		those := slices.DeleteFunc(slices.Clone(steps), func(s *capacity.Step) bool { return !r.is(s) })
		if len(those) > 0 {
			marks = append(marks, chart.Dots(r.dot, againstRate(those, metric)...))
			keys = append(keys, chart.DotKey(r.name, r.dot))
		}
	}
	return marks, keys
}

// latencyMetrics are calls' p50 and p95, and any other that a requirement names.
func latencyMetrics(s *capacity.Search) []string {
	names := []string{"calls.p50", "calls.p95"}
	for _, g := range s.Gates() {
		if g.Unit == present.Milliseconds && !slices.Contains(names, g.Name) {
			names = append(names, g.Name)
		}
	}
	return names
}

func againstRate(steps []*capacity.Step, metric string) (points []plotter.XY) {
	for _, step := range steps {
		value := step.Figures[metric]
		if !math.IsNaN(float64(value)) {
			points = append(points, chart.XY(step.Rate, float64(value)))
		}
	}
	return points
}

// limitLine marks a requirement's limit across a panel.
func limitLine(x chart.Axis, limit float64, name string) []chart.Mark {
	return []chart.Mark{
		chart.Segments(chart.Dashed(chart.Slate), chart.Rect(x.Min, limit, x.Max, limit)),
		chart.Notes(chart.Slate, chart.Note{At: chart.XY(x.ValueAt(0.2), limit), Text: name}),
	}
}
