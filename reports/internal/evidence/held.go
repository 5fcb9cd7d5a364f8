package evidence

import (
	"slices"
	"sync"

	"github.com/jevprobe/probe/record"
)

// held is copies of events. Unlike clones they leave no garbage, since the next round has the same memory.
type held struct {
	order []kind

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

// A kind is the member that an event has.
type kind byte

const (
	iterationStart kind = iota
	callStart
	attempt
	call
	node
	iteration
)

// add copies an event other than a run's first and last.
func (h *held) add(e *record.Event) {
	var k kind
	switch {
	case e.IterationStart != nil:
		k = iterationStart
		h.iterationStarts.one(e.IterationStart)
	case e.CallStart != nil:
		k = callStart
		h.callStarts.one(e.CallStart)
	case e.Node != nil:
		k = node
		h.nodes.one(e.Node)
	case e.Iteration != nil:
		k = iteration
		h.iterations.one(e.Iteration)
	case e.Attempt != nil:
		a := h.attempts.one(e.Attempt)
		k, a.Calls, a.Cost = attempt, h.ids.all(a.Calls), h.floats.one(a.Cost)
	case e.Call != nil:
		c := h.calls.one(e.Call)
		k, c.Cost = call, h.floats.one(c.Cost)
		c.Answers, c.Unanswered = h.answers.all(c.Answers), slices.Clone(c.Unanswered)
		for i := range c.Answers {
			a := &c.Answers[i]
			a.Probabilities, a.Confidence = h.floats.all(a.Probabilities), h.floats.one(a.Confidence)
		}
	default:
		return
	}
	h.order = append(h.order, k)
}

// release gives the events in the order in which they came, and then holds none.
func (h *held) release(give func(record.Event)) {
	var next [iteration + 1]int
	for _, k := range h.order {
		i := next[k]
		next[k]++
		switch k {
		case iterationStart:
			give(record.Event{IterationStart: &h.iterationStarts[i]})
		case callStart:
			give(record.Event{CallStart: &h.callStarts[i]})
		case attempt:
			give(record.Event{Attempt: &h.attempts[i]})
		case call:
			give(record.Event{Call: &h.calls[i]})
		case node:
			give(record.Event{Node: &h.nodes[i]})
		case iteration:
			give(record.Event{Iteration: &h.iterations[i]})
		}
	}
	*h = held{
		h.order[:0], h.iterationStarts[:0], h.callStarts[:0], h.attempts[:0], h.calls[:0], h.nodes[:0],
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
