package scenarios

import (
	"fmt"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// A bound is the most calls that a node can make, and their tokens apart from the states.
type bound struct {
	calls, tokens int
	open          int // those of the calls that ask the case's questions
}

func (b bound) plus(o bound) bound {
	return bound{b.calls + o.calls, b.tokens + o.tokens, b.open + o.open}
}

func (b bound) atLeast(o bound) bound {
	return bound{max(b.calls, o.calls), max(b.tokens, o.tokens), max(b.open, o.open)}
}

func callBound(questions jev.Questions) bound {
	b := bound{calls: 1, tokens: (&jev.Request{Questions: questions}).EstimateTokens()}
	if questions == nil {
		b.open = 1
	}
	return b
}

// measure sets the bounds of n and all under it.
func (n *node) measure() {
	for _, child := range n.children {
		child.measure()
		most, room := child.most, max(n.room, child.room)
		if child.decision != nil && child.decision.to > 0 { // its call is part of its parent's
			most.calls, most.tokens = most.calls-1, most.tokens-callBound(child.queries[0].questions).tokens
		}
		switch spec := n.spec.(type) {
		case *Parallel, *Chain:
			most, room = n.most.plus(most), n.room+child.room
		case *Walk:
			most = spec.bound(most)
		}
		n.most, n.room = n.most.atLeast(most), room
	}
	n.room++
	for _, q := range n.queries {
		n.most = n.most.plus(callBound(q.questions))
		n.room += 4 + len(q.questions)/4
	}
}

// Bounds returns the most calls that one iteration can make, and about how
// many input tokens they bill unbatched, taking each state to be as large as
// the largest input.
func (s *Scenario) Bounds() (calls, tokens int) {
	most := s.root.most
	state, questions := s.inputs.MostTokens()
	return most.calls, most.tokens + most.calls*state + most.open*questions
}

// What a run's unfinished iterations may take of memory.
const (
	// maxRoom bounds their trees, in visits to nodes. A call takes as much as four, and a question a quarter of one.
	maxRoom   = 3_000_000
	visitSize = 400 // bytes, about
	// maxHeld bounds what is known only as they run: values, states, traces and the visits of walks.
	maxHeld = 768 * textfile.MiB
)

var errHeld = fmt.Errorf("unfinished iterations hold over %v; run fewer at once, or make smaller values", maxHeld)

// MostAtOnce is how many iterations of s may be unfinished in one run.
func (s *Scenario) MostAtOnce() int { return max(1, maxRoom/s.root.room) }

// Hold implements script.Env. The bytes count until the iteration ends.
func (f *frame) Hold(bytes int) error {
	if !f.it.ended {
		f.it.held += bytes
		f.it.runner.held += bytes
	}
	if f.it.runner.held > int(maxHeld) {
		return errHeld
	}
	return nil
}
