package scenarios

import (
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/record"
)

// A Node is a part of a scenario: an [Ask], [Parallel], [Chain], [Route],
// [Gate], [Cascade], [Emit], [Step], [Wait], [Decision] or [Walk]. It takes an
// input and gives an output. Load reads nodes and never changes them.
//
// A node's ID names it in templates and reports, and defaults to the name of its edge.
type Node interface {
	// names returns the node's kind, id and title.
	names() (kind, id, title string)
	// compile checks the node and compiles its children.
	compile(c *compiler, n *node) behaviour
}

// A Branch is a node under a name.
type Branch struct {
	Name string
	Node Node
}

// A node is a Node at one place in the tree, ready to run.
type node struct {
	record.NodeInfo
	behaviour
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
	// recorded is false for a plain ask, whose call says it all.
	recorded bool
	// Whether any code reads results.<id> and answers.<id>.
	keepResult, keepAnswers bool
}

// A behaviour is what one kind of node does. Each method ends by finishing or
// failing the frame, or by leaving it waiting for a call, a child or a timer.
type behaviour interface {
	start(f *frame)
	answered(f *frame, r *dispatch.Result)
	resume(f, child *frame)
}

// plain has the defaults of a behaviour: it makes no call, and outputs what its child does.
type plain struct{}

func (plain) answered(*frame, *dispatch.Result) {}
func (plain) resume(f, child *frame)            { f.finish(child.output) }
