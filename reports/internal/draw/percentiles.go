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
	curve := percentileCurve(calls.Distribution, x)
	marks := []chart.Mark{percentileBand(calls.Distribution, curve)}
	keys := chart.Legend{chart.LineKey("ok calls", chart.SeriesStyle(0)),
		chart.BoxKey("95% interval", chart.Faint(chart.Blue))}

	iterations := s.Iterations.Latency
	if !s.Run.Scenario.OneCall && iterations.Count > 0 {
		lo, hi = chart.Extent(calls.Min, calls.Max, iterations.Min, iterations.Max)
		whole := percentileCurve(iterations.Distribution, x)
		style := chart.SeriesStyle(1)
		style.Width = 4 // so that it shows where the calls' curve lies on it
		marks, keys = append(marks, chart.Line(style, whole...)), append(keys, chart.LineKey("ok iterations", style))
	}
	lost := s.LostCalls()
	if lost > 0 {
		all := percentileCurve(calls.Distribution.WithLost(lost), x)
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
		text := t.Label + ": " + present.Milliseconds.FormatEstimate(figure.Of(d.Estimate(quantileAt(t.Value))))
		hovers = append(hovers, chart.Column(t.Value-0.15, t.Value+0.15, text))
	}
	return chart.Hovers(hovers...)
}

// quantileAt reads a place on a chart.PercentileAxis.
func quantileAt(nines float64) float64 { return 1 - math.Pow(10, -nines) }

// percentileCurve samples d along a chart.PercentileAxis. It ends with its first infinite value, drawn at the top.
func percentileCurve(d stats.Distribution, x chart.Axis) (curve []plotter.XY) {
	const steps = 160
	for i := range steps + 1 {
		nines := x.Max * float64(i) / steps
		curve = append(curve, chart.XY(nines, d.Quantile(quantileAt(nines))))
		if math.IsInf(curve[i].Y, 1) {
			break
		}
	}
	return curve
}

// percentileBand is the interval around d's curve.
func percentileBand(d stats.Distribution, curve []plotter.XY) chart.Mark {
	var low, high []plotter.XY
	for _, p := range curve {
		e := d.Estimate(quantileAt(p.X))
		if e.Low > 0 || math.IsInf(e.High, 1) { // not the first few ranks, which lack only a lower bound
			low, high = append(low, chart.XY(p.X, e.Low)), append(high, chart.XY(p.X, e.High))
		}
	}
	return chart.Band(chart.Faint(chart.Blue), low, high)
}
