package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// ComparisonFigures lists a comparison's figures, without those that would have nothing to show.
func ComparisonFigures(c *compare.Comparison) []*Figure {
	figures := []*Figure{overlaidPercentiles(c), tradeOff(c)}
	for i, m := range c.Shown {
		figures = append(figures, metricByVariant(c, i, m))
	}
	return slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
}

// SaveComparison is Save for a comparison.
func SaveComparison(dir string, c *compare.Comparison, format string) ([]string, error) {
	return save(dir, ComparisonFigures(c), c.Brief(false).Title, format)
}

func shortLabel(v *compare.Variant) string { return fit(textStyle(smallText, ink), v.Label(), 120) }

func overlaidPercentiles(c *compare.Comparison) *Figure {
	var samples int64
	var ends []reports.Figure
	for _, v := range c.Variants {
		l := v.Summary.Iterations.Latency
		samples, ends = max(samples, l.Count), append(ends, l.Min, l.Max)
	}
	if samples == 0 {
		return nil
	}
	x := percentileAxis(samples)
	var marks []mark
	var keys legend
	for i, v := range c.Variants {
		if it := v.Summary.Iterations; it.Total > 0 {
			curve, _, _ := percentileCurve(it.Latency.Distribution.WithLost(it.Total-it.Latency.Count), x)
			marks, keys = append(marks, line(seriesStyle(i), curve...)), append(keys, lineKey(v.Label(), seriesStyle(i)))
		}
	}
	lo, hi := extent(ends...)
	return &Figure{
		Name: "percentiles", Title: "Percentiles", Topic: compare.VerdictsTopic,
		Caption: "Each curve covers all of a variant's rounds; lower is faster, and one that meets the top has reached its failed iterations.",
		drawing: chart{x: x, legend: keys, panels: []panel{{latencyAxis("Latency of an iteration", lo, hi*1.1), panelHeight, marks}}},
	}
}

func dollars(float64) unit { return unit{size: 1, prefix: "$"} }

func tradeOff(c *compare.Comparison) *Figure {
	var medians, tails, chosen []plotter.XY
	var stems []box
	var names []note
	var dearest float64
	var latencies []reports.Figure
	for _, v := range c.Variants {
		cost, p50, p95 := v.Change("cost.per_1000_calls").Value, v.Change("iterations.p50").Value, v.Change("iterations.p95").Value
		if !cost.Known() || !p50.Known() {
			continue
		}
		median := xy(float64(cost), float64(p50))
		medians, stems = append(medians, median), append(stems, box{median.X, median.Y, median.X, float64(p95)})
		dearest, latencies = max(dearest, median.X), append(latencies, p50, p95)
		name := note{median, shortLabel(v)}
		if p95.Known() {
			name.at.Y = float64(p95)
			tails = append(tails, name.at)
		}
		// Of labels that would touch, the first is written.
		if names = append(names, name); c.Recommended != nil && *c.Recommended == v.Name {
			chosen, names[0], names[len(names)-1] = append(chosen, median), name, names[0]
		}
	}
	if len(medians) == 0 {
		return nil
	}
	keys := legend{dotKey("p50", dot(blue, 4.5)), dotKey("p95", dot(sky, 3))}
	if chosen != nil {
		keys = append(keys, dotKey("recommended", dot(orange, 6)))
	}
	lo, hi := extent(latencies...)
	marks := []mark{segments(thin(sky), stems...), dots(dot(sky, 3), tails...), dots(dot(orange, 7.5), chosen...), dots(dot(blue, 4.5), medians...), notes(ink, names...)}
	return &Figure{
		Name: "latency-against-cost", Title: "Latency against cost", Topic: compare.VerdictsTopic,
		Caption: "Lower is faster and further left is cheaper.",
		drawing: chart{x: fromZero("Cost of 1,000 calls", dollars, dearest*1.05), legend: keys,
			panels: []panel{{latencyAxis("Latency of an iteration", lo, hi*1.1), panelHeight, marks}}},
	}
}

func quantityOf(u reports.Unit) quantity {
	switch u {
	case reports.Milliseconds:
		return milliseconds
	case reports.Share:
		return share
	case reports.Dollars:
		return dollars
	}
	return number
}

func metricByVariant(c *compare.Comparison, index int, m reports.Metric) *Figure {
	var names []string
	var bars, baselines, intervals []box
	var values []note
	var smallest, largest float64
	for i, v := range c.Variants {
		change, row := v.Changes[index], float64(i)
		names = append(names, shortLabel(v))
		end := 0.0
		if bar := (box{0, row - 0.3, float64(change.Value), row + 0.3}); change.Value.Known() && v.Verdict == compare.Baseline {
			baselines, end = append(baselines, bar), bar.x1
		} else if change.Value.Known() {
			bars, end = append(bars, bar), bar.x1
		}
		smallest = min(smallest, end)
		if i := change.Range(); i.Low.Known() && i.High.Known() {
			intervals, end = append(intervals, box{float64(i.Low), row, float64(i.High), row}), max(end, float64(i.High))
		}
		largest, values = max(largest, end), append(values, note{xy(math.Max(end, 0), row), m.Unit.Format(change.Value)})
	}
	if len(bars)+len(baselines) == 0 {
		return nil
	}
	x := fromZero(m.Name, quantityOf(m.Unit), largest*1.2)
	x.min = smallest
	marks := []mark{boxes(grey, baselines...), boxes(sky, bars...), segments(solid(ink), intervals...), tags(values...)}
	return &Figure{
		Name: "metric" + slug(m.Name), Title: compare.Heading(m.Name) + " by " + c.Varied(), Topic: compare.MetricsTopic,
		Caption: "The grey bar is the baseline; a black line is the interval of the change from it.",
		drawing: chart{x: x, panels: []panel{{rowAxis("", names), max(80, 24*vg.Length(len(names))), marks}}},
	}
}

// tags writes each note to the right of its point.
func tags(all ...note) mark {
	return func(f frame) {
		for _, n := range all {
			write(f.Canvas, textStyle(smallText, ink), text.XLeft, f.at(n.at).Add(vg.Point{X: 6}), n.text)
		}
	}
}
