package scenarios

import (
	"time"

	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/script"
)

// A frame is one visit to a node.
type frame struct {
	it            *Iteration
	node          *node
	input, output any
	start         time.Duration
	salt          uint64 // tells apart the visits that a walk makes to one node

	parent            *frame
	first, last, next *frame // its children in start order, and its next sibling

	call  *pending // its latest
	timer *loop.Timer
	spent time.Duration // by its code, through Scope.Spend
	count int           // the behaviour's own: branches left, the tier or the try
	work  any           // the behaviour's own
	taken string
	span  *Span // nil unless the iteration is observed

	flap, closed bool
	culprit      bool // it or a frame under it stopped the iteration
}

func (f *frame) now() time.Duration { return f.it.runner.loop.Now() }

// enter runs n as a child of f.
func (f *frame) enter(n *node, input any) { f.adopt(new(frame), n, input).begin(n.Edge) }

// adopt makes child a frame under f, not yet begun.
func (f *frame) adopt(child *frame, n *node, input any) *frame {
	child.it, child.node, child.input, child.parent, child.salt = f.it, n, input, f, f.salt
	if f.last == nil {
		f.first = child
	} else {
		f.last.next = child
	}
	f.last = child
	return child
}

func (f *frame) begin(edge string) {
	if f.node.recorded || f.it.trace != nil {
		f.start = f.now()
	}
	if f.it.trace != nil {
		f.openSpan(edge)
	}
	switch {
	case f.it.runner.halted.Load():
	case f.Hold(0) != nil:
		f.fail(ending.MemoryLimit, errHeld.Error())
	default:
		f.node.start(f)
	}
}

// finish ends the frame well, and lets its parent go on.
func (f *frame) finish(output any) {
	f.output = output
	if f.node.keepResult {
		f.it.results.keep(f.node.ID, output)
	}
	f.close(record.OK)
	if f.parent == nil {
		f.it.end(nil, record.OK, "", "")
	} else {
		f.parent.node.resume(f.parent, f)
	}
}

// fail ends the whole iteration.
func (f *frame) fail(cause, message string) {
	if message == errHeld.Error() { // whatever was being made
		cause = ending.MemoryLimit
	}
	f.it.end(f, record.Failed, cause, message)
}

// run runs code. If it fails, so has the frame.
func (f *frame) run(p *script.Program) (any, bool) {
	v, err := p.Run(f)
	if err != nil {
		f.fail(ending.BadCode, err.Error())
	}
	return v, err == nil
}

func (f *frame) finishWith(p *script.Program) {
	if output, ok := f.run(p); ok {
		f.finish(output)
	}
}

// after runs fn once d has passed, at once if d is zero, unless the frame closes first.
func (f *frame) after(d time.Duration, fn func()) {
	if d <= 0 {
		fn()
	} else {
		l := f.it.runner.loop
		f.timer = l.At(l.Due()+d, fn)
	}
}

// abort closes all that is open from f down, children first.
func (f *frame) abort(outcome record.Outcome, expired bool) {
	if f.closed {
		return
	}
	for child := f.first; child != nil; child = child.next {
		child.abort(outcome, expired)
	}
	f.timer.Stop()
	switch {
	case f.call == nil:
	case expired:
		f.call.Expire()
	default:
		f.call.Cancel()
	}
	if outcome == record.Failed && !f.culprit && !expired {
		outcome = record.Cancelled
	}
	f.close(outcome)
}

func (f *frame) close(outcome record.Outcome) {
	f.closed = true
	if d, ok := f.work.(*deciding); ok {
		d.release()
	}
	r := f.it.runner
	if f.node.recorded {
		r.event = record.Node{Iteration: f.it.id, Path: f.node.Path, Start: f.start, End: f.now(), Outcome: outcome,
			Taken: f.taken, Flap: f.flap}
		r.sink.Add(record.Event{Node: &r.event})
	}
	if f.span != nil {
		f.closeSpan(outcome)
	}
}

// innermost is the first open frame from f down that has no open child.
func (f *frame) innermost() *frame {
	for child := f.first; child != nil; child = child.next {
		if !child.closed {
			return child.innermost()
		}
	}
	return f
}
