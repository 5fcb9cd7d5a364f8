package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/script"
)

const defaultMemory = 10_000

// A Decision asks its questions, takes the outcome of the first active clause,
// and runs the branch under that outcome. It remembers each key's last outcome,
// and decides for one key at a time. Its calls are never merged.
//
// It outputs {outcome, path, answers, child}: the deepest outcome, all of them
// from here down, its own answers, and its branch's output.
type Decision struct {
	// ID is required. Decisions with one id are one decision, with one memory.
	ID, Title string
	Questions jev.Questions
	Model     string
	When      []Clause
	Else      string
	// Branches are by outcome. An outcome with none, or with a nil Node, is a leaf.
	Branches []Branch
	// Speculative asks the questions of the decisions directly under this one in
	// its own call, apart from those that have a Shape or another Model.
	Speculative bool
	// Shape makes the state from the input. A branch gets that state as its
	// input, unless it is a decision with a Shape, which gets this one's input.
	Shape Code
	// Key defaults to that of the decision above, else to the case's id or number.
	Key Code
	// Previous, unless it gives null, is used in place of the key's last outcome. "" is none.
	Previous Code
	Memory   *int // keys remembered; nil for 10,000
}

func (d *Decision) names() (kind, id, title string) { return "decision", d.ID, d.Title }

func (d *Decision) compile(c *compiler, n *node) behaviour {
	b := &decision{node: n, memory: *cmp.Or(d.Memory, new(defaultMemory)), fresh: c.inWalk}
	b.speculative, b.branches = *cmp.Or(c.options.Speculative, &d.Speculative), map[string]*branch{}
	switch {
	case d.ID == "":
		c.fail(n, nil, "it needs an id, which names its memory and its journal records")
	case len(d.Questions) == 0:
		c.fail(n, in("questions"), "it needs questions")
	case b.memory < 0:
		c.fail(n, in("memory"), "memory is %d; want 0 or more", b.memory)
	}
	b.query = c.query(n, d.Questions, d.Model, "questions")
	b.query.alone, b.query.state = true, c.code(n, d.Shape, nodeRoots, "shape")
	b.key, b.previous = c.code(n, d.Key, nodeRoots, "key"), c.code(n, d.Previous, nodeRoots, "previous")
	b.policy = c.policy(n, d)
	for _, spec := range d.Branches {
		c.find(n, in("branch", spec.Name), "it branches on %q, which is none of its outcomes", spec.Name, b.policy.Outcomes)
		child := c.optional(n, spec.Name, spec.Node, "branch", spec.Name)
		if child != nil {
			below, _ := child.behaviour.(*decision)
			b.branches[spec.Name] = &branch{node: child, decision: below}
		}
	}
	c.used[setting.Speculative] = true
	c.decisions = append(c.decisions, b)
	return b
}

type decision struct {
	node          *node
	policy        *policy.Policy
	query         *query
	key, previous *script.Program
	branches      map[string]*branch
	speculative   bool
	memory        int
	instance      int  // indexes Runner.memories
	fresh         bool // built anew for each item of a walk, so with no memory or queue
}

type branch struct {
	node     *node
	decision *decision // nil when the node is of another kind
	// Its answers are from and up to these places in its parent's call. to is 0 when it makes its own.
	from, to int
}

// linkDecisions builds the speculative calls, and gives decisions with one id one memory.
func (c *compiler) linkDecisions() {
	for _, d := range c.decisions {
		if d.speculative {
			c.speculate(d)
		}
	}
	first := map[string]*decision{}
	for _, n := range c.nodes {
		d, ok := n.behaviour.(*decision)
		if !ok {
			continue
		}
		twin := first[n.ID]
		switch {
		case twin == nil:
			first[n.ID], d.instance = d, len(c.policies)
			c.policies = append(c.policies, d.policy)
		case twin.node.spec != n.spec && twin.describe() != d.describe():
			c.fail(n, in("id"), "a different decision at %s has the same id", twin.node.Path)
		default:
			d.instance = twin.instance
		}
	}
}

// describe is equal for decisions that can share a memory. It names those
// below, so that no two can each wait for the other's key.
func (d *decision) describe() string {
	text := fmt.Appendln(nil, d.memory, d.policy.Else)
	text = d.policy.Questions.AppendJSON(text, string(jev.Boolean))
	for i, cl := range d.node.spec.(*Decision).When {
		cl.Exit = nil
		text = fmt.Appendln(text, cl, d.policy.Clauses[i].Exit)
	}
	for below := slices.Clone(d.node.children); len(below) > 0; below = append(below[1:], below[0].children...) {
		if below[0].Kind == d.node.Kind {
			text = fmt.Appendln(text, below[0].ID)
		}
	}
	return string(text)
}

// speculate adds to d's call the whole call of each decision that can share it, under its outcome as a prefix.
func (c *compiler) speculate(d *decision) {
	q, taken := d.query, map[string]bool{}
	for _, own := range q.questions {
		taken[own.ID] = true
	}
	for _, child := range d.node.children {
		b := d.branches[child.Edge]
		if b.decision == nil || b.decision.query.state != nil || b.decision.query.model != q.model {
			continue
		}
		b.from = len(q.questions)
		for _, named := range b.decision.query.questions {
			id := child.Edge + "." + named.ID
			if taken[id] {
				c.fail(d.node, in("branch", child.Edge), "speculation would ask two questions under the id %q; "+
					"rename the question or the outcome", id)
			}
			taken[id], q.questions = true, append(q.questions, jev.Named{ID: id, Question: named.Question})
		}
		q.keys, b.to = append(q.keys, b.decision.query.keys...), len(q.questions)
		q.spare += b.to - b.from
	}
}

// boundOf is what running child adds to d's own call.
func (d *decision) boundOf(child *node) bound {
	most := child.most
	b := d.branches[child.Edge]
	if b.to > 0 {
		most.calls--
		most.tokens -= callBound(b.decision.query.questions).tokens
	}
	return most
}
