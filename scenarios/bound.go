package scenarios

import "github.com/jevprobe/probe/jev"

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
	var below bound
	for _, child := range n.children {
		child.measure()
		room := max(n.room, child.room)
		switch b := n.behaviour.(type) {
		case *parallel, *chain:
			below, room = below.plus(child.most), n.room+child.room
		case *walk:
			below = b.bound(child.most)
		case *decision:
			below = below.atLeast(b.boundOf(child))
		default:
			below = below.atLeast(child.most)
		}
		n.room = room
	}
	n.most = below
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
