package draw

import (
	"fmt"
	"image/color"
	"slices"
	"sort"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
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
	maxSpans = 1500 // bounds the size when calls have very many attempts
	maxHover = 240  // characters
)

func timeline(s *reports.Summary) *chart.Plot {
	sample, tail := thinRows(s.Timeline.Rows), s.Timeline.Tail()
	if len(sample) == 0 {
		return nil
	}
	all := slices.Concat(tail, sample)
	v := viewOf(all)
	_, keys := v.marks(all)
	subject := "every call"
	if int64(len(sample)) < s.Calls.Total {
		subject = fmt.Sprintf("%d calls sampled from %s", len(sample), present.FormatCount(s.Calls.Total))
	}
	ch := chart.New(v.x, keys, v.samplePanel(sample))
	if len(tail) > 0 {
		subject = "the slowest and the failed calls and, below them, " + subject
		ch.Panels = slices.Insert(ch.Panels, 0, v.tailPanel(tail))
	}
	return &chart.Plot{
		Name: "timeline", Title: "Timeline of calls", Topic: present.TailTopic, Wide: true, Drawing: ch,
		Caption: "The rows are " + subject + ". Each runs from when the call was due to its end. " +
			"Thick bars are attempts, and thin ones are waits.",
	}
}

// A view places rows along the x axis.
type view struct {
	x       chart.Axis
	fromDue bool // each row counts from its own due time
}

// viewOf counts time from the run's start, unless the run is so long that attempts would be specks.
func viewOf(rows []summary.Row) view {
	var longest, end time.Duration
	for _, r := range rows {
		longest, end = max(longest, r.End-r.Due), max(end, r.End)
	}
	if end <= 4*longest {
		return view{x: chart.FromZero("Time since the run began", present.Elapsed, stats.Millis(end))}
	}
	return view{chart.FromZero("Time since the call was due", present.Elapsed, stats.Millis(longest)), true}
}

func (v view) at(r summary.Row, t time.Duration) float64 {
	if v.fromDue {
		t -= r.Due
	}
	return stats.Millis(t)
}

// marks centres row i on i.
func (v view) marks(rows []summary.Row) (marks []chart.Mark, keys chart.Legend) {
	for _, style := range spanStyles {
		var bars []chart.Box
		for i, r := range rows {
			for _, span := range r.Segments {
				// A wait too short to see is left out; an attempt never is.
				shown := style.thickness > 0.5 || stats.Millis(span.End-span.Start) > v.x.Max/1000
				if span.Kind == style.kind && shown {
					row, half := float64(i), style.thickness/2
					bars = append(bars, chart.Rect(v.at(r, span.Start), row-half, v.at(r, span.End), row+half))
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
			failed = append(failed, chart.XY(v.at(r, r.End)+v.x.Max/80, float64(i)))
		}
	}
	if len(failed) > 0 {
		cross := chart.Cross(chart.Ink, 3.5)
		marks, keys = append(marks, chart.Dots(cross, failed...)), append(keys, chart.DotKey("the call failed", cross))
	}
	return marks, keys
}

func stories(rows []summary.Row) chart.Mark {
	hovers := make([]chart.Hover, len(rows))
	for i, r := range rows {
		hovers[i] = chart.Row(float64(i), present.Clip(wording.CallLine(r), maxHover))
	}
	return chart.Hovers(hovers...)
}

func (v view) tailPanel(rows []summary.Row) chart.Panel {
	y := chart.RowAxis("", slice.Map(rows, wording.CallName))
	marks, _ := v.marks(rows)
	first := rows[0]
	if first.Outcome == record.OK {
		y.Min -= 1.2 // for the note
		marks = append(marks, chart.Notes(chart.Ink, chart.Note{At: chart.XY(v.at(first, first.End), -0.4),
			Text: "slowest ok call, " + present.FormatDuration(first.End-first.Due)}))
	}
	return chart.NewPanel(y, 14*vg.Length(y.Max-y.Min), append(marks, stories(rows))...)
}

func (v view) samplePanel(rows []summary.Row) chart.Panel {
	n := float64(len(rows))
	spare := max(minRows-n, 0) / 2
	y := chart.Axis{Label: "Calls, by due time", Down: true, Min: -0.7 - spare, Max: n - 0.3 + spare}
	y.Ticks = chart.Axis{Unit: present.Count, Whole: true, Min: 1, Max: n + 0.5}.LinearTicks(0)
	for i := range y.Ticks {
		y.Ticks[i].Value--
	}
	if v.fromDue {
		y.Ticks = dueTicks(rows)
	}
	marks, _ := v.marks(rows)
	return chart.NewPanel(y, vg.Length(min(max(n*5, 120), max(250, n*2))), append(marks, stories(rows))...)
}

// dueTicks give round times to the first rows that were due from then on.
func dueTicks(rows []summary.Row) (ticks []plot.Tick) {
	for _, tick := range chart.ClockTicks(rows[0].Due, rows[len(rows)-1].Due) {
		row := float64(sort.Search(len(rows)-1, func(i int) bool { return stats.Millis(rows[i].Due) >= tick.Value }))
		last := len(ticks) - 1
		if last >= 0 && ticks[last].Value == row {
			ticks = ticks[:last]
		}
		ticks = append(ticks, plot.Tick{Value: row, Label: tick.Label})
	}
	return ticks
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
