package scenarios

import (
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// forkID is the id under which a route, a gate or a tier asks its question.
const forkID = "decision"

// A Route asks a choice, and runs the branch of the option that is chosen.
type Route struct {
	ID, Title string
	Ask       *jev.Question
	AlsoAsk   jev.Questions // in the same call
	State     Code
	Model     string
	Branches  []Branch // one for each option
	// LowConfidence, if set, runs in place of a branch when the confidence is less than Below.
	LowConfidence Node
	Below         float64
}

func (r *Route) names() (kind, id, title string) { return "route", r.ID, r.Title }

func (r *Route) compile(c *compiler, n *node) behaviour {
	b := &route{query: c.forkQuery(n, r.Ask, r.AlsoAsk, r.State, r.Model), below: r.Below}
	if r.Ask == nil || r.Ask.Type != jev.Choice {
		c.fail(n, in("ask"), "it must ask a choice")
		return b
	}
	b.branches = make([]*node, len(r.Ask.Options))
	for _, branch := range r.Branches {
		i := c.find(n, in("branches", branch.Name), "the branch %q is not an option", branch.Name, r.Ask.Options)
		if i < 0 {
			return b
		}
		b.branches[i] = c.child(n, branch.Name, branch.Node, "branches", branch.Name)
	}
	if i := slices.Index(b.branches, nil); i >= 0 {
		c.fail(n, in("branches"), "the option %q has no branch", r.Ask.Options[i])
	}
	c.fraction(n, r.Below, "lowConfidence", "below")
	b.low = c.optional(n, "lowConfidence", r.LowConfidence, "lowConfidence")
	return b
}

// forkQuery is the call of a route or a gate.
func (c *compiler) forkQuery(n *node, ask *jev.Question, also jev.Questions, state Code, model string) *query {
	q := c.query(n, append(jev.Questions{{ID: forkID, Question: ask}}, also...), model, "alsoAsk")
	q.state = c.code(n, state, nodeRoots, "state")
	return q
}

// fraction checks a threshold on a probability or a confidence.
func (c *compiler) fraction(n *node, x float64, at ...string) {
	if !(x >= 0 && x <= 1) {
		c.fail(n, at, "%s is %v; want 0 to 1", at[len(at)-1], x)
	}
}

type route struct {
	plain
	query    *query
	branches []*node // by option
	low      *node
	below    float64
}

func (r *route) start(f *frame) { f.ask(r.query) }

func (r *route) answered(f *frame, result *dispatch.Result) {
	a := &result.Answers[0]
	next, confidence := r.branches[a.Pick], value.Round(a.Confidence)
	if r.low != nil && confidence < r.below {
		next = r.low
	}
	f.taken = next.Edge
	if f.span != nil {
		v := &ending.Fork{Taken: f.taken, Metric: "probability", Value: policy.Probability(a, a.Pick), Confidence: confidence}
		for i, branch := range r.branches {
			v.Edges = append(v.Edges, ending.Edge{Name: branch.Edge, Value: new(policy.Probability(a, i))})
		}
		if r.low != nil {
			v.Edges = append(v.Edges, ending.Edge{Name: r.low.Edge, Value: &v.Confidence})
		}
		f.span.Fork = v
	}
	f.enter(next, f.input)
}
