package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// leavesOut reports whether an event is of an iteration outside the period that a report was asked for.
func (f *Fold) leavesOut(e record.Event) bool {
	from, to, start := f.run.From, f.run.To, e.IterationStart
	if from == 0 && to == 0 {
		return false
	}
	if start != nil && start.Due >= from && (start.Due < to || to == 0) {
		f.period.add(start.ID)
	}
	iteration, ok := IterationOf(e)
	return ok && !f.period.has(iteration)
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

// An idSet is a set of iterations, a bit for each. It is not just a
// range, because merged shards of a closed loop do not advance in step.
type idSet struct {
	words map[int64]uint64
	past  int64 // no id in the set is this high
}

func (s *idSet) add(id int64) {
	store(&s.words, id>>6, s.words[id>>6]|1<<(id&63))
	s.past = max(s.past, id+1)
}

func (s *idSet) has(id int64) bool { return id < s.past && s.words[id>>6]>>(id&63)&1 == 1 }
