package scenarios

import (
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

const (
	fallbackEdge = "fallback"
	maxTiers     = 32
)

// A Cascade asks its tiers in turn until one is confident enough, and outputs
// {resolvedBy: "tier", tier, answer}. If none is, it runs Fallback and outputs
// {resolvedBy: "fallback", output}.
type Cascade struct {
	ID, Title string
	Tiers     []Tier
	Fallback  Node
}

// A Tier is one call of a Cascade.
type Tier struct {
	ID            string
	Ask           *jev.Question
	State         Code
	Model         string
	MinConfidence float64
}

func (ca *Cascade) names() (kind, id, title string) { return "cascade", ca.ID, ca.Title }

func (ca *Cascade) compile(c *compiler, n *node) behaviour {
	if len(ca.Tiers) == 0 || len(ca.Tiers) > maxTiers {
		c.fail(n, in("tiers"), "it needs 1 to %d tiers", maxTiers)
		return nil
	}
	b := &cascade{}
	for i, tier := range ca.Tiers {
		at := strconv.Itoa(i)
		if tier.ID == "" || tier.ID == fallbackEdge || slices.Contains(b.ids, tier.ID) {
			c.fail(n, in("tiers", at, "id"), "a tier needs an id of its own other than %q, not %q", fallbackEdge, tier.ID)
		}
		c.fraction(n, tier.MinConfidence, "tiers", at, "minConfidence")
		q := c.query(n, jev.Questions{{ID: forkID, Question: tier.Ask}}, tier.Model, "tiers", at)
		q.tier, q.state = tier.ID, c.code(n, tier.State, nodeRoots, "tiers", at, "state")
		b.ids, b.bars = append(b.ids, tier.ID), append(b.bars, tier.MinConfidence)
	}
	c.child(n, fallbackEdge, ca.Fallback, fallbackEdge)
	return b
}

type cascade struct {
	ids  []string
	bars []float64
}

var (
	byTierKeys     = []string{"resolvedBy", "tier", "answer"}
	byFallbackKeys = []string{"resolvedBy", "output"}
)

func (*cascade) start(f *frame) {
	f.work = &value.Object{} // the answers so far, by tier
	f.ask(f.node.queries[0])
}

func (c *cascade) answered(f *frame, r *dispatch.Result) {
	tier, confidence := f.count, value.Round(r.Answers[0].Confidence)
	answer, _ := value.Member(&f.call.answers, forkID)
	// A new object each time, since code may hold the one before.
	answers := &value.Object{Keys: c.ids[:tier+1], Values: append(f.work.(*value.Object).Values, answer)}
	f.work = answers
	f.keepAnswers(answers)
	f.count++
	switch {
	case confidence >= c.bars[tier]:
		c.take(f, c.ids[tier], confidence)
		f.finish(&value.Object{Keys: byTierKeys, Values: []any{"tier", c.ids[tier], answer}})
	case f.count < len(c.ids):
		f.ask(f.node.queries[f.count])
	default:
		c.take(f, fallbackEdge, confidence)
		f.enter(f.node.children[0], f.input)
	}
}

func (c *cascade) take(f *frame, edge string, confidence float64) {
	f.taken = edge
	if f.span == nil {
		return
	}
	v := &ending.Fork{Taken: edge, Metric: "confidence", Value: confidence, Confidence: confidence}
	for i, id := range append(slices.Clip(c.ids), fallbackEdge) {
		v.Edges = append(v.Edges, ending.Edge{Name: id})
		if i < f.count {
			v.Edges[i].Value = new(value.Round(f.span.Calls[i].Result.Answers[0].Confidence))
		}
	}
	f.span.Fork = v
}

func (*cascade) resume(f, child *frame) {
	f.finish(&value.Object{Keys: byFallbackKeys, Values: []any{fallbackEdge, child.output}})
}
