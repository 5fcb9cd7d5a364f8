package evidence

import (
	"slices"
	"sync"

	"github.com/jevprobe/probe/record"
)

// held is copies of events. Unlike clones they leave no garbage, since the next round has the same memory.
type held struct {
	events []record.Event

	iterationStarts slab[record.IterationStart]
	callStarts      slab[record.CallStart]
	attempts        slab[record.Attempt]
	calls           slab[record.Call]
	nodes           slab[record.Node]
	iterations      slab[record.Iteration]
	answers         slab[record.Answer]
	ids             slab[int64]
	floats          slab[float64]
}

var spareHeld = sync.Pool{New: func() any { return new(held) }}

// add copies an event other than a run's first and last, and returns the copy.
func (h *held) add(e record.Event) record.Event {
	e = record.Event{
		IterationStart: h.iterationStarts.one(e.IterationStart), CallStart: h.callStarts.one(e.CallStart),
		Attempt: h.attempts.one(e.Attempt), Call: h.calls.one(e.Call), Node: h.nodes.one(e.Node),
		Iteration: h.iterations.one(e.Iteration),
	}
	a, c := e.Attempt, e.Call
	switch {
	case a != nil:
		a.Calls, a.Cost = h.ids.all(a.Calls), h.floats.one(a.Cost)
	case c != nil:
		c.Answers, c.Unanswered, c.Cost = h.answers.all(c.Answers), slices.Clone(c.Unanswered), h.floats.one(c.Cost)
		for i := range c.Answers {
			answer := &c.Answers[i]
			answer.Probabilities, answer.Confidence = h.floats.all(answer.Probabilities), h.floats.one(answer.Confidence)
		}
	}
	h.events = append(h.events, e)
	return e
}

func (h *held) empty() {
	*h = held{
		h.events[:0], h.iterationStarts[:0], h.callStarts[:0], h.attempts[:0], h.calls[:0], h.nodes[:0],
		h.iterations[:0], h.answers[:0], h.ids[:0], h.floats[:0],
	}
}

// A slab makes copies side by side. When it grows, the earlier ones stay good where they were.
type slab[T any] []T

func (s *slab[T]) one(p *T) *T {
	if p == nil {
		return nil
	}
	*s = append(*s, *p)
	return &(*s)[len(*s)-1]
}

func (s *slab[T]) all(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	*s = append(*s, values...)
	return (*s)[len(*s)-len(values) : len(*s) : len(*s)]
}
