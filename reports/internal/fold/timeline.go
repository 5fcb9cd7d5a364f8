package fold

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	maxRows        = 200
	maxRowAttempts = 32 // later ones replace the last, and the gap shows as back-off
)

// timelineFold keeps the calls whose ids hash lowest, which is a fair sample
// that can be chosen as each call starts.
type timelineFold struct {
	rows    map[int64]*summary.Row // Segments holds only attempts until the summary
	worst   int64                  // the row that hashes highest, once there are maxRows
	bar     uint64                 // its hash
	sampled bool
}

func rowHash(call int64) uint64 { return uint64(luck.Key(0).With(uint64(call))) }

func (f *timelineFold) row(call int64) *summary.Row {
	if f.sampled && rowHash(call) > f.bar {
		return nil
	}
	return f.rows[call]
}

func (f *timelineFold) start(c *record.CallStart) {
	if f.rows == nil {
		f.rows = map[int64]*summary.Row{}
	}
	full := len(f.rows) >= maxRows
	f.sampled = f.sampled || full
	var row *summary.Row
	switch {
	case !full:
		row = new(summary.Row)
	case rowHash(c.ID) < f.bar:
		row = f.rows[f.worst]
		delete(f.rows, f.worst)
	default:
		return
	}
	*row = summary.Row{Call: c.ID, Iteration: c.Iteration, Node: c.Node, Due: c.Due, End: math.MaxInt64,
		Segments: row.Segments[:0]}
	f.rows[c.ID] = row
	if len(f.rows) == maxRows {
		f.bar = 0
		for id := range f.rows {
			hash := rowHash(id)
			if hash >= f.bar {
				f.worst, f.bar = id, hash
			}
		}
	}
}

func (f *timelineFold) addAttempt(a *record.Attempt) {
	for _, call := range a.Calls {
		row := f.row(call)
		if row == nil || a.Class().Stale || a.Start > row.End {
			continue
		}
		span := summary.Segment{Kind: summary.Answered, Start: a.Start, End: a.End}
		if !a.Class().Judged {
			span.Kind, span.Cause = summary.Unresolved, a.Fault
		} else if !a.Class().Answered {
			span.Kind, span.Cause = summary.FailedAttempt, a.Cause()
		}
		row.Segments = append(row.Segments[:min(len(row.Segments), maxRowAttempts-1)], span)
	}
}

func (f *timelineFold) end(c *record.Call) {
	row := f.row(c.ID)
	if row != nil {
		row.End, row.Outcome, row.Cause, row.Case = c.End, c.Outcome, c.Cause, c.Case
	}
}

func (f *timelineFold) summary(last time.Duration) summary.Timeline {
	t := summary.Timeline{Sampled: f.sampled}
	for _, kept := range f.rows {
		row := *kept
		row.End = min(row.End, last)
		row.Segments = fillSegments(row)
		t.Rows = append(t.Rows, row)
	}
	slices.SortFunc(t.Rows, func(a, b summary.Row) int {
		return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.Call, b.Call))
	})
	return t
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
