// Package dispatch turns calls into attempts as Jev's client libraries do: it
// merges calls about one state into a request, limits the attempts in flight,
// retries, and keeps to a spend cap. It is a state machine on one loop, with no
// goroutine, clock or I/O of its own, and knows nothing of the record.
package dispatch

import (
	"cmp"
	"container/list"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
)

// An Observer is told of every call and attempt. What it is given is valid until it returns.
type Observer interface {
	CallStarted(*Call)
	AttemptEnded(*Attempt, *gateway.Reply)
	CallEnded(*Call, *Result)
}

// A Config is a client's settings, and what it must know of its target.
type Config struct {
	Settings
	Model   string         // for calls that name none
	MaxCost float64        // in US dollars; 0 for no cap
	Price   *gateway.Price // where a reply states no cost; nil for the list price
	Mock    bool           // the target is the run's own mock, whose stated costs give way to Price
	Rates   *Rates         // from earlier runs on the target, which this one adds to; nil for none
	Reach   *Reach         // which this run adds to; nil for none
}

// A Client belongs to its loop.
type Client struct {
	// OnStop, if set, is told when the client has stopped sending for good: the
	// target refused the key with this reply, or the spend cap was reached (no reply).
	OnStop func(refusal *gateway.Reply)

	loop     *loop.Loop
	gateway  gateway.Gateway
	observer Observer
	config   Config
	policy   policy
	batcher  batcher
	budget   budget
	refusals refusals
	stopped  bool
	spare    *request

	queued   list.List // of *request: waiting for a slot, first come first served
	inFlight list.List // of *Attempt: oldest first, which is the order of their timeouts
	watching bool      // a timer is set for the oldest attempt's timeout

	calls, requests int64 // how many so far
	longestBackoff  time.Duration
}

// New returns a client that sends through g. Its settings must come from Resolve, or pass Check.
func New(l *loop.Loop, g gateway.Gateway, o Observer, config Config) *Client {
	c := &Client{loop: l, gateway: g, observer: o, config: config}
	c.budget = newBudget(&c.config)
	c.policy, _ = policyOf(config.Settings)
	c.batcher.init(c, c.submit)
	l.WatchPauses()
	return c
}

// Ask starts a call. Its Done runs later, never from inside Ask.
func (c *Client) Ask(call *Call) {
	call.client, call.ID = c, c.calls
	c.calls++
	c.observer.CallStarted(call)
	call.Model = cmp.Or(call.Model, c.config.Model)
	switch {
	case len(call.Questions) == 0:
		call.result.Cause = NoQuestions
		call.end(c.loop.Now())
		c.loop.Defer(call.notify)
	case call.Alone || !c.config.Batching:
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
		c.inFlight.Front().Value.(*Attempt).abandon(c.loop.Now())
	}
}

// Spent is what counts against the spend cap so far, in US dollars.
func (c *Client) Spent() float64 { return c.budget.most(exposure{}) }

// Waits gives how long the oldest attempt in flight has had no reply, and the longest back-off begun so far.
func (c *Client) Waits() (reply, backoff time.Duration) {
	oldest := c.inFlight.Front()
	if oldest != nil {
		sent, now := oldest.Value.(*Attempt).sent(), c.loop.Now()
		reply = now - sent - c.loop.Paused(sent, now)
	}
	return reply, c.longestBackoff
}

// Held is how many requests the spend cap has made wait.
func (c *Client) Held() int64 { return c.budget.held }

func (c *Client) stop(refusal *gateway.Reply) {
	if c.stopped {
		return
	}
	c.stopped = true
	if c.OnStop != nil {
		c.OnStop(refusal)
	}
}
