package evidence

import (
	"slices"
	"sync"

	"github.com/jevprobe/probe/record"
)

// held is copies of events. Unlike clones they leave no garbage, since the next round has the same memory.
type held struct {
	events slab[record.Event] // which point into the rest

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

// add copies an event other than a run's first and last.
func (h *held) add(e record.Event) {
	e.IterationStart, e.Iteration = h.iterationStarts.one(e.IterationStart), h.iterations.one(e.Iteration)
	e.CallStart, e.Call = h.callStarts.one(e.CallStart), h.calls.one(e.Call)
	e.Attempt, e.Node = h.attempts.one(e.Attempt), h.nodes.one(e.Node)
	if e.Attempt != nil {
		e.Attempt.Calls, e.Attempt.Cost = h.ids.all(e.Attempt.Calls), h.floats.one(e.Attempt.Cost)
	}
	if e.Call != nil {
		c := e.Call
		c.Cost, c.Answers, c.Unanswered = h.floats.one(c.Cost), h.answers.all(c.Answers), slices.Clone(c.Unanswered)
		for i := range c.Answers {
			a := &c.Answers[i]
			a.Probabilities, a.Confidence = h.floats.all(a.Probabilities), h.floats.one(a.Confidence)
		}
	}
	h.events.one(&e)
}

// release gives the events in the order in which they came, and then holds none.
func (h *held) release(give func(record.Event)) {
	for _, e := range h.events {
		give(e)
	}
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
	if len(*s) == cap(*s) { // append would grow it by quarters
		*s = slices.Grow(*s, len(*s))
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
