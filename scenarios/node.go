package scenarios

import (
	"cmp"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/record"
)

// A Node is a part of a scenario: an [Ask], [Parallel], [Chain], [Route],
// [Gate], [Cascade], [Emit], [Step], [Wait], [Decision] or [Walk]. It takes an
// input and gives an output. Load reads nodes and never changes them.
//
// A node's ID names it in templates and reports, and defaults to the name of its edge.
type Node interface {
	// compile names n, checks it, compiles its children and sets its behaviour.
	compile(c *compiler, n *node)
}

// A Branch is a node under a name.
type Branch struct {
	Name string
	Node Node
}

// A node is a Node at one place in the tree, ready to run.
type node struct {
	record.NodeInfo
	spec   Node
	title  string
	parent *node
	index  int // among its parent's children
	depth  int
	luck   uint64
	most   bound
	room   int // the most that it and all under it take, as maxRoom counts; of a walk, with one visit

	queries  []*query // the calls that it may make, one after another
	children []*node
	recorded bool // its visits are events
	// Whether any code reads results.<id> and answers.<id>.
	keepResult, keepAnswers bool
	decision                *decision // nil for other kinds

	// Its behaviour. Each ends by finishing or failing the frame, or by leaving it waiting for a call, a child or a timer.
	start    func(f *frame)                     // by default, it makes its first call
	answered func(f *frame, r *dispatch.Result) // after a call that went well
	resume   func(f, child *frame)              // after a child; by default, it outputs what that did
}

func (n *node) name(kind, id, title string) { n.Kind, n.ID, n.title = kind, cmp.Or(id, n.ID), title }

// branch is the child under that edge, or nil.
func (n *node) branch(edge string) *node {
	for _, child := range n.children {
		if child.Edge == edge {
			return child
		}
	}
	return nil
}

func (n *node) edges() []string {
	return slice.Map(n.children, func(child *node) string { return child.Edge })
}
