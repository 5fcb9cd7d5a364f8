package plots

import (
	"slices"
	"strings"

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

func tradeOff(c *compare.Comparison) *Figure {
	var stems, points []mark
	var names []note
	var keys legend
	var dearest float64
	var latencies []reports.Figure
	for i, v := range c.Variants {
		cost, p50, p95 := v.Cost().Value, v.Change("iterations.p50").Value, v.Change("iterations.p95").Value
		if !cost.Known() || !p50.Known() {
			continue
		}
		at, colour := xy(float64(cost), float64(p50)), seriesStyle(i).Color
		dearest, latencies = max(dearest, at.X), append(latencies, p50, p95)
		stems = append(stems, segments(thin(colour), box{at.X, at.Y, at.X, float64(p95)}), dots(dot(colour, 2), xy(at.X, float64(p95))))
		keys = append(keys, dotKey(v.Label(), dot(colour, 4.5)))
		if c.Recommended != nil && *c.Recommended == v.Name {
			points, names = append(points, dots(dot(colour, 5.5), at)), slices.Insert(names, 0, note{at, shortLabel(v) + ", recommended"})
		} else {
			points, names = slices.Insert(points, 0, dots(dot(colour, 4.5), at)), append(names, note{at, shortLabel(v)})
		}
	}
	if len(points) == 0 {
		return nil
	}
	lo, hi := extent(latencies...)
	return &Figure{
		Name: "latency-against-cost", Title: "Latency against cost", Topic: compare.VerdictsTopic,
		Caption: "A dot is p50, and its stem reaches p95; lower is faster, and further left is cheaper.",
		drawing: chart{x: fromZero("Cost of 1,000 "+strings.TrimPrefix(c.Variants[0].Cost().Metric, "cost.per_1000_"), dollars, dearest*1.15), legend: keys,
			panels: []panel{{latencyAxis("Latency of an iteration", lo, hi*1.1), panelHeight, slices.Concat(stems, points, []mark{tags(names...)})}}},
	}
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
		largest, values = max(largest, end), append(values, note{xy(max(end, 0), row), m.Unit.Format(change.Value)})
	}
	if len(bars)+len(baselines) == 0 {
		return nil
	}
	x := fromZero(m.Name, quantityOf(m.Unit), largest*1.2)
	if x.min = smallest; m.Unit == reports.Share {
		x.max = min(x.max, 1.19) // room for a label, and none for a tick past 100%
	}
	marks := []mark{boxes(grey, baselines...), boxes(sky, bars...), segments(solid(ink), intervals...), tags(values...)}
	return &Figure{
		Name: "metric-" + slug(m.Name), Title: compare.Heading(m.Name) + " by " + c.Varied(), Topic: compare.MetricsTopic,
		Caption: "The grey bar is the baseline; a black line is the interval of the change from it.",
		drawing: chart{x: x, panels: []panel{{rowAxis("", names), max(80, 24*vg.Length(len(names))), marks}}},
	}
}
