package draw

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/tuning"
)

// OfTuning plots latency against cost for the settings that were tried.
func OfTuning(t *tuning.Tuning) []*chart.Plot {
	var offers []offer
	var dearest, slowest float64
	for i, c := range slices.Backward(t.Choices()) {
		if c.Cost.Known() && c.Latency.Known() {
			at := chart.XY(float64(c.Cost), float64(c.Latency))
			offers = append(offers, offer{at, at.Y, c.Name, chart.SeriesStyle(i).Color})
			dearest, slowest = max(dearest, at.X), max(slowest, at.Y)
		}
	}
	if len(offers) == 0 {
		return nil
	}
	latencies := []figure.Figure{figure.Figure(slowest), figure.Figure(offers[0].at.Y)}
	dots, right := map[bool][]plotter.XY{}, dearest
	for _, p := range t.Tried {
		// Hopeless settings would squeeze the rest into a corner.
		if float64(p.Cost) <= 3*dearest && float64(p.Latency) <= 3*slowest {
			dots[p.Meets] = append(dots[p.Meets], chart.XY(float64(p.Cost), float64(p.Latency)))
			latencies, right = append(latencies, p.Latency), max(right, float64(p.Cost))
		}
	}
	limited := slices.IndexFunc(t.Today.Gates, func(g summary.GateResult) bool { return g.Metric == t.LatencyMetric })
	if limited >= 0 {
		latencies = append(latencies, t.Today.Gates[limited].Limit)
	}
	lo, hi := chart.Extent(latencies...)
	x := chart.FromZero("Cost of 1,000 iterations that succeed", present.Dollars, right*1.15)
	y := chart.LatencyAxis(t.LatencyMetric, lo, hi*1.1)
	meets, misses := chart.Dot(chart.Slate, 2.5), chart.Cross(chart.Grey, 2.5)
	marks := append([]chart.Mark{chart.Dots(misses, dots[false]...), chart.Dots(meets, dots[true]...)},
		pileMarks(pile(offers, x, y))...)
	if limited >= 0 {
		g := t.Today.Gates[limited]
		marks = append(limitLine(x, float64(g.Limit), g.Gate), marks...)
	}
	caption := "Each mark is one set of settings; lower is faster, and further left is cheaper."
	left := len(t.Tried) - len(dots[true]) - len(dots[false])
	if left > 0 {
		caption += fmt.Sprintf(" Not shown: %s, far slower or dearer.", present.FormatCount(left))
	}
	keys := chart.Legend{chart.DotKey("surely meets the requirements", meets), chart.DotKey("may not", misses)}
	for _, o := range offers {
		keys = append(keys, chart.DotKey(o.name, chart.Dot(o.colour, 4.5)))
	}
	return []*chart.Plot{{
		Name: "latency-against-cost", Title: "Latency against cost", Topic: present.VerdictsTopic, Caption: caption,
		Wide: true, Drawing: chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, marks...)),
	}}
}
