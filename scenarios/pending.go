package scenarios

import (
	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A pending is a frame's call. They are reused, being most of what an iteration would allocate.
type pending struct {
	client.Call
	frame   *frame
	labels  [4]int // room for a few
	answers value.Answers
	next    *pending // among its iteration's, or the runner's spare ones
}

// newCall gives the frame a call, of which the caller sets all but Done.
func (f *frame) newCall() *pending {
	it, p := f.it, f.it.runner.spare
	if p == nil {
		p = new(pending)
		p.Done = func(r *client.Result) { p.frame.called(r) }
	}
	it.runner.spare = p.next
	p.frame, p.next = f, it.calls
	f.call, it.calls = p, p
	return p
}

// spareCalls is for an iteration that ended well and has no trace: nothing refers to its calls any more.
func (it *Iteration) spareCalls() {
	for p := it.calls; p != nil; p = it.calls {
		it.calls = p.next
		p.frame, p.next = nil, it.runner.spare
		it.runner.spare = p
	}
}
