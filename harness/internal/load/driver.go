package load

import (
	"cmp"
	"math"
	"time"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
)

// An Iteration is one that has been started. Expire gives it up at its deadline.
type Iteration interface{ Expire() }

// A Driver starts iterations when they are due, and stops the loop when the last has ended.
type Driver struct {
	loop *loop.Loop
	sink record.Sink
	plan Plan
	run  func(id int64, due time.Duration) Iteration

	next, stride, count int64         // iterations go from next to below count
	until               time.Duration // and are due before this
	exhausted           bool          // no more will start
	unfinished          int
	deadlines           map[int64]*loop.Timer

	due      schedule        // nil in a closed loop
	freed    []time.Duration // when each idle slot of a closed loop came free
	starting bool

	// These are bound or allocated once, not for each iteration.
	onArrival, onSlot func()
	startEvent        record.IterationStart
	endEvent          record.Iteration
}

// NewDriver returns a Driver that begins at the loop's instant 0, and calls run for each iteration of the plan's shard.
func NewDriver(l *loop.Loop, sink record.Sink, p Plan, run func(id int64, due time.Duration) Iteration) *Driver {
	d := &Driver{
		loop: l, sink: sink, plan: p, run: run, due: p.Shape().schedule(), deadlines: map[int64]*loop.Timer{},
		next: int64(p.Shard.Index), stride: int64(p.Shard.Processes()),
		count: cmp.Or(p.Shape().Most(), math.MaxInt64), until: cmp.Or(p.Duration, math.MaxInt64),
	}
	d.onArrival, d.onSlot = d.arrive, d.fillSlots
	if d.due == nil {
		d.freed = make([]time.Duration, p.Share(int64(p.Concurrency)))
		l.At(0, d.onSlot)
	} else {
		l.At(0, d.onArrival)
	}
	return d
}

// arrive starts the iterations of one instant, and waits for the next.
func (d *Driver) arrive() {
	var first time.Duration
	for started := 0; d.next < d.count; started++ {
		due := d.due(d.next)
		if due >= d.until {
			break
		}
		// A late generator must not merge calls that were due at different instants.
		wait := due != first
		if started == 0 {
			wait = due > d.loop.Now()
		}
		if wait {
			d.loop.At(due, d.onArrival)
			return
		}
		first = due
		d.start(due)
	}
	d.exhausted = true
	d.stopIfDone()
}

func (d *Driver) fillSlots() {
	slots := len(d.freed)
	for _, due := range d.freed {
		d.exhausted = d.exhausted || d.next >= d.count || due >= d.until
		if !d.exhausted {
			d.start(due)
		}
	}
	d.freed = append(d.freed[:0], d.freed[slots:]...)
	d.stopIfDone()
}

func (d *Driver) start(due time.Duration) {
	id := d.next
	d.next += d.stride
	d.startEvent = record.IterationStart{ID: id, Due: due}
	d.sink.Add(record.Event{IterationStart: &d.startEvent})
	if d.unfinished >= d.plan.mostUnfinished() {
		d.record(record.Iteration{ID: id, Due: due, End: due, Outcome: record.Dropped})
		return
	}
	before := d.unfinished
	d.unfinished++
	d.starting = true
	it := d.run(id, due)
	d.starting = false
	if d.plan.Deadline > 0 && d.unfinished > before {
		d.deadlines[id] = d.loop.Timeout(due, d.plan.Deadline, it.Expire)
	}
}

// Finished must be told of each iteration's end.
func (d *Driver) Finished(it record.Iteration) {
	d.unfinished--
	d.record(it)
	if d.plan.Deadline > 0 {
		d.deadlines[it.ID].Stop()
		delete(d.deadlines, it.ID)
	}
	if d.due == nil && !d.exhausted {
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

func (d *Driver) record(it record.Iteration) {
	d.endEvent = it
	d.sink.Add(record.Event{Iteration: &d.endEvent})
}

func (d *Driver) stopIfDone() {
	if d.exhausted && d.unfinished == 0 {
		d.loop.Stop()
	}
}

// Halt starts no more, and ends the run with this turn.
func (d *Driver) Halt() {
	d.exhausted = true
	d.loop.Stop()
}

// Done is the share of the load that has ended, from 0 to 1.
func (d *Driver) Done() float64 {
	started := float64(d.plan.Share(d.next))
	if started == 0 {
		return 0
	}
	byCount := started / float64(d.plan.Share(min(d.count, 1<<62)))
	byTime := float64(d.loop.Now()) / float64(d.until)
	return min(max(byCount, byTime), 1) * (1 - float64(d.unfinished)/started)
}

// NewSteered returns a Driver with no schedule, for a load that depends on the answers. Its owner calls Start
// for each iteration, and then Close.
func NewSteered(l *loop.Loop, sink record.Sink, load record.Load) *Driver {
	never := func(int64) time.Duration { return math.MaxInt64 }
	return &Driver{
		loop: l, sink: sink, plan: Plan{Load: load}, due: never, stride: 1, count: math.MaxInt64, until: load.Duration,
	}
}

// Start calls run for the next iteration of a steered load.
func (d *Driver) Start(due time.Duration, run func(id int64, due time.Duration) Iteration) {
	if !d.exhausted {
		d.run = run
		d.start(due)
	}
}

// Close ends a steered load when the iterations under way have ended.
func (d *Driver) Close() {
	d.exhausted = true
	d.stopIfDone()
}
