package scenarios

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// The limits on a scenario's tree.
const (
	maxDepth = 32     // nodes from the root to a leaf
	maxNodes = 10_000 // in all, counting a node once for each place that it has
)

// A compiler turns Nodes into nodes. It keeps the first error and carries on
// cheaply, so that a kind's compile method reads as a list of checks.
type compiler struct {
	options *Options
	sources map[Node]*document.Node // where each node is written, if in a file
	err     error

	nodes     []*node // parents first
	queries   []*query
	reads     []read
	policies  []*policy.Policy      // by decision.instance
	used      map[setting.Name]bool // the options that some node took
	refs      map[Ref]bool          // and the bindings
	notes     []string
	asked     jev.Questions // the distinct questions, under their keys
	keyPrefix string

	inputReads []read // checked once the inputs are loaded

	hasFunc bool // some node calls Go code
	inWalk  bool
	built   bool // the tree is made while a run goes on, and may read nodes outside it
	inCopy  bool // under a parallel's second or later copy
}

// tree compiles a whole scenario, or a part of one that is built while it runs. The root is the first of c.nodes.
func (c *compiler) tree(spec Node, info record.NodeInfo) error {
	c.used, c.refs = map[setting.Name]bool{}, map[Ref]bool{}
	root := c.place(spec, &node{NodeInfo: info})
	if c.err == nil {
		c.checkReads()
		c.nameQuestions()
		c.linkDecisions()
		root.measure()
	}
	return c.err
}

// child compiles spec under parent. at is where in the parent it is written.
func (c *compiler) child(parent *node, edge string, spec Node, at ...string) *node {
	switch {
	case absent(spec):
		c.fail(parent, at, "%q needs a node", edge)
	case parent.depth+1 >= maxDepth:
		c.fail(parent, at, "nodes nest more than %d deep", maxDepth)
	case len(c.nodes) >= maxNodes:
		c.fail(parent, at, "the scenario has more than %d nodes", maxNodes)
	}
	if c.err != nil {
		return &node{}
	}
	n := &node{parent: parent, index: len(parent.children), depth: parent.depth + 1}
	n.Path, n.Parent, n.Edge, n.ID = parent.Path+"/"+pathEscaper.Replace(edge), parent.Path, edge, edge
	parent.children = append(parent.children, n)
	return c.place(spec, n)
}

// pathEscaper keeps the branch "a/b" apart from the branch "b" of the branch "a".
var pathEscaper = strings.NewReplacer("%", "%25", "/", "%2F")

// optional is child for a node that may be absent, and then returns nil.
func (c *compiler) optional(parent *node, edge string, spec Node, at ...string) *node {
	if absent(spec) {
		return nil
	}
	return c.child(parent, edge, spec, at...)
}

func absent(spec Node) bool { return spec == nil || reflect.ValueOf(spec).IsNil() }

func (c *compiler) place(spec Node, n *node) *node {
	n.spec, n.recorded, n.luck = spec, true, uint64(luck.Key(0).For(n.Path))
	n.start = func(f *frame) { f.ask(n.queries[0]) }
	n.resume = func(f, child *frame) { f.finish(child.output) }
	c.nodes = append(c.nodes, n)
	spec.compile(c, n)
	if edge, ok := repeated(n.edges()); ok {
		c.fail(n, nil, "two of its branches are named %q", edge)
	}
	return n
}

// repeated finds the first name that is given twice.
func repeated(names []string) (name string, ok bool) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return name, true
		}
		seen[name] = true
	}
	return "", false
}

// fail notes a fault in n. at leads from the node to the key that is wrong.
func (c *compiler) fail(n *node, at []string, format string, args ...any) {
	if c.err != nil {
		return
	}
	cause := fmt.Errorf(format, args...)
	source := c.sources[n.spec]
	if source == nil {
		c.err = fmt.Errorf("%s %q at %s: %w", n.Kind, n.ID, n.Path, cause)
		return
	}
	for _, key := range at {
		items, _ := source.Items()
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(items) {
			source = items[i]
		} else {
			source = cmp.Or(source.Member(key), source)
		}
	}
	c.err = source.Errorf("%s %q: %w", n.Kind, n.ID, cause)
}

// check is fail for an error that may be nil.
func (c *compiler) check(n *node, err error, at ...string) {
	if err != nil {
		c.fail(n, at, "%w", err)
	}
}

// find is the place of word among the known ones. If it has none, n fails with the format, which takes the word.
func (c *compiler) find(n *node, at []string, format, word string, known []string) int {
	i := slices.Index(known, word)
	if i < 0 {
		c.fail(n, at, "%s; %s", fmt.Sprintf(format, word), present.Suggest(word, known))
	}
	return i
}

// in lists the keys that lead to a part of a node.
func in(keys ...string) []string { return keys }

func (c *compiler) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// within checks a setting's range. at leads to its key.
func within[N int | float64](c *compiler, n *node, x, least, most N, at ...string) {
	if cmp.Less(x, least) || x > most { // a NaN is less
		c.fail(n, at, "%s is %v; want %v to %v", at[len(at)-1], x, least, most)
	}
}
