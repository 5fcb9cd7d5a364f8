package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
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

func (d *Decision) compile(c *compiler, n *node) {
	n.name("decision", d.ID, d.Title)
	b := &decision{memory: *cmp.Or(d.Memory, new(defaultMemory)), fresh: c.inWalk}
	b.speculative, c.used[setting.Speculative] = *cmp.Or(c.options.Speculative, &d.Speculative), true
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
		c.optional(n, spec.Name, spec.Node, "branch", spec.Name)
	}
	n.decision, n.start = b, b.start
	n.answered = func(f *frame, r *dispatch.Result) { f.work.(*deciding).decide(r.Answers, r.Model) }
	n.resume = func(f, _ *frame) { f.work.(*deciding).conclude() }
}

type decision struct {
	policy        *policy.Policy
	query         *query
	key, previous *script.Program
	speculative   bool
	memory        int
	instance      int  // indexes Runner.memories
	fresh         bool // built anew for each item of a walk, so with no memory or queue
	// Its answers are from and up to these places in its parent's call. to is 0 when it makes its own.
	from, to int
}

// linkDecisions builds the speculative calls, and gives decisions with one id one memory.
func (c *compiler) linkDecisions() {
	nodes := slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return n.decision == nil })
	for _, n := range slices.Backward(nodes) { // children first
		if n.decision.speculative {
			c.speculate(n)
		}
	}
	first := map[string]*node{}
	for _, n := range nodes {
		twin := first[n.ID]
		switch {
		case twin == nil:
			first[n.ID], n.decision.instance = n, len(c.policies)
			c.policies = append(c.policies, n.decision.policy)
		case twin.spec != n.spec && describeDecision(twin) != describeDecision(n):
			c.fail(n, in("id"), "a different decision at %s has the same id", twin.Path)
		default:
			n.decision.instance = twin.decision.instance
		}
	}
}

// describeDecision is equal for decisions that can share a memory. It names those
// below, so that no two can each wait for the other's key.
func describeDecision(n *node) string {
	p := n.decision.policy
	text := p.Questions.AppendJSON(fmt.Appendln(nil, n.decision.memory, p.Else), string(jev.Boolean))
	for i, cl := range n.spec.(*Decision).When {
		cl.Exit = nil
		text = fmt.Appendln(text, cl, p.Clauses[i].Exit)
	}
	for below := slices.Clone(n.children); len(below) > 0; below = append(below[1:], below[0].children...) {
		if below[0].Kind == n.Kind {
			text = fmt.Appendln(text, below[0].ID)
		}
	}
	return string(text)
}

// speculate adds to n's call the whole call of each decision that can share it, under its outcome as a prefix.
func (c *compiler) speculate(n *node) {
	q, taken := n.decision.query, map[string]bool{}
	for _, own := range q.questions {
		taken[own.ID] = true
	}
	for _, child := range n.children {
		d := child.decision
		if d == nil || d.query.state != nil || d.query.model != q.model {
			continue
		}
		d.from = len(q.questions)
		for _, named := range d.query.questions {
			id := child.Edge + "." + named.ID
			if taken[id] {
				c.fail(n, in("branch", child.Edge), "speculation would ask two questions under the id %q; "+
					"rename the question or the outcome", id)
			}
			taken[id], q.questions = true, append(q.questions, jev.Named{ID: id, Question: named.Question})
		}
		q.keys, d.to = append(q.keys, d.query.keys...), len(q.questions)
		q.spare += d.to - d.from
	}
}
