// Package client turns calls into attempts as Jev's client libraries do: it
// merges calls about one state into a request, limits the attempts in flight,
// retries, and keeps to a spend cap. It is a state machine on one loop, with no
// goroutine, clock or I/O of its own.
package client

import (
	"container/list"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A Client belongs to its loop. It tells its sink of every call and attempt.
type Client struct {
	// OnStop, if set, is told when the client has stopped sending for good: the
	// target refused the key with this reply, or the spend cap was reached (no reply).
	OnStop func(record.Stop, *jev.Reply)

	loop     *loop.Loop
	gateway  jev.Gateway
	sink     record.Sink
	settings Settings
	batcher  batcher
	budget   budget
	stopped  bool

	queued   list.List // of *request: waiting for a slot, first come first served
	inFlight list.List // of *request: oldest first, which is the order of their timeouts
	watching bool      // a timer is set for the oldest attempt's timeout

	calls, requests int64 // how many so far

	// The events are reused, as a sink allows.
	callEvent    record.Call
	attemptEvent record.Attempt
}

// New returns a client that sends through g.
func New(l *loop.Loop, g jev.Gateway, sink record.Sink, s Settings) *Client {
	c := &Client{loop: l, gateway: g, sink: sink, settings: s, budget: newBudget(s.MaxCost)}
	c.batcher.init(c)
	l.WatchPauses()
	return c
}

// Ask starts a call. Its Done runs later, never from inside Ask.
func (c *Client) Ask(call *Call) {
	call.client, call.id = c, c.calls
	c.calls++
	c.callEvent.CallStart = call.start()
	c.sink.Add(record.Event{CallStart: &c.callEvent.CallStart})
	if call.Model == "" {
		call.Model = c.settings.Model
	}
	switch {
	case len(call.Questions) == 0:
		call.result.Cause = record.NoQuestions
		call.end(c.loop.Now(), record.Failed)
		c.loop.Defer(call.notify)
	case call.Alone || c.settings.NoBatching:
		c.submit(call.alone())
	default:
		c.batcher.add(call)
	}
}

// Close gives up the attempts in flight and sends no more. Calls that are
// still waiting stay unfinished.
func (c *Client) Close() {
	c.stopped = true
	for c.inFlight.Len() > 0 {
		c.inFlight.Front().Value.(*request).abandon(c.loop.Now())
	}
}

// Spent is what counts against the spend cap so far, in US dollars.
func (c *Client) Spent() float64 { return jev.Cost(c.budget.spent) }

// Held is how many requests the spend cap has made wait.
func (c *Client) Held() int64 { return c.budget.held }

func (c *Client) stop(why record.Stop, reply *jev.Reply) {
	if c.stopped {
		return
	}
	c.stopped = true
	if c.OnStop != nil {
		c.OnStop(why, reply)
	}
}
