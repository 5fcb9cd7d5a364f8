package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A period is the iterations that were due from a run's From up to its To, when a report is on those alone.
type period struct{ kept idSet }

// leavesOut reports whether an event is of another iteration.
func (p *period) leavesOut(e record.Event, run *record.Run) bool {
	if run.From == 0 && run.To == 0 {
		return false
	}
	start := e.IterationStart
	if start != nil && start.Due >= run.From && (start.Due < run.To || run.To == 0) {
		p.kept.add(start.ID)
	}
	iteration, ok := IterationOf(e)
	return ok && !p.kept.has(iteration)
}

// IterationOf gives the iteration that an event belongs to, if any. A request goes with its first call.
func IterationOf(e record.Event) (id int64, ok bool) {
	switch {
	case e.IterationStart != nil:
		return e.IterationStart.ID, true
	case e.CallStart != nil:
		return e.CallStart.Iteration, true
	case e.Attempt != nil:
		return e.Attempt.Iteration, true
	case e.Call != nil:
		return e.Call.Iteration, true
	case e.Node != nil:
		return e.Node.Iteration, true
	case e.Iteration != nil:
		return e.Iteration.ID, true
	}
	return 0, false
}

func periodOf(run *record.Run) *summary.Period {
	if run.From == 0 && run.To == 0 {
		return nil
	}
	p := &summary.Period{From: figure.Millis(run.From), To: figure.None()}
	if run.To > 0 {
		p.To = figure.Millis(run.To)
	}
	return p
}

// origin is when the work that is measured begins.
func (f *Fold) origin() time.Duration { return max(f.run.Load.Warmup, f.run.From) }
