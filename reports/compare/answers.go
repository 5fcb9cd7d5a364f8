package compare

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/record"
)

// maxAnswers bounds the memory of one run's Answers.
const maxAnswers = 50_000

// Answers keeps a run's answers, to be paired with another's. The zero value is ready.
type Answers struct {
	// FirstInput is the input of the run's first iteration.
	FirstInput int64

	run    record.Run
	kept   map[asked]given
	askers map[string]string // by question, the one node that asks it; empty where several do
}

// asked is a question about one input, at one node.
type asked struct {
	input          int64
	node, question string
}

type given struct {
	record.Answer
	call int64
	item int // the distinct case, or 0
}

// Add implements record.Sink. Of a node that an iteration visits many times, it keeps the first call.
func (a *Answers) Add(e record.Event) {
	if e.Run != nil {
		a.run, a.kept, a.askers = *e.Run, map[asked]given{}, map[string]string{}
	}
	if e.Call == nil {
		return
	}
	for _, answer := range e.Call.Answers {
		key := asked{a.FirstInput + e.Call.Iteration, e.Call.Node, answer.Question}
		if node, seen := a.askers[key.question]; !seen {
			a.askers[key.question] = key.node
		} else if node != key.node {
			a.askers[key.question] = ""
		}
		if old, seen := a.kept[key]; seen && e.Call.ID < old.call || !seen && len(a.kept) < maxAnswers {
			answer.Probabilities = slices.Clone(answer.Probabilities)
			a.kept[key] = given{answer, e.Call.ID, cmp.Or(e.Call.Item, e.Call.State)}
		}
	}
}

// find looks under another node too, since speculation moves a child's question into its parent's call.
func (a *Answers) find(key asked) (given, bool) {
	key.node = cmp.Or(a.askers[key.question], key.node)
	g, ok := a.kept[key]
	return g, ok
}

// pairsWith reports whether the same key means the same case in both. A mock makes up other answers on another seed.
func (a *Answers) pairsWith(b *Answers) bool {
	x, y := &a.run, &b.run
	return x.Scenario.Inputs == y.Scenario.Inputs && x.Scenario.Cases == y.Scenario.Cases && x.Scenario.States == y.Scenario.States &&
		(x.Seed == y.Seed || x.Target.Profile == "" && y.Target.Profile == "")
}
