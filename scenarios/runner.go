package scenarios

import (
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// RunOptions are what differs between runs of one scenario.
type RunOptions struct {
	Seed uint64
	// FirstInput is added to an iteration's number to pick its input.
	FirstInput int64
	// Done is told of each iteration's end, perhaps from inside Start.
	Done func(record.Iteration)
	// Observe, if set, gets each finished iteration's trace just before Done does, and may keep it.
	Observe func(*Trace)
}

// A Runner runs iterations of a scenario on one loop, and holds its decisions' memory.
type Runner struct {
	scenario *Scenario
	loop     *loop.Loop
	client   *dispatch.Client
	sink     record.Sink
	options  RunOptions
	luck     luck.Key
	memories []memory    // by decision.instance
	event    record.Node // reused, as a sink allows
	spare    *pending
	held     int // bytes, by its unfinished iterations
	halted   atomic.Bool
}

// NewRunner returns a runner that calls through c and tells sink of each visit to a node.
func (s *Scenario) NewRunner(l *loop.Loop, c *dispatch.Client, sink record.Sink, o RunOptions) *Runner {
	return &Runner{
		scenario: s, loop: l, client: c, sink: sink, options: o,
		luck: luck.Key(o.Seed).For("iteration"), memories: make([]memory, len(s.decisions)),
	}
}

// Halt leaves every iteration where it is, so that a long turn of the loop ends soon. Any goroutine may call it.
func (r *Runner) Halt() { r.halted.Store(true) }

// An Iteration is one run of the scenario on one input.
type Iteration struct {
	runner  *Runner
	id      int64
	due     time.Duration
	luck    luck.Key
	input   inputs.Input
	raw     value.Raw // the input, as a value
	opening bool      // calls made now are due when the iteration was
	ended   bool
	root    frame
	calls   *pending
	held    int // bytes
	trace   *Trace

	results, answers kept
}

// Start starts the iteration with this number, which was due at that instant.
func (r *Runner) Start(id int64, due time.Duration) *Iteration {
	it := &Iteration{runner: r, id: id, due: due, luck: r.luck.With(uint64(id)), opening: true}
	it.input = r.scenario.inputs.At(id + r.options.FirstInput)
	it.raw = value.Raw{JSON: it.input.JSON, State: it.input.State, Meter: &it.root}
	if r.options.Observe != nil {
		it.trace = &Trace{Case: it.input.ID}
	}
	it.root = frame{it: it, node: r.scenario.root, input: &it.raw}
	it.root.begin("")
	it.opening = false
	return it
}

// Expire ends the iteration now, as failed by its deadline. It is safe after the end.
func (it *Iteration) Expire() {
	if !it.ended {
		it.end(it.root.innermost(), record.Failed, record.Deadline, "")
	}
}

// end ends the iteration. Unless it is OK, at is the frame that stopped it:
// no node catches a failure or a halt, so all that is still open closes.
func (it *Iteration) end(at *frame, outcome record.Outcome, cause, message string) {
	it.ended = true
	it.runner.held -= it.held
	result := record.Iteration{ID: it.id, Due: it.due, Outcome: outcome, Cause: cause, Message: message}
	if outcome != record.OK {
		result.Node = at.node.Path
		for f := at; f != nil; f = f.parent {
			f.culprit = true
		}
		it.root.abort(outcome, cause == record.Deadline)
	}
	result.End = it.runner.loop.Now()
	if it.trace != nil {
		it.trace.Iteration = result
		if outcome != record.OK {
			it.trace.Stopped = at.span
		}
		it.runner.options.Observe(it.trace)
	}
	done := it.runner.options.Done
	if done != nil {
		done(result)
	}
	if outcome == record.OK && it.trace == nil {
		it.spareCalls()
	}
}
