package draw

import (
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func overTime(s *reports.Summary) *chart.Plot {
	points := s.Series.Points
	if len(points) == 0 || s.Calls.Total == 0 {
		return nil
	}
	// In a burst of single calls, every latency belongs to the first step.
	atOnce := points[0].Calls == s.Calls.Total
	rates, keys, end := ratePanel(s, atOnce)
	start := stats.Millis(points[0].Start)
	f := &chart.Plot{Name: "over-time", Title: "Rate and latency over time", Topic: present.TimeTopic, Wide: true}
	x := chart.Axis{Label: "Time since the run began", Unit: present.Elapsed, Min: start, Max: end + (end-start)/100}
	ch := chart.New(x, keys, rates)
	switch {
	case s.Calls.OK == 0:
		f.Caption = "Bars are the rate at which calls ended; none succeeded, so there is no latency to show."
	case atOnce:
		f.Caption = "Bars are the rate at which calls ended, and dots are their latencies, which can only rise, " +
			"as all were due together."
		ch.Panels = append(ch.Panels, endingsPanel(s.Timeline.Rows))
	default:
		f.Caption = "Above, bars that fall short of the calls due mean a backlog; " +
			"below is the latency of the ok calls that came due at each moment."
		latencies, more := latencyPanel(s.Series)
		ch.Panels, ch.Legend = append(ch.Panels, latencies), append(ch.Legend, more...)
	}
	f.Drawing = ch
	return f
}

// rateBars are a series' steps, joined until each bar holds enough calls to be more than noise.
type rateBars struct {
	points []summary.Point
	join   int
	edges  []float64
}

// barsOf gives the steps left over to the last bar, and stops it where the run did:
// a bar that the run only partly filled would show a fall in the rate that never was.
func barsOf(s *reports.Summary) rateBars {
	points := s.Series.Points
	wanted := int(min(max(s.Calls.Total/25, 24), 64))
	b := rateBars{points: points, join: (len(points) + wanted - 1) / wanted}
	for i := range max(1, (len(points)-1)/b.join) {
		b.edges = append(b.edges, stats.Millis(points[i*b.join].Start))
	}
	end := max(stats.Millis(points[len(points)-1].Start), b.edges[0]+float64(s.Wall))
	if end == b.edges[0] {
		end += stats.Millis(s.Series.Step)
	}
	b.edges = append(b.edges, end)
	return b
}

// edge is the time at which a bar starts, or a fraction of the way through it.
func (b rateBars) edge(at float64) float64 {
	i := min(int(at), len(b.edges)-2)
	return b.edges[i] + (at-float64(i))*(b.edges[i+1]-b.edges[i])
}

// rates is each bar's count a second.
func (b rateBars) rates(count func(summary.Point) int64) []float64 {
	rates := make([]float64, len(b.edges)-1)
	for i, p := range b.points {
		bar := min(i/b.join, len(rates)-1)
		rates[bar] += float64(count(p)) * 1000 / (b.edges[bar+1] - b.edges[bar])
	}
	return rates
}

func ratePanel(s *reports.Summary, atOnce bool) (p chart.Panel, keys chart.Legend, end float64) {
	bars := barsOf(s)
	rate, edge := bars.rates, bars.edge
	marks, keys, tallest := chart.Stack([]chart.Layer{
		{Name: "ended ok", Colour: chart.Sky, Values: rate(func(p summary.Point) int64 { return p.OK })},
		{Name: "failed", Colour: chart.Vermillion, Values: rate(func(p summary.Point) int64 { return p.Failed })},
	}, edge)
	steps := func(name string, style draw.LineStyle, rates []float64) {
		var corners []plotter.XY
		for i, r := range rates {
			corners = append(corners, chart.XY(edge(float64(i)), r), chart.XY(edge(float64(i+1)), r))
		}
		marks, keys = append(marks, chart.Line(style, corners...)), append(keys, chart.LineKey(name, style))
		tallest = max(tallest, slices.Max(rates))
	}
	if !atOnce {
		steps("calls due", chart.Thin(chart.Ink), rate(func(p summary.Point) int64 { return p.Calls }))
		// The attempts of unfinished calls are not in the record, and would show as a fall.
		if s.Attempts.Total != s.Calls.Total && s.Calls.Unfinished == 0 {
			steps("attempts", chart.Dashed(chart.Slate), rate(func(p summary.Point) int64 { return p.Attempts }))
		}
	}
	if s.Iterations.Dropped > 0 {
		steps("iterations dropped", chart.Dashed(chart.Vermillion),
			rate(func(p summary.Point) int64 { return p.Dropped }))
	}
	p = chart.NewPanel(chart.FromZero("Per second", present.Count, tallest), 140, marks...)
	return p, keys, slices.Max(bars.edges)
}

func latencyPanel(series summary.Series) (chart.Panel, chart.Legend) {
	var p50, p95, longest []plotter.XY
	var all []figure.Figure
	for _, p := range series.Points {
		if p.Calls == 0 {
			continue // a line breaks where calls were lost, not where none was due
		}
		at := stats.Millis(p.Start + series.Step/2)
		p50 = append(p50, chart.XY(at, float64(p.P50)))
		p95 = append(p95, chart.XY(at, float64(p.P95)))
		longest = append(longest, chart.XY(at, float64(p.Max)))
		all = append(all, p.P50, p.Max)
	}
	lo, hi := chart.Extent(all...)
	marks := []chart.Mark{chart.Line(chart.Thin(chart.Grey), longest...), chart.Line(chart.SeriesStyle(1), p95...),
		chart.Line(chart.SeriesStyle(0), p50...)}
	return chart.NewPanel(chart.LatencyAxis("Latency", lo, hi), 150, marks...),
		chart.Legend{chart.LineKey("p50", chart.SeriesStyle(0)), chart.LineKey("p95", chart.SeriesStyle(1)),
			chart.LineKey("max", chart.Thin(chart.Grey))}
}

// endingsPanel has a dot for each row's call, at the time that it ended.
func endingsPanel(rows []summary.Row) chart.Panel {
	ended := map[record.Outcome][]plotter.XY{}
	var longest float64
	for _, r := range rows {
		latency := stats.Millis(r.End - r.Due)
		ended[r.Outcome] = append(ended[r.Outcome], chart.XY(stats.Millis(r.End), latency))
		longest = max(longest, latency)
	}
	marks := []chart.Mark{chart.Dots(chart.Dot(chart.Sky, 3), ended[record.OK]...),
		chart.Dots(chart.Dot(chart.Vermillion, 3), ended[record.Failed]...)}
	return chart.NewPanel(chart.FromZero("Latency", present.Milliseconds, longest), 110, marks...)
}
