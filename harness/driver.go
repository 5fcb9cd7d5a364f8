package harness

import (
	"cmp"
	"math"
	"time"

	"github.com/jevprobe/probe/internal/arrivals"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// The driver starts iterations when they are due, and stops the loop when the last has ended.
type driver struct {
	loop   *loop.Loop
	sink   record.Sink
	runner *scenarios.Runner
	load   record.Load
	shard  record.Shard

	next, stride, count int64         // iterations go from next to below count
	until               time.Duration // and are due before this
	exhausted           bool          // no more will start
	unfinished          int
	deadlines           map[int64]*loop.Timer

	due      arrivals.Schedule
	freed    []time.Duration // when each idle slot of a closed loop came free
	starting bool

	// These are bound or allocated once, not for each iteration.
	onArrival, onSlot func()
	startEvent        record.IterationStart
	endEvent          record.Iteration
}

func (p *Plan) newDriver(l *loop.Loop, sink record.Sink) *driver {
	d := &driver{
		loop: l, sink: sink, load: p.run.Load, shard: p.run.Shard, due: p.schedule(), deadlines: map[int64]*loop.Timer{},
		next: int64(p.run.Shard.Index), stride: int64(p.run.Shard.Processes()),
		count: cmp.Or(p.mostIterations(), math.MaxInt64), until: cmp.Or(p.run.Load.Duration, math.MaxInt64),
	}
	d.onArrival, d.onSlot = d.arrive, d.fillSlots
	return d
}

func (d *driver) begin() {
	if d.load.Shape != record.ClosedLoop {
		d.arrive()
		return
	}
	d.freed = make([]time.Duration, share(int64(d.load.Concurrency), d.shard))
	d.fillSlots()
}

// arrive starts the iterations of one instant, and waits for the next.
func (d *driver) arrive() {
	var first time.Duration
	for started := 0; d.next < d.count; started++ {
		due := d.due(d.next)
		if due >= d.until {
			break
		}
		// A late generator must not merge calls that were due at different instants.
		if started > 0 && due != first || started == 0 && due > d.loop.Now() {
			d.loop.At(due, d.onArrival)
			return
		}
		first = due
		d.start(due)
	}
	d.exhausted = true
	d.stopIfDone()
}

func (d *driver) fillSlots() {
	slots := len(d.freed)
	for _, due := range d.freed {
		if d.exhausted = d.exhausted || d.next >= d.count || due >= d.until; !d.exhausted {
			d.start(due)
		}
	}
	d.freed = append(d.freed[:0], d.freed[slots:]...)
	d.stopIfDone()
}

func (d *driver) start(due time.Duration) {
	id := d.next
	d.next += d.stride
	d.startEvent = record.IterationStart{ID: id, Due: due}
	d.sink.Add(record.Event{IterationStart: &d.startEvent})
	if d.unfinished >= MaxUnfinished {
		d.record(record.Iteration{ID: id, Due: due, End: due, Outcome: record.Dropped})
		return
	}
	before := d.unfinished
	d.unfinished++
	d.starting = true
	it := d.runner.Start(id, due)
	d.starting = false
	if d.load.Deadline > 0 && d.unfinished > before {
		d.deadlines[id] = d.loop.Timeout(due, d.load.Deadline, it.Expire)
	}
}

// finished is told of each iteration's end.
func (d *driver) finished(it record.Iteration) {
	d.unfinished--
	d.record(it)
	if d.load.Deadline > 0 {
		d.deadlines[it.ID].Stop()
		delete(d.deadlines, it.ID)
	}
	if d.load.Shape == record.ClosedLoop && !d.exhausted {
		d.freed = append(d.freed, it.End)
		if d.starting {
			// Iterations that end at once would otherwise make one endless turn.
			d.loop.After(0, d.onSlot)
		} else {
			d.loop.Defer(d.onSlot)
		}
	}
	d.stopIfDone()
}

func (d *driver) record(it record.Iteration) {
	d.endEvent = it
	d.sink.Add(record.Event{Iteration: &d.endEvent})
}

func (d *driver) stopIfDone() {
	if d.exhausted && d.unfinished == 0 {
		d.loop.Stop()
	}
}

// halt starts no more, and ends the run with this turn.
func (d *driver) halt() {
	d.exhausted = true
	d.loop.Stop()
}
