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

func (ca *Cascade) compile(c *compiler, n *node) {
	n.name("cascade", ca.ID, ca.Title)
	if len(ca.Tiers) == 0 || len(ca.Tiers) > maxTiers {
		c.fail(n, in("tiers"), "it needs 1 to %d tiers", maxTiers)
		return
	}
	var ids []string
	for i, tier := range ca.Tiers {
		at := strconv.Itoa(i)
		if tier.ID == "" || tier.ID == fallbackEdge || slices.Contains(ids, tier.ID) {
			c.fail(n, in("tiers", at, "id"), "a tier needs an id of its own other than %q, not %q", fallbackEdge, tier.ID)
		}
		within(c, n, tier.MinConfidence, 0, 1, "tiers", at, "minConfidence")
		q := c.query(n, jev.Questions{{ID: forkID, Question: tier.Ask}}, tier.Model, "tiers", at)
		q.tier, q.state = tier.ID, c.code(n, tier.State, nodeRoots, "tiers", at, "state")
		ids = append(ids, tier.ID)
	}
	fallback, tiers := c.child(n, fallbackEdge, ca.Fallback, fallbackEdge), slices.Clone(ca.Tiers)
	n.answered = func(f *frame, r *dispatch.Result) {
		tier, confidence := &tiers[f.count], value.Round(r.Answers[0].Confidence)
		f.count++
		answer, _ := value.Member(&f.call.answers, forkID)
		answers, _ := f.work.([]any) // so far
		answers = append(answers, answer)
		f.work = answers
		if n.keepAnswers {
			f.keepAnswers(&value.Object{Keys: ids[:f.count], Values: answers})
		}
		switch {
		case confidence >= tier.MinConfidence:
			f.takeTier(tier.ID, ids, confidence)
			f.finish(&value.Object{Keys: byTierKeys, Values: []any{"tier", tier.ID, answer}})
		case f.count < len(ids):
			f.ask(n.queries[f.count])
		default:
			f.takeTier(fallbackEdge, ids, confidence)
			f.enter(fallback, f.input)
		}
	}
	n.resume = func(f, child *frame) {
		f.finish(&value.Object{Keys: byFallbackKeys, Values: []any{fallbackEdge, child.output}})
	}
}

var (
	byTierKeys     = []string{"resolvedBy", "tier", "answer"}
	byFallbackKeys = []string{"resolvedBy", "output"}
)

func (f *frame) takeTier(edge string, ids []string, confidence float64) {
	fork := f.take(edge, "confidence", confidence, confidence)
	if fork == nil {
		return
	}
	for _, id := range append(slices.Clip(ids), fallbackEdge) {
		fork.Edges = append(fork.Edges, ending.Edge{Name: id})
	}
	for i, call := range f.span.Calls {
		fork.Edges[i].Value = new(value.Round(call.Result.Answers[0].Confidence))
	}
}
