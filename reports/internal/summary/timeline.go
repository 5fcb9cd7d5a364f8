package summary

import (
	"slices"
	"time"

	"github.com/jevprobe/probe/record"
)

// A Timeline has a row for each call, or for a fair sample of them, and apart from those the calls of the tail.
type Timeline struct {
	Rows    []Row // at most 200, by due time
	Slowest []Row // of the calls that are ok, at most 5, slowest first
	Failed  []Row // at most 20, by due time: the slowest of each cause
}

// Tail is the slowest calls, then the failed ones.
func (t Timeline) Tail() []Row { return slices.Concat(t.Slowest, t.Failed) }

// A Row is one call. Its spans run without a gap from Due to End.
type Row struct {
	Call, Iteration int64
	Node, Case      string
	Due, End        time.Duration
	Outcome         record.Outcome // empty when unfinished; End is then the end of the run
	Cause           string
	Attempts        int
	Parts           record.Parts
	Segments        []Segment
}

// A Segment is a stretch of a call's time.
type Segment struct {
	Kind       SegmentKind
	Start, End time.Duration
	Cause      string // of a failed attempt
}

// A SegmentKind is what a call was doing. Its value suits a legend.
type SegmentKind string

// The kinds of span.
const (
	Waiting       SegmentKind = "waiting to be sent"
	Answered      SegmentKind = "answered attempt"
	FailedAttempt SegmentKind = "failed attempt"
	BackingOff    SegmentKind = "back-off"
	Unresolved    SegmentKind = "given up or unfinished"
)
