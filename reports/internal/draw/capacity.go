package draw

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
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
	for i, metric := range latencyMetrics(s) {
		points := againstRate(steps, metric)
		for _, p := range points {
			seen = append(seen, figure.Figure(p.Y))
		}
		style := chart.SeriesStyle(i)
		latency = append(latency, chart.Line(style, points...), chart.Dots(chart.Dot(style.Color, 2.5), points...))
		keys = append(keys, chart.LineKey(metric, style))
	}
	for _, g := range s.Gates() {
		limit := float64(g.Limit)
		if g.Unit == present.Milliseconds {
			seen = append(seen, g.Limit)
			latency = append(latency, chart.Segments(chart.Dashed(chart.Slate), chart.Rect(x.Min, limit, x.Max, limit)),
				chart.Notes(chart.Slate, chart.Note{At: chart.XY(x.ValueAt(0.2), limit), Text: g.String()}))
		}
	}
	var passed, failed []plotter.XY
	for _, step := range steps {
		at := chart.XY(step.Rate, float64(step.Figures["iterations.success"]))
		if step.Passed {
			passed = append(passed, at)
		} else if !math.IsNaN(at.Y) {
			failed = append(failed, at)
		}
	}
	success := []chart.Mark{chart.Line(chart.Thin(chart.Slate), againstRate(steps, "iterations.success")...),
		chart.Dots(chart.Dot(chart.Vermillion, 4.5), failed...), chart.Dots(chart.Dot(chart.Sky, 3), passed...)}
	keys = append(keys, chart.DotKey("step passed", chart.Dot(chart.Sky, 3)),
		chart.DotKey("step failed", chart.Dot(chart.Vermillion, 4.5)))
	rate := float64(s.Rate)
	if s.Rate.Known() {
		rule := chart.Segments(chart.Thin(chart.Ink), chart.Rect(rate, 0, rate, math.Inf(1)))
		latency, success = append(latency, rule), append(success, rule)
		keys = append(keys, chart.LineKey("confirmed: "+present.PerSecond.Format(s.Rate), chart.Thin(chart.Ink)))
	}
	lo, hi := chart.Extent(seen...)
	caption := "Each dot is one step."
	if slices.Contains(seen, figure.Figure(math.Inf(1))) {
		caption += " A latency at the very top is infinite, because failed work ranks as infinitely slow."
	}
	return []*chart.Plot{{
		Name: "capacity", Title: "Latency and success against rate", Topic: present.StepsTopic, Wide: true,
		Caption: caption,
		Drawing: chart.New(x, keys,
			chart.NewPanel(chart.LatencyAxis("Latency", lo, hi*1.15), chart.PanelHeight, latency...),
			chart.NewPanel(chart.ShareAxis("Success"), 110, success...)),
	}}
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
