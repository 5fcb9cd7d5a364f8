package dispatch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/jev"
)

// The batcher holds calls about one model and state until their window closes.
type batcher struct {
	client *Client
	submit func([]*Call) // takes the calls of one request
	// Groups are chained by their first calls in opening order, which is closing order, as all have one window.
	oldest, newest *Call
	open           map[groupKey]*Call // all but the newest, which is the usual one to join
	closeOldest    func()             // bound once, to spare an allocation for each group
	merged         int
	// last holds the questions of the last merged request, and parts those of its calls.
	last  jev.Questions
	parts []jev.Questions
}

type groupKey struct{ model, state string }

func keyOf(c *Call) groupKey { return groupKey{c.Model, c.State.Canonical} }

func (b *batcher) init(c *Client, submit func([]*Call)) {
	b.client, b.submit, b.open, b.closeOldest = c, submit, map[groupKey]*Call{}, b.close
}

func (b *batcher) add(call *Call) {
	window := b.client.config.Window
	if window > 0 {
		call.asked = b.client.loop.Now()
	}
	first := b.newest
	if first != nil && keyOf(first) != keyOf(call) {
		first = b.open[keyOf(call)]
	}
	if first != nil {
		if len(first.group) == 1 {
			first.group = append(make([]*Call, 0, 4), first)
		}
		first.group, call.closes = append(first.group, call), first.closes
		return
	}
	if b.newest == nil {
		b.oldest = call
	} else {
		b.open[keyOf(b.newest)], b.newest.nextGroup = b.newest, call
	}
	b.newest, call.group, call.closes = call, call.alone(), call.asked+window
	if window == 0 {
		b.client.loop.Defer(b.closeOldest)
	} else {
		b.client.loop.At(call.closes, b.closeOldest)
	}
}

// close packs the oldest group's calls into requests, in order and never splitting one.
func (b *batcher) close() {
	first := b.oldest
	delete(b.open, keyOf(first))
	b.oldest, first.nextGroup = first.nextGroup, nil
	if b.oldest == nil {
		b.newest = nil
	}
	calls := slices.DeleteFunc(first.group, func(c *Call) bool { return c.ended })
	for len(calls) > 0 {
		size, questions := 1, len(calls[0].Questions)
		for ; size < len(calls); size++ {
			questions += len(calls[size].Questions)
			if questions > b.client.config.MaxQuestions {
				break
			}
		}
		b.submit(calls[:size])
		calls = calls[size:]
	}
}

// merge gives the questions of several calls as one request asks them.
func (b *batcher) merge(calls []*Call) (jev.Questions, Batch) {
	b.merged++
	batch := Batch{Number: b.merged, Size: len(calls)}
	for _, c := range calls {
		batch.Questions += len(c.Questions)
	}
	same := func(c *Call, part jev.Questions) bool { return slices.Equal(c.Questions, part) }
	if !slices.EqualFunc(calls, b.parts, same) {
		b.last, b.parts = make(jev.Questions, 0, batch.Questions), b.parts[:0]
		for i, c := range calls {
			b.parts = append(b.parts, c.Questions)
			for _, q := range c.Questions {
				b.last = append(b.last, jev.Named{ID: "b" + strconv.Itoa(i) + "." + q.ID, Question: q.Question})
			}
		}
	}
	return b.last, batch
}

// LooksMerged reports whether questions have the ids that a batcher gives those of several calls.
func LooksMerged(questions jev.Questions) bool {
	starts := func(prefix string) bool {
		return slices.ContainsFunc(questions, func(q jev.Named) bool { return strings.HasPrefix(q.ID, prefix) })
	}
	return starts("b0.") && starts("b1.")
}
