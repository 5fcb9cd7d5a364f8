package export

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

// unfinished is the outcome of a call that has no end in the record.
const unfinished record.Outcome = "unfinished"

// A call is a record.Call with what other events tell about it.
type call struct {
	record.Call
	run    *record.Run
	status int    // of its last attempt
	model  string // that answered that attempt
	warmup bool
}

func (c *call) latency() time.Duration { return c.End - c.Due }

// A tracker is a record.Sink that hands on each call when it ends.
type tracker struct {
	ended func(*call) bool
	run   *record.Run
	end   *record.End

	calls   map[int64]call // in flight
	warming map[int64]bool // iterations in flight that belong to the warm-up
	last    time.Duration  // the latest instant so far
	dropped int
}

// Add implements record.Sink.
func (t *tracker) Add(e record.Event) {
	switch {
	case e.Run != nil:
		t.run = e.Run
	case e.IterationStart != nil && t.run.Load.IsWarmup(e.IterationStart):
		t.warming[e.IterationStart.ID] = true
	case e.CallStart != nil:
		t.last = max(t.last, e.CallStart.Due)
		t.calls[e.CallStart.ID] = call{Call: record.Call{CallStart: *e.CallStart},
			warmup: t.warming[e.CallStart.Iteration]}
	case e.Attempt != nil:
		t.addAttempt(e.Attempt)
	case e.Call != nil:
		t.last = max(t.last, e.Call.End)
		c := t.calls[e.Call.ID]
		c.Call, c.run = *e.Call, t.run
		delete(t.calls, c.ID)
		t.ended(&c)
	case e.Iteration != nil:
		delete(t.warming, e.Iteration.ID)
		if e.Iteration.Outcome == record.Dropped {
			t.dropped++
		}
	case e.End != nil:
		t.end, t.last = new(*e.End), max(t.last, e.End.At)
	}
}

func (t *tracker) addAttempt(a *record.Attempt) {
	t.last = max(t.last, a.End)
	for _, id := range a.Calls {
		if c, ok := t.calls[id]; ok {
			c.status, c.model, c.Request, c.Attempts = a.Status, a.Model, a.Request, a.Number
			t.calls[id] = c
		}
	}
}

// finish hands on the calls that never ended, and returns what no format can say about the run.
func (t *tracker) finish() (warnings []string) {
	for _, id := range slices.Sorted(maps.Keys(t.calls)) {
		c := t.calls[id]
		c.Outcome, c.End, c.run = unfinished, t.last, t.run
		t.ended(&c)
	}
	switch {
	case t.run.Simulated:
		warnings = append(warnings, "This run was a simulation against the mock, not a measurement of Jev.")
	case t.run.Target.Profile != "":
		warnings = append(warnings, "This run's target was the mock, not Jev.")
	}
	switch {
	case t.end == nil:
		warnings = append(warnings, "The record has no end: the run was cut short, or is still going.")
	case t.end.Stop != "":
		warnings = append(warnings, fmt.Sprintf("The run stopped early: %s.", present.Plain(string(t.end.Stop))))
	}
	if t.dropped > 0 {
		warnings = append(warnings, fmt.Sprintf("Dropped iterations made no calls, and are not in the export: %d.",
			t.dropped))
	}
	return warnings
}
