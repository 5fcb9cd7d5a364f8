package evidence

import (
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// Joined folds runs as one, and keeps nothing else of them. It changes the events that it is given.
type Joined struct{ pool pool }

// Add implements record.Sink.
func (j *Joined) Add(e record.Event) {
	if e.Run == nil && e.End == nil {
		j.pool.pass(e)
		return
	}
	j.pool.add(e)
	if e.End != nil {
		j.pool.keep(e.End.Stop)
	}
}

// Summary is nil until a run has ended.
func (j *Joined) Summary() *reports.Summary { return j.pool.summary() }
