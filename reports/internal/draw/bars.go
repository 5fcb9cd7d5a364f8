package draw

import (
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// bars are counts over time. Point i is what happened from edge i to the next.
type bars struct {
	points []summary.Point
	edges  []time.Duration
}

// edge is the time at which a bar starts, or a fraction of the way through it.
func (b bars) edge(at float64) float64 {
	i := min(int(at), len(b.edges)-2)
	return stats.Millis(b.edges[i]) + (at-float64(i))*stats.Millis(b.edges[i+1]-b.edges[i])
}

// rates is each bar's count a second.
func (b bars) rates(of func(summary.Point) int64) (rates []float64) {
	for i, p := range b.points {
		rates = append(rates, float64(of(p))/(b.edges[i+1]-b.edges[i]).Seconds())
	}
	return rates
}

// A count is one colour of the bars.
type count struct {
	name   string
	colour color.NRGBA
	of     func(summary.Point) int64
}

// A ratePlot is stacked bars, and the lines that go over them.
type ratePlot struct {
	bars
	marks   []chart.Mark
	keys    chart.Legend
	tallest float64
	values  []present.Phrases // of each bar, for its hover
}

func (b bars) stack(counts ...count) *ratePlot {
	r := &ratePlot{bars: b, values: make([]present.Phrases, len(b.points))}
	var layers []chart.Layer
	for _, c := range counts {
		rates := b.rates(c.of)
		layers = append(layers, chart.Layer{Name: c.name, Colour: c.colour, Values: rates})
		r.note(c.name, rates)
	}
	r.marks, r.keys, r.tallest = chart.Stack(layers, b.edge)
	return r
}

func (r *ratePlot) note(name string, rates []float64) {
	for i, rate := range rates {
		r.values[i].AddIf(rate > 0, "%s %s", name, present.PerSecond.Format(figure.Figure(rate)))
	}
}

// line adds rates as steps, unless all are zero.
func (r *ratePlot) line(name string, style draw.LineStyle, rates []float64) {
	if slices.Max(rates) == 0 {
		return
	}
	var corners []plotter.XY
	for i, rate := range rates {
		corners = append(corners, chart.XY(r.edge(float64(i)), rate), chart.XY(r.edge(float64(i+1)), rate))
	}
	r.marks, r.keys = append(r.marks, chart.Line(style, corners...)), append(r.keys, chart.LineKey(name, style))
	r.tallest = max(r.tallest, slices.Max(rates))
	r.note(name, rates)
}

func (r *ratePlot) chart() chart.Chart {
	var hovers []chart.Hover
	for i, values := range r.values {
		hovers = append(hovers, timeHover(r.edges[i], r.edges[i+1], values))
	}
	x := chart.TimeAxis("Time since the run began", r.edges[0], r.edges[len(r.edges)-1])
	y := chart.FromZero("Per second", present.Count, r.tallest)
	return chart.New(x, r.keys, chart.NewPanel(y, 140, append(r.marks, chart.Hovers(hovers...))...))
}

func timeHover(from, to time.Duration, values present.Phrases) chart.Hover {
	if len(values) == 0 {
		values.Add("none")
	}
	return chart.Column(stats.Millis(from), stats.Millis(to),
		present.FormatClock(from)+" to "+present.FormatClock(to)+": "+values.String())
}

// A curve is one figure of latency, over time.
type curve struct {
	name  string
	style draw.LineStyle
	of    func(summary.Point) figure.Figure
}

var slowest = curve{"max", chart.Thin(chart.Slate), func(p summary.Point) figure.Figure { return p.Max }}

// addLatency gives a chart a panel of curves, with the first on top.
func addLatency(ch *chart.Chart, step time.Duration, points []summary.Point, curves ...curve) {
	lines := make([][]plotter.XY, len(curves))
	var all []figure.Figure
	var hovers []chart.Hover
	for _, p := range points {
		if p.Calls+p.Due == 0 {
			continue // a line breaks where work was lost, not where none was due
		}
		var values present.Phrases
		for i, c := range curves {
			lines[i] = append(lines[i], chart.XY(stats.Millis(p.Start+step/2), float64(c.of(p))))
			all = append(all, c.of(p))
			values.AddIf(c.of(p).Known(), "%s %s", c.name, present.Milliseconds.Format(c.of(p)))
		}
		hovers = append(hovers, timeHover(p.Start, p.Start+step, values))
	}
	marks := []chart.Mark{chart.Hovers(hovers...)}
	for i, c := range curves {
		marks = slices.Insert(marks, 0, chart.Line(c.style, lines[i]...))
		ch.Legend = append(ch.Legend, chart.LineKey(c.name, c.style))
	}
	lo, hi := chart.Extent(all...)
	ch.Panels = append(ch.Panels, chart.NewPanel(chart.LatencyAxis("Latency", lo, hi), 150, marks...))
}
