package draw

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/chart"
)

// An offer is a variant's cost and latency.
type offer struct {
	at     plotter.XY // cost and p50
	p95    float64
	name   string
	colour color.Color
}

func tradeOff(c *compare.Comparison) *chart.Plot {
	var offers []offer // the recommended one first, so that its name is never the one left out
	var keys chart.Legend
	var dearest float64
	var latencies []figure.Figure
	for i, v := range c.Variants {
		cost, p50, p95 := v.Cost().Value, v.Change("iterations.p50").Value, v.Change("iterations.p95").Value
		if !cost.Known() || !p50.Known() {
			continue
		}
		o := offer{chart.XY(float64(cost), float64(p50)), float64(p95), shortLabel(v), chart.SeriesStyle(i).Color}
		dearest = max(dearest, o.at.X)
		latencies = append(latencies, p50, p95)
		key := v.Label()
		if c.Recommended != nil && *c.Recommended == v.Name {
			key, o.name = key+" (recommended)", o.name+" (recommended)"
			offers = slices.Insert(offers, 0, o)
		} else {
			offers = append(offers, o)
		}
		keys = append(keys, chart.DotKey(key, chart.Dot(o.colour, 4.5)))
	}
	if len(offers) == 0 {
		return nil
	}
	lo, hi := chart.Extent(latencies...)
	x := chart.FromZero("Cost of 1,000 "+strings.TrimPrefix(c.Variants[0].Cost().Metric, "cost.per_1000_"),
		present.Dollars, dearest*1.15)
	y := chart.LatencyAxis("Latency of an iteration", lo, hi*1.1)
	caption := "A dot is p50, and its stem reaches p95; lower is faster, and further left is cheaper."
	if slices.ContainsFunc(offers, func(o offer) bool { return math.IsInf(o.p95, 1) }) {
		caption += " A stem that meets the top has no end: too many failed."
	}
	piles := pile(offers, x, y)
	if len(piles) < len(offers) {
		caption += " Variants in one place are rings around one dot."
	}
	return &chart.Plot{
		Name: "latency-against-cost", Title: "Latency against cost", Topic: present.LatencyTopic, Caption: caption,
		Drawing: chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, pileMarks(piles)...)),
	}
}

// pile groups the offers whose dots would hide each other.
func pile(offers []offer, x, y chart.Axis) (piles [][]offer) {
	for _, o := range offers {
		i := slices.IndexFunc(piles, func(p []offer) bool {
			return math.Abs(x.Position(p[0].at.X)-x.Position(o.at.X)) < 0.01 &&
				math.Abs(y.Position(p[0].at.Y)-y.Position(o.at.Y)) < 0.02
		})
		if i < 0 {
			i, piles = len(piles), append(piles, nil)
		}
		piles[i] = append(piles[i], o)
	}
	return piles
}

// pileMarks draws each pile as rings around its first offer, with one tag for all.
func pileMarks(piles [][]offer) []chart.Mark {
	var stems, points []chart.Mark
	var labels []chart.Note
	for _, p := range piles {
		ring := min(2.5, 10/vg.Length(len(p)))
		names := make([]string, len(p))
		for i, o := range slices.Backward(p) {
			stems = append(stems, chart.Segments(chart.Thin(o.colour), chart.Rect(o.at.X, o.at.Y, o.at.X, o.p95)))
			if !math.IsInf(o.p95, 1) {
				stems = append(stems, chart.Dots(chart.Dot(o.colour, 2), chart.XY(o.at.X, o.p95)))
			}
			points, names[i] = append(points, chart.Dots(chart.Dot(o.colour, 4.5+ring*vg.Length(i)), p[0].at)), o.name
		}
		rings := ring * vg.Length(len(p)-1)
		labels = append(labels, chart.Note{At: p[0].at, Text: strings.Join(names, ", "), Clear: rings})
	}
	return slices.Concat(stems, points, []chart.Mark{chart.Tags(labels...)})
}
