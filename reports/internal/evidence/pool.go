package evidence

import (
	"time"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// maxHeld bounds a pool's memory. A longer round costs far more than the summary that it calls for.
const maxHeld = 50_000

// batch is how many events are folded at a time where none need be held: they stay in the processor's cache.
const batch = 1024

// A pool folds rounds as one long run. A fold cannot forget, so a round's events
// are held until it is kept, or else the rounds before it are summarised first.
type pool struct {
	fold   *reports.Fold
	warmup time.Duration
	end    time.Duration
	// shift is added to this round's numbers, and next to the next one's.
	shift, next offsets
	firsts      []int64 // each round's first iteration

	held   *held            // nil between rounds
	kept   bool             // some round has been
	pooled *reports.Summary // of the rounds kept; nil until it is wanted
}

func (p *pool) add(e record.Event, brief bool) {
	switch {
	case e.Run != nil:
		p.shift, p.held, p.firsts = p.next, spareHeld.Get().(*held), append(p.firsts, p.next.iteration)
		if p.fold == nil {
			p.fold, p.warmup = &reports.Fold{Brief: brief}, e.Run.Load.Warmup
			p.fold.Add(e)
		}
		return
	case e.End != nil:
		p.end = p.shift.time + e.End.At
		p.next.time += max(0, e.End.At-p.warmup)
		return
	}
	p.held.add(e)
	mayNeedSummary := p.kept && p.pooled == nil
	if len(p.held.events) == maxHeld || !mayNeedSummary && len(p.held.events) >= batch {
		p.summary()
		p.held.release(p.pass)
	}
}

// keep adds the round whose events the pool was just given.
func (p *pool) keep(stop record.Stop) {
	p.held.release(p.pass)
	spareHeld.Put(p.held)
	p.held = nil
	p.fold.Add(record.Event{End: &record.End{At: p.end, Stop: stop}})
	p.kept, p.pooled = true, nil
}

// close keeps only the summary, which is a small part of the fold's size.
func (p *pool) close() {
	p.summary()
	p.fold = nil
}

// summary is nil until a round is kept.
func (p *pool) summary() *reports.Summary {
	if p.pooled == nil && p.kept {
		p.pooled = p.fold.Summary()
	}
	return p.pooled
}

type offsets struct {
	iteration, call int64
	time            time.Duration
}

// pass changes e to come after the rounds before its own, and folds it.
func (p *pool) pass(e record.Event) {
	e.Delay(p.shift.time)
	by := p.shift
	switch {
	case e.IterationStart != nil:
		e.IterationStart.ID += by.iteration
		p.next.iteration = max(p.next.iteration, e.IterationStart.ID+1)
	case e.Iteration != nil:
		e.Iteration.ID += by.iteration
	case e.CallStart != nil:
		by.moveCall(e.CallStart)
		p.next.call = max(p.next.call, e.CallStart.ID+1)
	case e.Call != nil:
		by.moveCall(&e.Call.CallStart)
	case e.Attempt != nil:
		for i := range e.Attempt.Calls {
			e.Attempt.Calls[i] += by.call
		}
		e.Attempt.Iteration += by.iteration
	case e.Node != nil:
		e.Node.Iteration += by.iteration
	}
	p.fold.Add(e)
}

func (by offsets) moveCall(c *record.CallStart) {
	c.ID, c.Iteration = c.ID+by.call, c.Iteration+by.iteration
}

// Joined folds runs as one, and keeps nothing else of them. It changes the events that it is given.
type Joined struct{ pool pool }

// Add implements record.Sink.
func (j *Joined) Add(e record.Event) {
	if e.Run == nil && e.End == nil {
		j.pool.pass(e)
		return
	}
	j.pool.add(e, false)
	if e.End != nil {
		j.pool.keep(e.End.Stop)
	}
}

// Summary is nil until a run has ended.
func (j *Joined) Summary() *reports.Summary { return j.pool.summary() }
