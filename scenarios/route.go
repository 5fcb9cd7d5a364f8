package scenarios

import (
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

func (r *Route) compile(c *compiler, n *node) {
	n.name("route", r.ID, r.Title)
	c.forkQuery(n, r.Ask, r.AlsoAsk, r.State, r.Model)
	if r.Ask == nil || r.Ask.Type != jev.Choice {
		c.fail(n, in("ask"), "it must ask a choice")
		return
	}
	for _, branch := range r.Branches {
		c.find(n, in("branches", branch.Name), "the branch %q is not an option", branch.Name, r.Ask.Options)
		c.child(n, branch.Name, branch.Node, "branches", branch.Name)
	}
	var byOption []*node
	for _, option := range r.Ask.Options {
		byOption = append(byOption, n.branch(option))
		if n.branch(option) == nil {
			c.fail(n, in("branches"), "the option %q has no branch", option)
		}
	}
	within(c, n, r.Below, 0, 1, "lowConfidence", "below")
	low, below := c.optional(n, "lowConfidence", r.LowConfidence, "lowConfidence"), r.Below
	n.answered = func(f *frame, result *dispatch.Result) {
		a := &result.Answers[0]
		next, confidence := byOption[a.Pick], value.Round(a.Confidence)
		if low != nil && confidence < below {
			next = low
		}
		fork := f.take(next.Edge, "probability", policy.Probability(a, a.Pick), confidence)
		if fork != nil {
			for i, branch := range byOption {
				fork.Edges = append(fork.Edges, ending.Edge{Name: branch.Edge, Value: new(policy.Probability(a, i))})
			}
			if low != nil {
				fork.Edges = append(fork.Edges, ending.Edge{Name: low.Edge, Value: &fork.Confidence})
			}
		}
		f.enter(next, f.input)
	}
}

// forkQuery adds the call of a route or a gate.
func (c *compiler) forkQuery(n *node, ask *jev.Question, also jev.Questions, state Code, model string) {
	q := c.query(n, append(jev.Questions{{ID: forkID, Question: ask}}, also...), model, "alsoAsk")
	q.state = c.code(n, state, nodeRoots, "state")
}

// take notes the way that a route, a gate or a cascade takes. If the frame is observed, it returns the fork to fill in.
func (f *frame) take(edge, metric string, x, confidence float64) *ending.Fork {
	f.taken = edge
	if f.span == nil {
		return nil
	}
	f.span.Fork = &ending.Fork{Taken: edge, Metric: metric, Value: x, Confidence: confidence}
	return f.span.Fork
}
