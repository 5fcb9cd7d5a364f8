package scenarios

import (
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A pending is a frame's call. They are reused, being most of what an iteration would allocate.
type pending struct {
	dispatch.Call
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
		p.Done = func(r *dispatch.Result) { p.frame.called(r) }
	}
	it.runner.spare = p.next
	p.frame, p.next = f, it.calls
	f.call, it.calls = p, p
	return p
}

// unlabelRepeats takes the label from each question that the iteration has asked before.
// Generated inputs have no number in the record, so a report would count the repeat as another case.
func (p *pending) unlabelRepeats() {
	for i, key := range p.Keys {
		for earlier := p.next; earlier != nil && p.Labels[i] != jev.NoLabel; earlier = earlier.next {
			if earlier.Labels != nil && slices.Contains(earlier.Keys, key) {
				p.Labels[i] = jev.NoLabel
			}
		}
	}
}

// spareCalls is for an iteration that ended well and has no trace: nothing refers to its calls any more.
func (it *Iteration) spareCalls() {
	for p := it.calls; p != nil; p = it.calls {
		it.calls = p.next
		p.frame, p.next = nil, it.runner.spare
		it.runner.spare = p
	}
}
