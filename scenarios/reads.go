package scenarios

import (
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/scenarios/internal/script"
)

// The names that code starts from.
var (
	nodeRoots   = []string{"input", "run", "results", "answers"}
	joinRoots   = append(slices.Clip(nodeRoots), "branches")
	clauseRoots = []string{"answers"}
)

// A read is a path that a node's code looks at.
type read struct {
	node    *node
	at      []string
	path    script.Path
	guarded bool // as in script.Program
	from    int  // where it leads into the iteration's input, once that is known
}

// bound returns the code that a Ref stands for, and otherwise code itself.
func (c *compiler) bound(code Code) Code {
	if ref, ok := code.(Ref); ok && c.options.Bind[string(ref)] != nil {
		c.refs[ref] = true
		return c.options.Bind[string(ref)]
	}
	return code
}

// unbound reports whether code is a Ref that nothing is bound to.
func (c *compiler) unbound(code Code) bool {
	_, ok := c.bound(code).(Ref)
	return ok
}

// program compiles code, which is written at that place in n. No code gives no program.
func (c *compiler) program(n *node, code Code, roots []string, at ...string) *script.Program {
	if code == nil {
		return nil
	}
	_, isFunc := c.bound(code).(Func)
	c.hasFunc = c.hasFunc || isFunc
	p, err := c.bound(code).program(roots)
	if err == nil {
		return p
	}
	if ref, ok := code.(Ref); ok && !c.unbound(code) {
		c.fail(n, at, "%w", setting.Bind.Errorf("%s: %w", ref, err))
	}
	c.fail(n, at, "%s: %w", at[len(at)-1], err)
	return nil
}

// code is program for code that reads the iteration, whose reads are checked once the tree is whole.
func (c *compiler) code(n *node, code Code, roots []string, at ...string) *script.Program {
	p := c.program(n, code, roots, at...)
	if p != nil {
		for _, path := range p.Reads {
			c.reads = append(c.reads, read{node: n, at: at, path: path, guarded: p.Guarded})
		}
	}
	return p
}

// checkReads refuses a read of what cannot be ready, and has the nodes that are read keep their values.
func (c *compiler) checkReads() {
	byID := map[string][]*node{}
	for _, n := range c.nodes {
		byID[n.ID] = append(byID[n.ID], n)
	}
	kept, known := map[[2]string]bool{}, outlines{}
	for _, r := range c.reads {
		root := r.path[0]
		switch {
		case root == "input" || root == "run":
		case len(r.path) == 1:
			kept[[2]string{root}] = true
		case root == "branches":
			c.find(r.node, r.at, "it has no branch %q", r.path[1], r.node.edges())
		case byID[r.path[1]] == nil && c.built:
		case byID[r.path[1]] == nil:
			c.find(r.node, r.at, root+".%s: no node has that id", r.path[1], slices.Sorted(maps.Keys(byID)))
		case !slices.ContainsFunc(byID[r.path[1]], r.mayFollow):
			c.fail(r.node, r.at, "%s.%s cannot be ready when this is needed", root, r.path[1])
		default:
			kept[[2]string{root, r.path[1]}] = true
		}
		if len(r.path) > 1 && !c.built && c.err == nil {
			c.checkMember(r, byID[r.path[1]], known)
		}
	}
	for _, n := range c.nodes {
		n.keepResult = kept[[2]string{"results"}] || kept[[2]string{"results", n.ID}]
		n.keepAnswers = kept[[2]string{"answers"}] || kept[[2]string{"answers", n.ID}]
	}
}

// mayFollow reports whether what is read can have come from source by then.
func (r read) mayFollow(source *node) bool {
	answers := r.path[0] == "answers"
	if answers && len(source.queries) == 0 {
		return false
	}
	a, b := source, r.node
	for a.depth > b.depth {
		a = a.parent
	}
	for b.depth > a.depth {
		b = b.parent
	}
	switch {
	case source == r.node: // a cascade's later tiers read its earlier ones
		return answers && r.at[0] == "tiers" && r.at[1] != "0"
	case b == source: // source is above the reader
		return answers
	case a == r.node: // source is below it
		return r.at[0] == "join"
	}
	for a.parent != b.parent {
		a, b = a.parent, b.parent
	}
	return a.parent.Kind == "parallel" || a.parent.Kind == "chain" && a.index < b.index
}
