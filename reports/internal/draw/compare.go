package draw

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// OfComparison lists a comparison's figures, without those that would have nothing to show.
func OfComparison(c *compare.Comparison) []*chart.Plot {
	figures := []*chart.Plot{overlaidPercentiles(c)}
	if slices.ContainsFunc(c.Shown, func(m gate.Metric) bool { return m.Name == c.Variants[0].Cost().Metric }) {
		figures = append(figures, tradeOff(c))
	}
	for _, m := range c.Shown {
		figures = append(figures, metricByVariant(c, m))
	}
	return slices.DeleteFunc(figures, func(f *chart.Plot) bool { return f == nil })
}

func shortLabel(v *compare.Variant) string { return chart.Shorten(v.Label(), 130) }

func overlaidPercentiles(c *compare.Comparison) *chart.Plot {
	var samples int64
	var ends []figure.Figure
	for _, v := range c.Variants {
		l := v.Summary.Iterations.Latency
		samples, ends = max(samples, l.Count), append(ends, l.Min, l.Max)
	}
	if samples == 0 {
		return nil
	}
	lo, hi := chart.Extent(ends...)
	x, y := chart.PercentileAxis(samples), chart.LatencyAxis("Latency of an iteration", lo, hi*1.1)
	curves := make([][]plotter.XY, len(c.Variants))
	for i, v := range c.Variants {
		it := v.Summary.Iterations
		if it.Total > 0 {
			curves[i] = percentileCurve(it.Latency.Distribution.WithLost(it.Total-it.Latency.Count), x)
		}
	}
	differs := func(curve []plotter.XY) bool { return !slices.Equal(curve, curves[0]) }
	if len(curves) > 1 && !slices.ContainsFunc(curves, differs) {
		return nil
	}
	var marks []chart.Mark
	var keys chart.Legend
	caption := "Each curve covers all of a variant's rounds; lower is faster, " +
		"and one that meets the top has reached its failed iterations."
	widened := ""
	for i, curve := range curves {
		if curve == nil {
			continue
		}
		style := chart.SeriesStyle(i)
		keys = append(keys, chart.LineKey(c.Variants[i].Label(), style))
		for _, later := range curves[i+1:] {
			if hides(later, curve, y) {
				style.Width, widened = min(style.Width+3, 14), " A curve is wider where another would hide it."
			}
		}
		marks = append(marks, chart.Line(style, curve...))
	}
	return &chart.Plot{
		Name: "percentiles", Title: "Percentiles", Topic: present.LatencyTopic,
		Caption: caption + widened,
		Drawing: chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, marks...)),
	}
}

// hides reports whether one curve runs within a line's width of another for most of the way.
func hides(over, under []plotter.XY, y chart.Axis) bool {
	near := 0
	for i := range min(len(over), len(under)) {
		if math.Abs(y.Position(over[i].Y)-y.Position(under[i].Y)) < 1.5/float64(chart.PanelHeight) {
			near++
		}
	}
	return 4*near > 3*len(under)
}

func metricByVariant(c *compare.Comparison, m gate.Metric) *chart.Plot {
	var names []string
	var bars []chart.Mark
	var intervals []chart.Box
	var values []chart.Note
	var smallest, largest float64
	for i, v := range c.Variants {
		change, row := v.Change(m.Name), float64(i)
		names = append(names, shortLabel(v))
		end := 0.0
		if change.Value.Known() {
			end = float64(change.Value)
			bars = append(bars, chart.Boxes(chart.SeriesStyle(i).Color, chart.Rect(0, row-0.3, end, row+0.3)))
		}
		smallest = min(smallest, end)
		bounds := change.Range()
		if bounds.Low.Known() && bounds.High.Known() {
			intervals = append(intervals, chart.Rect(float64(bounds.Low), row, float64(bounds.High), row))
			end = max(end, float64(bounds.High))
		}
		note := chart.Note{At: chart.XY(max(end, 0), row), Text: m.Unit.Format(change.Value)}
		largest, values = max(largest, end), append(values, note)
	}
	if len(bars) == 0 {
		return nil
	}
	for i, v := range c.Variants {
		if math.IsInf(float64(v.Change(m.Name).Value), 1) { // no bar would look like the best
			values[i].At.X = largest * 1.13
			bars = append(bars,
				chart.Boxes(chart.SeriesStyle(i).Color, chart.Rect(0, float64(i)-0.3, values[i].At.X, float64(i)+0.3)))
		}
	}
	x := chart.FromZero(wording.Heading(m.Name), m.Unit, largest*1.2)
	x.Min = smallest
	if m.Unit == present.Share {
		x.Max = min(x.Max, 1.19) // room for a label, and none for a tick past 100%
	}
	marks := slices.Concat(bars,
		[]chart.Mark{chart.Segments(chart.Solid(chart.Ink), intervals...), chart.Tags(values...)})
	return &chart.Plot{
		Name: "metric-" + slug(m.Name), Title: wording.Heading(m.Name) + " by " + c.Varied(),
		Topic:   present.MetricsTopic,
		Caption: "A line at a bar's end is the 95% interval of its change from the baseline.",
		Drawing: chart.New(x, nil,
			chart.NewPanel(chart.RowAxis("", names), max(80, 24*vg.Length(len(names))), marks...)),
	}
}
