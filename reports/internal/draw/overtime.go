package draw

import (
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func overTime(s *reports.Summary) *chart.Plot {
	series := s.Series
	if len(series.Points) == 0 || s.Calls.Total == 0 {
		return nil
	}
	// In a burst of single calls, every latency belongs to the first step.
	atOnce := series.Points[0].Calls == s.Calls.Total
	b, width := barsOf(s)
	ch := ratesOf(s, b, atOnce).chart()
	caption := fmt.Sprintf("Bars are the mean rate at which calls ended, over %s each. ", present.FormatDuration(width))
	switch {
	case s.Calls.OK == 0:
		caption += "As none succeeded, there is no latency to show."
	case atOnce:
		caption += "Dots are their latencies, which can only rise, as all were due together."
		ch.Panels = append(ch.Panels, endingsPanel(slices.Concat(s.Timeline.Rows, s.Timeline.Tail())))
	default:
		caption += fmt.Sprintf("Bars that fall short of the calls due mean a backlog. "+
			"Below is the latency of the ok calls that came due in each %s.", present.FormatDuration(series.Step))
		addLatency(&ch, series.Step, wholeSteps(series),
			curve{"p50", chart.SeriesStyle(0), func(p summary.Point) figure.Figure { return p.P50 }},
			curve{"p95", chart.SeriesStyle(1), func(p summary.Point) figure.Figure { return p.P95 }}, slowest)
	}
	shade(&ch, s.Incidents...)
	return &chart.Plot{
		Name: "over-time", Title: "Rate and latency over time", Topic: present.TimeTopic, Wide: true,
		Caption: caption, Drawing: ch,
	}
}

// wholeSteps leaves out the stragglers at the end of the load, whose few calls would give percentiles
// a spike or a dip that never was. The step before them takes their slowest.
func wholeSteps(series summary.Series) []summary.Point {
	points := slices.Clone(series.Points)
	for i := 1; i < len(points); i++ {
		before := &points[i-1]
		if points[i].Start+series.Step > series.Drain.Start && points[i].Calls <= before.Calls/2 {
			for _, p := range points[i:] {
				if p.Max > before.Max {
					before.Max = p.Max
				}
			}
			return points[:i]
		}
	}
	return points
}

// barsOf joins steps until each bar holds enough calls to be more than noise. One bar ends just where the load did:
// a bar that the load only partly filled would show a fall in the rate that never was.
func barsOf(s *reports.Summary) (b bars, width time.Duration) {
	points, drain := s.Series.Points, s.Series.Drain
	wanted := int(min(max(s.Calls.Total/25, 24), 64))
	join := (len(points) + wanted - 1) / wanted
	width = s.Series.Step * time.Duration(join)
	for steps := range slices.Chunk(points, join) {
		start := steps[0].Start
		if len(b.points) == 0 || (start-drain.Start).Abs() > width/2 {
			b.points, b.edges = append(b.points, summary.Point{}), append(b.edges, start)
		}
		for _, p := range steps {
			b.points[len(b.points)-1].Add(p, 1)
		}
	}
	if drain.Start-b.edges[0] >= width/2 {
		before, _ := slices.BinarySearch(b.edges[1:], drain.Start)
		next := before + 1
		for _, later := range b.points[next:] {
			drain.Add(later, -1)
		}
		b.points[before].Add(drain, -1)
		b.points, b.edges = slices.Insert(b.points, next, drain), slices.Insert(b.edges, next, drain.Start)
	}
	last := b.edges[len(b.edges)-1]
	b.edges = append(b.edges, max(last+width, points[len(points)-1].Start+s.Series.Step))
	return b, width
}

func ratesOf(s *reports.Summary, b bars, atOnce bool) *ratePlot {
	r := b.stack(count{"ended ok", chart.Sky, func(p summary.Point) int64 { return p.OK }},
		count{"failed", chart.Vermillion, func(p summary.Point) int64 { return p.Failed }})
	if !atOnce {
		due := b.rates(func(p summary.Point) int64 { return p.Calls })
		r.line("calls due", chart.Thin(chart.Ink), due)
		over := s.Series.PeakOver
		r.line("calls due in the busiest "+present.FormatDuration(over), chart.Thin(chart.Purple), peaks(b, due, over))
		// The attempts of unfinished calls are not in the record, and would show as a fall.
		if s.Attempts.Total != s.Calls.Total && s.Calls.Unfinished == 0 {
			r.line("attempts", chart.Dashed(chart.Slate), b.rates(func(p summary.Point) int64 { return p.Attempts }))
		}
	}
	r.line("iterations dropped", chart.Dashed(chart.Vermillion),
		b.rates(func(p summary.Point) int64 { return p.Dropped }))
	return r
}

// peaks are each bar's highest rate over so long, or all zero where none is much above its mean.
func peaks(b bars, means []float64, over time.Duration) []float64 {
	rates, stand := make([]float64, len(means)), false
	for i, p := range b.points {
		if p.PeakCalls > 0 {
			rates[i] = float64(p.PeakCalls) / over.Seconds()
			stand = stand || float64(p.PeakCalls-1) > 1.1*means[i]*over.Seconds()
		}
	}
	if !stand {
		clear(rates)
	}
	return rates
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
