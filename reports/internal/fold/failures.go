package fold

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/reports/internal/summary"
)

type failureFold map[string]*causeFold // by cause

type causeFold struct {
	calls, iterations int64
	node, message     earliest
}

// earliest keeps the text of the lowest iteration, whatever the order of events.
type earliest struct {
	iteration int64
	text      string
}

func (e *earliest) offer(iteration int64, text string) {
	if text != "" && (e.text == "" || iteration < e.iteration) {
		e.iteration, e.text = iteration, text
	}
}

func (f *failureFold) add(cause string, iteration int64, node, message string) *causeFold {
	c := entry(f, cause, maxNames)
	c.node.offer(iteration, node)
	c.message.offer(iteration, message)
	return c
}

func (f *failureFold) summary() []summary.Failure {
	failures := []summary.Failure{}
	for cause, c := range *f {
		failures = append(failures, summary.Failure{Cause: cause, Calls: c.calls, Iterations: c.iterations,
			Node: c.node.text, Message: c.message.text})
	}
	slices.SortFunc(failures, func(a, b summary.Failure) int {
		return cmp.Or(cmp.Compare(max(b.Calls, b.Iterations), max(a.Calls, a.Iterations)),
			cmp.Compare(a.Cause, b.Cause))
	})
	return failures
}
