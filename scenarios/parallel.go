package scenarios

import (
	"cmp"
	"strconv"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// maxCopies bounds Parallel.Copies and Options.Asks.
const maxCopies = 1000

// A Parallel starts its branches in one turn, on the same input, so that their
// first calls can merge. The first to fail or halt stops the rest.
type Parallel struct {
	ID, Title string
	Branches  []Branch
	// Copies, in place of Branches, runs Each so many times, as the branches "0", "1" and so on.
	// Only the first copy's answers are scored: a repeat is no new evidence.
	Copies int
	Each   Node
	// Join makes the output. Without it, that is the object of the branches' outputs.
	Join Code
}

func (p *Parallel) compile(c *compiler, n *node) {
	n.name("parallel", p.ID, p.Title)
	copied, inCopy := p.Copies != 0 || p.Each != nil, c.inCopy
	if copied == (len(p.Branches) > 0) {
		c.fail(n, in("branches"), "it needs either branches, or copies and each")
	}
	if copied {
		c.used[setting.Asks] = true
		copies := cmp.Or(c.options.Asks, p.Copies)
		within(c, n, copies, 1, maxCopies, "copies")
		for i := range min(copies, maxCopies) {
			c.inCopy = inCopy || i > 0
			c.child(n, strconv.Itoa(i), p.Each, "each")
		}
		c.inCopy = inCopy
	}
	for _, b := range p.Branches {
		c.child(n, b.Name, b.Node, "branches", b.Name)
	}
	var join *script.Program
	if c.unbound(p.Join) {
		c.note("the join %q is not bound (%s), so its parallel outputs the object of its branches", p.Join, setting.Bind)
	} else {
		join = c.code(n, p.Join, joinRoots, "join")
	}
	n.start = startBranches
	n.resume = func(f, _ *frame) {
		f.count--
		switch {
		case f.count > 0:
		case join == nil:
			f.finish(f.work)
		default:
			f.finishWith(join)
		}
	}
}

func startBranches(f *frame) {
	f.count, f.work = len(f.node.children), (*branches)(f)
	frames := make([]frame, f.count)
	for i := 0; i < len(frames) && !f.closed; i++ {
		n := f.node.children[i]
		f.adopt(&frames[i], n, f.input).begin(n.Edge)
	}
}

// branches is a parallel's frame, seen as the object of its branches' outputs.
type branches frame

func (b *branches) Expand() any {
	o := &value.Object{Keys: b.node.edges(), Values: make([]any, 0, len(b.node.children))}
	for child := b.first; child != nil; child = child.next {
		o.Values = append(o.Values, child.output)
	}
	return o
}

func (b *branches) Member(name string) (any, bool) {
	for child := b.first; child != nil; child = child.next {
		if child.node.Edge == name {
			return child.output, true
		}
	}
	return nil, false
}
