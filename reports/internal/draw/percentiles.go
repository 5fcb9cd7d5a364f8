package draw

import (
	"math"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
)

func percentiles(s *reports.Summary) *chart.Plot {
	calls := s.Calls.Latency
	if calls.Count == 0 {
		return nil
	}
	x := chart.PercentileAxis(calls.Count)
	lo, hi := chart.Extent(calls.Min, calls.Max)
	curve, low, high := percentileCurve(calls.Distribution, x)
	marks := []chart.Mark{chart.Band(chart.Faint(chart.Blue), low, high)}
	keys := chart.Legend{chart.LineKey("ok calls", chart.SeriesStyle(0)),
		chart.BoxKey("95% interval", chart.Faint(chart.Blue))}

	iterations := s.Iterations.Latency
	if !s.Run.Scenario.OneCall && iterations.Count > 0 {
		lo, hi = chart.Extent(calls.Min, calls.Max, iterations.Min, iterations.Max)
		whole, _, _ := percentileCurve(iterations.Distribution, x)
		style := chart.SeriesStyle(1)
		style.Width = 4 // so that it shows where the calls' curve lies on it
		marks, keys = append(marks, chart.Line(style, whole...)), append(keys, chart.LineKey("ok iterations", style))
	}
	lost := s.LostCalls()
	if lost > 0 {
		all, _, _ := percentileCurve(calls.Distribution.WithLost(lost), x)
		name := "all calls, failures as infinite"
		if lost > s.Calls.Failed {
			name = "all calls, any left unanswered as infinite"
		}
		marks = append(marks, chart.Line(chart.Dashed(chart.Vermillion), all...))
		keys = append(keys, chart.LineKey(name, chart.Dashed(chart.Vermillion)))
	}
	marks = append(marks, chart.Line(chart.SeriesStyle(0), curve...), percentileHovers(calls.Distribution, x))
	return &chart.Plot{
		Name: "percentiles", Title: "Percentiles", Topic: present.LatencyTopic,
		Caption: "The curve is the time within which that share of calls returned; where the band meets the top, " +
			"the run is too small to bound it.",
		Drawing: chart.New(x, keys,
			chart.NewPanel(chart.LatencyAxis("Latency", lo, hi*1.1), chart.PanelHeight, marks...)),
	}
}

// percentileHovers give the value at each tick.
func percentileHovers(d stats.Distribution, x chart.Axis) chart.Mark {
	var hovers []chart.Hover
	for _, t := range x.Ticks {
		text := t.Label + ": " + present.Milliseconds.FormatEstimate(figure.Of(d.Estimate(1-math.Pow(10, -t.Value))))
		hovers = append(hovers, chart.Column(t.Value-0.15, t.Value+0.15, text))
	}
	return chart.Hovers(hovers...)
}

// percentileCurve samples d and its interval along a percentileAxis. The curve
// ends with its first infinite value, which is drawn at the top.
func percentileCurve(d stats.Distribution, x chart.Axis) (curve, low, high []plotter.XY) {
	const steps = 160
	for i := range steps + 1 {
		nines := x.Max * float64(i) / steps
		e := d.Estimate(1 - math.Pow(10, -nines))
		curve = append(curve, chart.XY(nines, e.Value))
		if e.Low > 0 || math.IsInf(e.High, 1) { // not the first few ranks, which lack only a lower bound
			low, high = append(low, chart.XY(nines, e.Low)), append(high, chart.XY(nines, e.High))
		}
		if math.IsInf(e.Value, 1) {
			break
		}
	}
	return curve, low, high
}
