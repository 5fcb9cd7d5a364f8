package tuning

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
)

// An Outage is how settings did when the target refused every attempt, or was silent, for a time.
// Set the first three fields, and give it a run's events.
type Outage struct {
	Silent bool          `json:"silent"`
	From   time.Duration `json:"from"`
	For    time.Duration `json:"for"`

	// Load is the attempts that began in it, for each request that did.
	Load figure.Figure `json:"attempts_per_request"`
	// During and After are the success of the iterations that came due in it, and in as long again.
	During figure.Figure `json:"success_during"`
	After  figure.Figure `json:"success_after"`
	// Slowest is the longest that one of them took to end, well or badly.
	Slowest figure.Figure `json:"slowest_ms"`

	attempts, requests int
	due, ok            [2]int
}

// Add implements record.Sink.
func (o *Outage) Add(e record.Event) {
	switch {
	case e.Attempt != nil && o.stretch(e.Attempt.Start) == 0:
		o.attempts++
		if e.Attempt.Class().First {
			o.requests++
		}
	case e.Iteration != nil && o.stretch(e.Iteration.Due) < len(o.due):
		it := e.Iteration
		o.due[o.stretch(it.Due)]++
		if it.Outcome == record.OK || it.Outcome == record.Halted {
			o.ok[o.stretch(it.Due)]++
		}
		o.Slowest = max(o.Slowest, figure.Ratio(it.End-it.Due, time.Millisecond))
	case e.End != nil:
		o.Load = figure.Ratio(o.attempts, o.requests)
		o.During, o.After = figure.Ratio(o.ok[0], o.due[0]), figure.Ratio(o.ok[1], o.due[1])
	}
}

// stretch is 0 in the outage, 1 in as long after it, and more at any other time.
func (o *Outage) stretch(at time.Duration) int {
	if at < o.From {
		return len(o.due)
	}
	return int((at - o.From) / o.For)
}

// AddOutage gives the trial an outage, and returns the sink for its run.
func (t *Trial) AddOutage(silent bool, from, length time.Duration) record.Sink {
	t.Outages = append(t.Outages, Outage{Silent: silent, From: from, For: length})
	return &t.Outages[len(t.Outages)-1]
}

// Prolongs reports whether far more fails after an outage than with other settings: its retries keep the target down.
func (t *Trial) Prolongs(other *Trial) bool {
	const farMore = 0.2
	for i, o := range t.Outages {
		if i < len(other.Outages) && o.After < min(other.Outages[i].After, t.Success)-farMore {
			return true
		}
	}
	return false
}
