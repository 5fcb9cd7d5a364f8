package plots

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
)

// An offer is a variant's cost and latency.
type offer struct {
	at     plotter.XY // cost and p50
	p95    float64
	name   string
	colour color.Color
}

func tradeOff(c *compare.Comparison) *Figure {
	var offers []offer // the recommended one first, so that its name is never the one left out
	var keys legend
	var dearest float64
	var latencies []figure.Figure
	for i, v := range c.Variants {
		cost, p50, p95 := v.Cost().Value, v.Change("iterations.p50").Value, v.Change("iterations.p95").Value
		if !cost.Known() || !p50.Known() {
			continue
		}
		o := offer{xy(float64(cost), float64(p50)), float64(p95), shortLabel(v), seriesStyle(i).Color}
		dearest, latencies, keys = max(dearest, o.at.X), append(latencies, p50, p95), append(keys, dotKey(v.Label(), dot(o.colour, 4.5)))
		if c.Recommended != nil && *c.Recommended == v.Name {
			o.name += " (recommended)"
			offers = slices.Insert(offers, 0, o)
		} else {
			offers = append(offers, o)
		}
	}
	if len(offers) == 0 {
		return nil
	}
	lo, hi := extent(latencies...)
	x := fromZero("Cost of 1,000 "+strings.TrimPrefix(c.Variants[0].Cost().Metric, "cost.per_1000_"), present.Dollars, dearest*1.15)
	y := latencyAxis("Latency of an iteration", lo, hi*1.1)
	caption := "A dot is p50, and its stem reaches p95; lower is faster, and further left is cheaper."
	piles := pile(offers, x, y)
	if len(piles) < len(offers) {
		caption += " Variants in one place are rings around one dot."
	}
	return &Figure{
		Name: "latency-against-cost", Title: "Latency against cost", Topic: compare.VerdictsTopic, Caption: caption,
		drawing: chart{x: x, legend: keys, panels: []panel{{y, panelHeight, pileMarks(piles)}}},
	}
}

// pile groups the offers whose dots would hide each other.
func pile(offers []offer, x, y axis) (piles [][]offer) {
	for _, o := range offers {
		i := slices.IndexFunc(piles, func(p []offer) bool {
			return math.Abs(x.position(p[0].at.X)-x.position(o.at.X)) < 0.01 && math.Abs(y.position(p[0].at.Y)-y.position(o.at.Y)) < 0.02
		})
		if i < 0 {
			i, piles = len(piles), append(piles, nil)
		}
		piles[i] = append(piles[i], o)
	}
	return piles
}

// pileMarks draws each pile as rings around its first offer, with one tag for all.
func pileMarks(piles [][]offer) []mark {
	var stems, points []mark
	var labels []tag
	for _, p := range piles {
		ring := min(2.5, 10/vg.Length(len(p)))
		names := make([]string, len(p))
		for i, o := range slices.Backward(p) {
			stems = append(stems, segments(thin(o.colour), box{o.at.X, o.at.Y, o.at.X, o.p95}), dots(dot(o.colour, 2), xy(o.at.X, o.p95)))
			points, names[i] = append(points, dots(dot(o.colour, 4.5+ring*vg.Length(i)), p[0].at)), o.name
		}
		labels = append(labels, tag{note{p[0].at, strings.Join(names, ", ")}, ring * vg.Length(len(p)-1)})
	}
	return slices.Concat(stems, points, []mark{tags(labels...)})
}
