package draw

import (
	"fmt"
	"image/color"
	"sort"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Attempts are thick and waits are thin, so that shape tells them apart as well as colour.
var spanStyles = []struct {
	kind      summary.SegmentKind
	colour    color.NRGBA
	thickness float64 // as a share of a row
}{
	{summary.Waiting, chart.Orange, 0.35},
	{summary.BackingOff, chart.Grey, 0.35},
	{summary.Unresolved, chart.Purple, 0.78},
	{summary.Answered, chart.Blue, 0.78},
	{summary.FailedAttempt, chart.Vermillion, 0.78},
}

const (
	minRows  = 6    // that there is room for, or a lone call would be a slab
	maxSpans = 2500 // bounds the size when calls have very many attempts
)

func timeline(s *reports.Summary) *chart.Plot {
	rows := thinRows(s.Timeline.Rows)
	if len(rows) == 0 {
		return nil
	}
	origin, x, y := timelineAxes(rows)
	at := func(r summary.Row, t time.Duration) float64 { return stats.Millis(t - origin(r)) }

	var marks []chart.Mark
	var keys chart.Legend
	for _, style := range spanStyles {
		var bars []chart.Box
		for i, r := range rows {
			for _, span := range r.Segments {
				// A wait too short to see is left out; an attempt never is.
				shown := style.thickness > 0.5 || stats.Millis(span.End-span.Start) > x.Max/1000
				if span.Kind == style.kind && shown {
					row, half := float64(i+1), style.thickness/2
					bars = append(bars, chart.Rect(at(r, span.Start), row-half, at(r, span.End), row+half))
				}
			}
		}
		if len(bars) > 0 {
			marks = append(marks, chart.Boxes(style.colour, bars...))
			keys = append(keys, chart.BoxKey(string(style.kind), style.colour))
		}
	}
	var failed []plotter.XY
	for i, r := range rows {
		if r.Outcome == record.Failed {
			failed = append(failed, chart.XY(at(r, r.End)+x.Max/120, float64(i+1)))
		}
	}
	if len(failed) > 0 {
		cross := chart.Cross(chart.Ink, 3.5)
		marks, keys = append(marks, chart.Dots(cross, failed...)), append(keys, chart.DotKey("the call failed", cross))
	}

	subject := "Each row is a call"
	n := int64(len(rows))
	if n < s.Calls.Total {
		subject = fmt.Sprintf("Each row is one of %s calls sampled from %s",
			present.FormatCount(n), present.FormatCount(s.Calls.Total))
	}
	height := min(max(vg.Length(len(rows))*7, 120), max(300, vg.Length(len(rows))*3.5))
	return &chart.Plot{
		Name: "timeline", Title: "Timeline of calls", Topic: present.LatencyTopic, Wide: true,
		Caption: subject + ", from when it was due to its end: thick bars are attempts, and thin ones are waits.",
		Drawing: chart.New(x, keys, chart.NewPanel(y, height, marks...)),
	}
}

// timelineAxes count time from the run's start, unless the run is so long that
// attempts would be specks. Then each row counts from its own due time, which the y axis gives.
func timelineAxes(rows []summary.Row) (origin func(summary.Row) time.Duration, x, y chart.Axis) {
	var longest, end time.Duration
	for _, r := range rows {
		longest, end = max(longest, r.End-r.Due), max(end, r.End)
	}
	y = chart.Axis{Label: "Calls, by due time", Down: true, Min: 0.3, Max: float64(len(rows)) + 0.7}
	spare := float64(minRows-len(rows)) / 2
	if spare > 0 {
		y.Min, y.Max = y.Min-spare, y.Max+spare
	}
	if end <= 4*longest {
		y.Ticks = chart.Axis{Unit: present.Count, Whole: true, Min: 1, Max: float64(len(rows)) + 0.5}.LinearTicks(0)
		x = chart.FromZero("Time since the run began", present.Elapsed, stats.Millis(end))
		return func(summary.Row) time.Duration { return 0 }, x, y
	}
	due := chart.Axis{Unit: present.Elapsed, Max: stats.Millis(rows[len(rows)-1].Due)}
	for _, tick := range due.LinearTicks(0) {
		row := float64(1 + sort.Search(len(rows)-1,
			func(i int) bool { return stats.Millis(rows[i].Due) >= tick.Value }))
		last := len(y.Ticks) - 1
		if last >= 0 && y.Ticks[last].Value == row {
			y.Ticks = y.Ticks[:last]
		}
		y.Ticks = append(y.Ticks, plot.Tick{Value: row, Label: tick.Label})
	}
	x = chart.FromZero("Time since the call was due", present.Elapsed, stats.Millis(longest))
	return func(r summary.Row) time.Duration { return r.Due }, x, y
}

// thinRows keeps evenly spaced rows, with about maxSpans between them.
func thinRows(rows []summary.Row) (kept []summary.Row) {
	spans := 0
	for _, r := range rows {
		spans += len(r.Segments)
	}
	for i := 0; i < len(rows); i += spans/maxSpans + 1 {
		kept = append(kept, rows[i])
	}
	return kept
}
