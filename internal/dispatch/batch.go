package dispatch

import (
	"slices"
	"strconv"

	"github.com/jevprobe/probe/jev"
)

// The batcher holds calls about one model and state until their window closes.
type batcher struct {
	client *Client
	submit func([]*Call) // takes the calls of one request
	// open has the place in groups of all open ones but the newest, which is the usual one to join.
	open map[groupKey]int
	// groups are in opening order, which is closing order, as all have one window.
	groups      [][]*Call
	closed      int    // groups at the front that have closed
	forgotten   int    // closed groups cut from the front, which places count too
	closeOldest func() // bound once, to spare an allocation for each group
	merged      int
	// last holds the questions of the last merged request, and parts those of its calls.
	last  jev.Questions
	parts []jev.Questions
}

type groupKey struct{ model, state string }

func keyOf(c *Call) groupKey { return groupKey{c.Model, c.State.Canonical} }

func (b *batcher) init(c *Client) {
	b.client, b.submit, b.open, b.closeOldest = c, c.submit, map[groupKey]int{}, b.close
}

func (b *batcher) add(call *Call) {
	window := b.client.config.Window
	if window > 0 {
		call.asked = b.client.loop.Now()
	}
	newest := len(b.groups) - 1
	if newest >= b.closed {
		key, newestKey := keyOf(call), keyOf(b.groups[newest][0])
		if key == newestKey {
			b.join(newest, call)
			return
		}
		if place, ok := b.open[key]; ok {
			b.join(place-b.forgotten, call)
			return
		}
		b.open[newestKey] = b.forgotten + newest
	}
	b.groups = append(b.groups, call.alone())
	call.closes = call.asked + window
	if window == 0 {
		b.client.loop.Defer(b.closeOldest)
	} else {
		b.client.loop.At(call.closes, b.closeOldest)
	}
}

func (b *batcher) join(place int, call *Call) {
	group := b.groups[place]
	call.closes = group[0].closes
	if len(group) == 1 {
		group = append(make([]*Call, 0, 4), group[0])
	}
	b.groups[place] = append(group, call)
}

// close packs the oldest group's calls into requests, in order and never splitting one.
func (b *batcher) close() {
	calls := b.groups[b.closed]
	delete(b.open, keyOf(calls[0]))
	b.closed++
	if 2*b.closed >= len(b.groups) {
		b.groups = slices.Delete(b.groups, 0, b.closed)
		b.forgotten, b.closed = b.forgotten+b.closed, 0
	}
	calls = slices.DeleteFunc(calls, func(c *Call) bool { return c.ended })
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
