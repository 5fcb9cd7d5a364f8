package plots

import (
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

func percentiles(s *reports.Summary) *Figure {
	calls := s.Calls.Latency
	if calls.Count == 0 {
		return nil
	}
	x := percentileAxis(calls.Count)
	lo, hi := extent(calls.Min, calls.Max)
	curve, low, high := percentileCurve(calls.Distribution, x)
	marks := []mark{band(faint(blue), low, high)}
	keys := legend{lineKey("ok calls", seriesStyle(0)), boxKey("95% interval", faint(blue))}

	if iterations := s.Iterations.Latency; !s.Run.Scenario.OneCall && iterations.Count > 0 {
		lo, hi = extent(calls.Min, calls.Max, iterations.Min, iterations.Max)
		whole, _, _ := percentileCurve(iterations.Distribution, x)
		style := seriesStyle(1)
		style.Width = 4 // so that it shows where the calls' curve lies on it
		marks, keys = append(marks, line(style, whole...)), append(keys, lineKey("ok iterations", style))
	}
	if lost := s.LostCalls(); lost > 0 {
		all, _, _ := percentileCurve(calls.Distribution.WithLost(lost), x)
		name := "all calls, failures as infinite"
		if lost > s.Calls.Failed {
			name = "all calls, any left unanswered as infinite"
		}
		marks, keys = append(marks, line(dashed(vermillion), all...)), append(keys, lineKey(name, dashed(vermillion)))
	}
	marks = append(marks, line(seriesStyle(0), curve...))
	return &Figure{
		Name: "percentiles", Title: "Percentiles", Topic: present.LatencyTopic,
		Caption: "The curve is the time within which that share of calls returned; where the band meets the top, the run is too small to bound it.",
		drawing: chart{x: x, legend: keys, panels: []panel{{latencyAxis("Latency", lo, hi*1.1), panelHeight, marks}}},
	}
}

// percentileAxis counts nines, which stretches the tail: p90 is at 1 and p99 at 2.
// It ends with the largest of so many samples.
func percentileAxis(samples int64) axis {
	reach := max(math.Log10(float64(samples)), 1)
	a := axis{label: "Percentile", max: reach * 1.2}
	ticks := []plot.Tick{{Value: 0.5, Label: "p50"}, {Value: 0.9, Label: "p90"}}
	if reach < 2.01 {
		ticks = append(ticks, plot.Tick{Value: 0.95, Label: "p95"})
	}
	for q, label := 0.99, "p99."; len(label) < 9; q, label = 0.9+q/10, label+"9" {
		ticks = append(ticks, plot.Tick{Value: q, Label: strings.TrimSuffix(label, ".")})
	}
	for _, t := range ticks {
		if t.Value = -math.Log10(1 - t.Value); t.Value <= reach+1e-6 {
			a.ticks = append(a.ticks, t)
		}
	}
	a.ticks = append(a.ticks, plot.Tick{Value: a.max, Label: "max"})
	return a
}

// percentileCurve samples d and its interval along a percentileAxis. The curve
// ends with its first infinite value, which is drawn at the top.
func percentileCurve(d stats.Distribution, x axis) (curve, low, high []plotter.XY) {
	const steps = 160
	for i := range steps + 1 {
		nines := x.max * float64(i) / steps
		e := d.Estimate(1 - math.Pow(10, -nines))
		curve = append(curve, xy(nines, e.Value))
		if e.Low > 0 || math.IsInf(e.High, 1) { // not the first few ranks, which lack only a lower bound
			low, high = append(low, xy(nines, e.Low)), append(high, xy(nines, e.High))
		}
		if math.IsInf(e.Value, 1) {
			break
		}
	}
	return curve, low, high
}
