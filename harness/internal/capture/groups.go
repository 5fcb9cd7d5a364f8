package capture

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
)

// DefaultGroupBy is the header by which W3C Trace Context ties requests together.
const DefaultGroupBy = "traceparent"

// An iteration is over when none of its calls has been under way for so long.
const (
	quietByHeader = 10 * time.Second
	quietByState  = 500 * time.Millisecond
)

// These keep memory flat whatever an application does. Past them an iteration takes no more calls, and what has
// ended is not waited on.
const (
	mostCalls = 256    // of one iteration
	mostHeld  = 50_000 // iterations, and likewise calls that may be retried
)

// An iteration is the calls that belonged together.
type iteration struct {
	record.Iteration
	key   groupKey
	calls []*call
	open  int         // calls that have not ended
	timer *loop.Timer // ends it, once none is open
}

// A groupKey is a hash of the header's value, or else of the state.
type groupKey struct {
	byHeader bool
	value    uint64
}

// groupOf is a hash of the header's value, or 0 for none. Of a traceparent it takes the trace's id, since each
// request has a span of its own.
func groupOf(h http.Header, name string) uint64 {
	value := h.Get(name)
	if strings.EqualFold(name, DefaultGroupBy) && strings.Count(value, "-") >= 3 {
		_, value, _ = strings.Cut(value, "-")
		value, _, _ = strings.Cut(value, "-")
	}
	if value == "" {
		return 0
	}
	return xxhash.Sum64String(value)
}

// takes reports whether c may join. Without a header, the same questions about a state again are someone else's.
func (it *iteration) takes(c *call) bool {
	repeats := func(earlier *call) bool { return earlier.set == c.set }
	full := len(it.calls) == mostCalls || c.Due-it.Due > traffic.MaxSpan
	return !full && (it.key.byHeader || !slices.ContainsFunc(it.calls, repeats))
}

// join puts a call that has just begun in its iteration, which may be a new one.
func (t *tracker) join(c *call, key groupKey) {
	it := t.groups[key]
	if it != nil && key.byHeader {
		t.groupsHold = true
	}
	if it == nil || !it.takes(c) {
		it = &iteration{key: key, Iteration: record.Iteration{ID: t.iterations, Due: c.Due, Outcome: record.OK}}
		t.iterations++
		t.groups[key], t.unended[it.ID] = it, it
		t.Sink.Add(record.Event{IterationStart: &record.IterationStart{ID: it.ID, Due: it.Due}})
	}
	it.timer.Stop()
	c.iteration, c.Iteration, c.place, c.after = it, it.ID, len(it.calls), t.awaited(it)
	it.calls = append(it.calls, c)
	it.open++
}

// awaited gives the calls that a new one is taken to have waited for: those that have ended, less any that one
// of these had waited for itself.
func (t *tracker) awaited(it *iteration) (places []int) {
	var implied [mostCalls]bool
	for _, c := range slices.Backward(it.calls) {
		over := c.request == nil || c.retry != nil && t.retries.spent(c)
		if !over || !c.readable {
			continue
		}
		if !implied[c.place] {
			places = append(places, c.place)
		}
		for _, place := range c.after {
			implied[place] = true
		}
	}
	slices.Reverse(places)
	return places
}

func (c *call) takeTurn(subject uint64) {
	c.subject = subject
	for _, place := range c.after {
		awaited := c.iteration.calls[place]
		c.turn = max(c.turn, awaited.turn)
		if awaited.subject == subject {
			c.turn = max(c.turn, awaited.turn+1)
		}
	}
}

// leave takes in a call that has ended.
func (t *tracker) leave(c *call) {
	it := c.iteration
	it.End = max(it.End, c.End)
	if c.Cause != "" && it.Outcome == record.OK {
		it.Outcome, it.Cause, it.Node = record.Failed, c.Cause, c.Node
	}
	it.open--
	if it.open > 0 {
		return
	}
	quiet := quietByState
	if it.key.byHeader {
		quiet = quietByHeader
	}
	if len(t.unended) > mostHeld {
		quiet = 0
	}
	it.timer = t.loop.At(it.End+quiet, func() { t.endIteration(it) })
}

func (t *tracker) endIteration(it *iteration) {
	if t.groups[it.key] == it {
		delete(t.groups, it.key)
	}
	delete(t.unended, it.ID)
	t.Sink.Add(record.Event{Iteration: &it.Iteration})
}
