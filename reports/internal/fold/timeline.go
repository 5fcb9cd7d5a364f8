package fold

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	sampleRows  = 200
	slowestRows = 5
	failedRows  = 20

	maxRowAttempts = 32 // later ones replace the last, and the gap shows as back-off
)

// timelineFold follows every call in flight, since only its end tells whether it belongs to the tail.
type timelineFold struct {
	open map[int64]*summary.Row // Segments holds only attempts until the summary

	sample  leaders // by a hash of the call's id, which is fair
	slowest leaders
	failed  map[string]*leaders // by cause, so that a common one cannot hide a rare one
}

var spareRows = sync.Pool{New: func() any { return new(summary.Row) }}

func sampleRank(call int64) int64 { return int64(luck.Key(0).With(uint64(call))) }

func (f *timelineFold) start(c *record.CallStart) {
	row := spareRows.Get().(*summary.Row)
	*row = summary.Row{Call: c.ID, Iteration: c.Iteration, Node: c.Node, Due: c.Due, Segments: row.Segments[:0]}
	store(&f.open, c.ID, row)
}

func (f *timelineFold) addAttempt(a *record.Attempt, class *record.Class) {
	span := summary.Segment{Kind: summary.Answered, Start: a.Start, End: a.End}
	switch {
	case class.Stale:
		return
	case !class.Judged:
		span.Kind, span.Cause = summary.Unresolved, a.Fault
	case !class.Answered:
		span.Kind, span.Cause = summary.FailedAttempt, a.Cause()
	}
	for _, call := range a.Calls {
		if row, ok := f.open[call]; ok {
			row.Segments = append(row.Segments[:min(len(row.Segments), maxRowAttempts-1)], span)
		}
	}
}

func (f *timelineFold) end(c *record.Call) {
	row, ok := f.open[c.ID]
	if !ok {
		return
	}
	delete(f.open, c.ID)
	row.End, row.Outcome, row.Cause, row.Case = c.End, c.Outcome, c.Cause, c.Case
	row.Attempts, row.Parts = c.Attempts, c.Parts
	f.sample.offer(row, sampleRank(c.ID), sampleRows)
	switch c.Outcome {
	case record.OK:
		f.slowest.offer(row, int64(c.End-c.Due), slowestRows)
	case record.Failed:
		entry(&f.failed, c.Cause, failedRows).offer(row, int64(c.End-c.Due), failedRows)
	}
	spareRows.Put(row)
}

func (f *timelineFold) summary(last time.Duration) summary.Timeline {
	sample := slices.Clone(f.sample)
	for _, row := range f.open {
		unfinished := *row
		unfinished.End = last
		sample.offer(&unfinished, sampleRank(row.Call), sampleRows)
	}
	var failed leaders
	causes := slices.Sorted(maps.Keys(f.failed))
	for place := range failedRows {
		for _, cause := range causes {
			if place < len(*f.failed[cause]) && len(failed) < failedRows {
				failed = append(failed, (*f.failed[cause])[place])
			}
		}
	}
	return summary.Timeline{Rows: byDue(sample.rows()), Slowest: f.slowest.rows(), Failed: byDue(failed.rows())}
}

func byDue(rows []summary.Row) []summary.Row {
	slices.SortFunc(rows, func(a, b summary.Row) int {
		return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.Call, b.Call))
	})
	return rows
}

// fillSegments cuts a row's attempts to its length, and names the gaps around them.
func fillSegments(row summary.Row) []summary.Segment {
	var spans []summary.Segment
	at, gap := row.Due, summary.Waiting
	for _, attempt := range row.Segments {
		if attempt.End > row.End {
			attempt.Kind, attempt.End = summary.Unresolved, row.End
		}
		attempt.Start = min(max(attempt.Start, at), attempt.End)
		if attempt.Start > at {
			spans = append(spans, summary.Segment{Kind: gap, Start: at, End: attempt.Start})
		}
		spans = append(spans, attempt)
		at, gap = attempt.End, summary.BackingOff
	}
	last := len(spans) - 1
	switch {
	case at >= row.End:
	case row.Outcome == "" || last < 0:
		spans = append(spans, summary.Segment{Kind: summary.Unresolved, Start: at, End: row.End})
	case row.Outcome == record.OK || row.Cause == spans[last].Cause || spans[last].Kind != summary.FailedAttempt:
		spans[last].End = row.End // the moment that it took to hand the reply over
	default:
		spans = append(spans, summary.Segment{Kind: summary.BackingOff, Start: at, End: row.End})
	}
	return spans
}

// leaders are the rows that rank highest, in order.
// A hash settles ties, so that calls that are all alike come from all over a run.
type leaders []leader

type leader struct {
	row  *summary.Row
	rank int64
}

// offer keeps a copy of row if it is among the first so many.
func (list *leaders) offer(row *summary.Row, rank int64, most int) {
	kept := *list
	leads := func(i int) bool {
		return rank > kept[i].rank || rank == kept[i].rank && sampleRank(row.Call) > sampleRank(kept[i].row.Call)
	}
	if len(kept) == most && !leads(most-1) {
		return
	}
	own := *row
	own.Segments = slices.Clone(row.Segments)
	*list = slices.Insert(kept[:min(len(kept), most-1)], sort.Search(len(kept), leads), leader{&own, rank})
}

func (list leaders) rows() (rows []summary.Row) {
	for _, l := range list {
		row := *l.row
		row.Segments = fillSegments(row)
		rows = append(rows, row)
	}
	return rows
}
