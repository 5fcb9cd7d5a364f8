package fit

import (
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
)

// An iteration is a script being played.
type iteration struct {
	*player
	id     int64
	due    time.Duration
	open   int // steps that wait or are in flight
	calls  []*dispatch.Call
	timers []*loop.Timer
}

// start gives the driver nothing to expire: ask holds each call to the deadline, so as to count it.
func (p *player) start(id int64, due time.Duration) load.Iteration {
	sc := p.scripts[id]
	it := &iteration{player: p, id: id, due: due, open: len(sc.first)}
	for _, st := range sc.first {
		if st.wait == 0 {
			it.ask(st)
		} else {
			it.after(st.wait, func() { it.ask(st) })
		}
	}
	return nil
}

func (it *iteration) done() {
	it.driver.Finished(record.Iteration{ID: it.id, Due: it.due, End: it.loop.Now()})
}

func (it *iteration) after(d time.Duration, fn func()) *loop.Timer {
	timer := it.loop.After(max(d, 0), fn)
	it.timers = append(it.timers, timer)
	return timer
}

func (it *iteration) ask(st *step) {
	it.asked++
	call := &dispatch.Call{Due: it.loop.Now(), State: st.state, Questions: st.questions}
	call.Luck = uint64(it.luck.With(it.asked))
	it.calls = append(it.calls, call)
	var giveUp *loop.Timer
	call.Done = func(r *dispatch.Result) {
		giveUp.Stop()
		it.end(st, r.OK, r.End-call.Due, r.Attempts)
	}
	withdraw := func() {
		call.Cancel()
		it.end(st, false, 0, 0)
	}
	deadline := it.run.Load.Deadline
	if st.unwanted {
		giveUp = it.after(st.end-st.due, withdraw)
	} else if deadline > 0 {
		giveUp = it.after(it.due+deadline-call.Due, withdraw)
	}
	it.clients[uint64(st.iteration)%uint64(len(it.clients))].Ask(call)
}

func (it *iteration) end(st *step, ok bool, latency time.Duration, attempts int) {
	if !st.unwanted && it.warm(st.call) {
		it.tally.add(ok, latency, attempts)
	}
	// A failure stops what follows it, unless the scenario went on after one.
	if ok || st.outcome != record.OK {
		it.open += len(st.next)
		for _, next := range st.next {
			it.ask(next)
		}
	}
	it.open--
	if it.open == 0 {
		it.done()
	} else if !ok && !st.unwanted && it.failFast {
		// At the end of the turn, since the calls of one request fail together.
		it.loop.Defer(it.abort)
	}
}

func (it *iteration) abort() {
	if it.open == 0 {
		return
	}
	for _, call := range it.calls {
		call.Cancel()
	}
	for _, timer := range it.timers {
		timer.Stop()
	}
	it.open = 0
	it.done()
}
