package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/capacity"
)

// SaveCapacity is Save for a capacity search.
func SaveCapacity(dir string, s *capacity.Search, format string) ([]string, error) {
	return save(dir, CapacityFigures(s), s.Brief(false).Title, format)
}

// CapacityFigures draws latency and success against rate.
func CapacityFigures(s *capacity.Search) []*Figure {
	steps := s.Sorted()
	lowest, highest := steps[0].Rate, steps[len(steps)-1].Rate
	x := fromZero("Iterations a second", present.Count, highest)
	if highest > 50*lowest {
		x = axis{label: x.label + " (log scale)", unit: present.Count, min: lowest / 1.2, max: highest * 1.2, log: true}
	}
	var keys legend
	var latency []mark
	var seen []figure.Figure
	for i, metric := range latencyMetrics(s) {
		points := againstRate(steps, metric)
		for _, p := range points {
			seen = append(seen, figure.Figure(p.Y))
		}
		style := seriesStyle(i)
		latency, keys = append(latency, line(style, points...), dots(dot(style.Color, 2.5), points...)), append(keys, lineKey(metric, style))
	}
	for _, g := range s.Gates() {
		if limit := float64(g.Limit); g.Unit == present.Milliseconds {
			seen = append(seen, g.Limit)
			latency = append(latency, segments(dashed(slate), box{x.min, limit, x.max, limit}), notes(slate, note{xy(x.valueAt(0.2), limit), g.String()}))
		}
	}
	var passed, failed []plotter.XY
	for _, step := range steps {
		if at := xy(step.Rate, float64(step.Figures["iterations.success"])); step.Passed {
			passed = append(passed, at)
		} else if !math.IsNaN(at.Y) {
			failed = append(failed, at)
		}
	}
	success := []mark{line(thin(slate), againstRate(steps, "iterations.success")...), dots(dot(vermillion, 4.5), failed...), dots(dot(sky, 3), passed...)}
	keys = append(keys, dotKey("step passed", dot(sky, 3)), dotKey("step failed", dot(vermillion, 4.5)))
	if rate := float64(s.Rate); s.Rate.Known() {
		rule := segments(thin(ink), box{rate, 0, rate, math.Inf(1)})
		latency, success = append(latency, rule), append(success, rule)
		keys = append(keys, lineKey("confirmed: "+present.PerSecond.Format(s.Rate), thin(ink)))
	}
	lo, hi := extent(seen...)
	return []*Figure{{
		Name: "capacity", Title: "Latency and success against rate", Topic: capacity.StepsTopic, Wide: true,
		Caption: "Each dot is one step; a latency at the very top is infinite, because failed work ranks as infinitely slow.",
		drawing: chart{x: x, legend: keys, panels: []panel{{latencyAxis("Latency", lo, hi*1.15), panelHeight, latency}, {shareAxis("Success"), 110, success}}},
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
		if value := step.Figures[metric]; !math.IsNaN(float64(value)) {
			points = append(points, xy(step.Rate, float64(value)))
		}
	}
	return points
}
