package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A period is the iterations that were due from a run's From up to its To, when a report is on those alone.
type period struct{ kept idSet }

// leavesOut reports whether an event is of another iteration. A request goes with its first call.
func (p *period) leavesOut(e record.Event, run *record.Run) bool {
	var iteration int64
	switch {
	case run.From == 0 && run.To == 0:
		return false
	case e.IterationStart != nil:
		iteration = e.IterationStart.ID
		due := e.IterationStart.Due
		if due >= run.From && (due < run.To || run.To == 0) {
			p.kept.add(iteration)
		}
	case e.CallStart != nil:
		iteration = e.CallStart.Iteration
	case e.Attempt != nil:
		iteration = e.Attempt.Iteration
	case e.Call != nil:
		iteration = e.Call.Iteration
	case e.Node != nil:
		iteration = e.Node.Iteration
	case e.Iteration != nil:
		iteration = e.Iteration.ID
	default:
		return false
	}
	return !p.kept.has(iteration)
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
