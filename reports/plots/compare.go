package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/gate"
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

func shortLabel(v *compare.Variant) string { return fitEnds(textStyle(smallText, ink), v.Label(), 130) }

func overlaidPercentiles(c *compare.Comparison) *Figure {
	var samples int64
	var ends []figure.Figure
	for _, v := range c.Variants {
		l := v.Summary.Iterations.Latency
		samples, ends = max(samples, l.Count), append(ends, l.Min, l.Max)
	}
	if samples == 0 {
		return nil
	}
	lo, hi := extent(ends...)
	x, y := percentileAxis(samples), latencyAxis("Latency of an iteration", lo, hi*1.1)
	curves := make([][]plotter.XY, len(c.Variants))
	for i, v := range c.Variants {
		if it := v.Summary.Iterations; it.Total > 0 {
			curves[i], _, _ = percentileCurve(it.Latency.Distribution.WithLost(it.Total-it.Latency.Count), x)
		}
	}
	var marks []mark
	var keys legend
	caption := "Each curve covers all of a variant's rounds; lower is faster, and one that meets the top has reached its failed iterations."
	widened := ""
	for i, curve := range curves {
		if curve == nil {
			continue
		}
		style := seriesStyle(i)
		keys = append(keys, lineKey(c.Variants[i].Label(), style))
		for _, later := range curves[i+1:] {
			if hides(later, curve, y) {
				style.Width, widened = min(style.Width+3, 14), " A curve is wider where another would hide it."
			}
		}
		marks = append(marks, line(style, curve...))
	}
	return &Figure{
		Name: "percentiles", Title: "Percentiles", Topic: compare.VerdictsTopic,
		Caption: caption + widened,
		drawing: chart{x: x, legend: keys, panels: []panel{{y, panelHeight, marks}}},
	}
}

// hides reports whether one curve runs within a line's width of another for most of the way.
func hides(over, under []plotter.XY, y axis) bool {
	near := 0
	for i := range min(len(over), len(under)) {
		if math.Abs(y.position(over[i].Y)-y.position(under[i].Y)) < 1.5/float64(panelHeight) {
			near++
		}
	}
	return 4*near > 3*len(under)
}

func metricByVariant(c *compare.Comparison, index int, m gate.Metric) *Figure {
	var names []string
	var bars, baselines, intervals []box
	var values []tag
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
		largest, values = max(largest, end), append(values, tag{note: note{xy(max(end, 0), row), m.Unit.Format(change.Value)}})
	}
	if len(bars)+len(baselines) == 0 {
		return nil
	}
	x := fromZero(m.Name, m.Unit, largest*1.2)
	if x.min = smallest; m.Unit == present.Share {
		x.max = min(x.max, 1.19) // room for a label, and none for a tick past 100%
	}
	marks := []mark{boxes(grey, baselines...), boxes(sky, bars...), segments(solid(ink), intervals...), tags(values...)}
	return &Figure{
		Name: "metric-" + slug(m.Name), Title: compare.Heading(m.Name) + " by " + c.Varied(), Topic: compare.MetricsTopic,
		Caption: "The grey bar is the baseline; a black line is the interval of the change from it.",
		drawing: chart{x: x, panels: []panel{{rowAxis("", names), max(80, 24*vg.Length(len(names))), marks}}},
	}
}
