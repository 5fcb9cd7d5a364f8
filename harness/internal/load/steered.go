package load

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
)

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
