package dispatch

import (
	"container/list"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// A request waits for a slot, makes an attempt and backs off, in a circle,
// until it is answered, out of attempts, or wanted by none of its calls.
type request struct {
	*jev.Request
	client  *Client
	id      int64
	calls   []*Call
	waiting int // calls that have not ended
	batch   Batch
	closed  time.Duration
	tokens  int // 0 until estimate has counted them

	attempts int
	retry    retryState
	retries  []Retry
	resent   int  // how many stale attempts in a row its latest repeats
	held     bool // the spend cap has made it wait
	bill     Bill // of all its attempts

	place    *list.Element // in the client's queue
	backoff  *loop.Timer
	hedging  *loop.Timer
	inFlight []*Attempt
	// These spare most requests two allocations.
	first Attempt
	room  [1]*Attempt

	nextSpare *request

	parts Parts
	part  *time.Duration // the one that time now passes in
	since time.Duration
	// unread is the part of parts.Late that passed after attempts had gone out.
	unread time.Duration
}

// submit makes a request of calls and asks for a slot.
func (c *Client) submit(calls []*Call) {
	c.requests++
	first, now := calls[0], c.loop.Now()
	r := c.spare // reused, since requests would be a third of all garbage
	if r == nil {
		r = new(request)
	}
	c.spare = r.nextSpare
	*r = request{client: c, id: c.requests, calls: calls, waiting: len(calls), closed: now, since: now}
	r.Request = &jev.Request{Model: first.Model, State: first.State, Questions: first.Questions}
	r.part, r.inFlight = &r.parts.LimitWait, r.room[:0]
	if len(calls) > 1 {
		r.Questions, r.batch = c.batcher.merge(calls)
	}
	for _, call := range calls {
		call.request = r
	}
	c.enqueue(r, now)
}

func (r *request) estimate() int {
	if r.tokens == 0 {
		r.tokens = r.EstimateTokens()
	}
	return r.tokens
}

// account adds the time that has passed to the current part.
func (r *request) account(now time.Duration) {
	*r.part += now - r.since
	r.since = now
}

func (r *request) enter(part *time.Duration, now time.Duration) {
	r.account(now)
	r.part = part
}

func (r *request) unqueue() {
	r.client.queued.Remove(r.place)
	r.place = nil
}

func (r *request) luck(attempt int) luck.Key { return luck.Key(r.calls[0].Luck).With(uint64(attempt)) }

// send makes an attempt in the slot that the request was just given.
func (r *request) send(now time.Duration) {
	a := &r.first
	if r.attempts > 0 {
		a = new(Attempt)
	}
	if r.resent == 0 {
		r.attempts++
	}
	r.enter(&r.parts.Wire, now)
	r.launch(a, now, r.luck(r.attempts))
	r.awaitHedge(a)
}

func (r *request) launch(a *Attempt, now time.Duration, key luck.Key) {
	c := r.client
	*a = Attempt{Request: r.id, Number: r.attempts, Calls: r.calls, Questions: len(r.Questions), Start: now, request: r}
	a.place, r.inFlight = c.inFlight.PushBack(a), append(r.inFlight, a)
	a.cancel = c.gateway.Send(gateway.Attempt{Request: r.Request, Luck: uint64(key), Held: &a.held}, a.replied)
	c.watch()
}

// ended takes in the bill and the time of an attempt, all of which had passed as time on the wire.
func (r *request) ended(a *Attempt, began, now time.Duration) {
	r.inFlight = slices.DeleteFunc(r.inFlight, func(other *Attempt) bool { return other == a })
	r.bill.InputTokens += a.InputTokens
	r.bill.Cost += a.Cost
	r.bill.OffList = r.bill.OffList || a.OffList
	r.hedging.Stop()
	if len(r.inFlight) > 0 { // of two side by side, the one that ends last accounts for the time
		return
	}
	r.account(now)
	own := a.Start - began + now - a.End
	r.unread += now - a.End
	r.parts.Late += own
	r.parts.Connect += a.Connect
	r.parts.Wire -= own + a.Connect
}

// mostResends is high because an HTTP/2 server may take a few of a burst on each connection, and refuse the rest.
const mostResends = 100

func (r *request) replied(a *Attempt, reply *gateway.Reply) {
	c, now := r.client, r.client.loop.Now()
	if reply.Fault == gateway.Stale && r.resent == mostResends {
		reply.Fault = gateway.Unreachable
	}
	if len(r.inFlight) > 1 && !r.race(a, reply, now) {
		return
	}
	a.end(now, reply)
	if reply.Fault == gateway.Stale {
		r.resent++
		r.enter(&r.parts.LimitWait, now)
		r.place = c.queued.PushFront(r)
		c.admit(now)
		return
	}
	r.resent = 0
	delay, again := c.policy.next(&r.retry, reply, r.luck(a.Number))
	if again && !isRefusal(reply) {
		r.backOff(now, delay, reply)
		c.admit(now)
		return
	}
	r.finish(now, a, reply)
	if reply.OK() && a == &r.first && r.hedging == nil { // no gateway or timer has it any more
		c.spare, r.nextSpare = r, c.spare
	}
}

func (r *request) backOff(now, delay time.Duration, reply *gateway.Reply) {
	r.retries = append(r.retries, Retry{
		At: now, Attempt: r.attempts, Delay: delay, Status: reply.Status, Cause: reply.Cause(), Message: reply.Message,
	})
	r.enter(&r.parts.Backoff, now)
	until := now + delay
	r.client.longestBackoff = max(r.client.longestBackoff, delay)
	r.backoff = r.client.loop.At(until, func() {
		r.enter(&r.parts.Late, until) // a timer that fires late is the generator's doing
		r.client.enqueue(r, r.client.loop.Now())
	})
}

// finish ends every call before it tells any: the first to hear of a failure may cancel the others.
func (r *request) finish(now time.Duration, last *Attempt, reply *gateway.Reply) {
	rest := reply.Answers
	for _, call := range r.calls {
		var answers []jev.Answer
		n := len(call.Questions)
		if reply.OK() {
			answers, rest = rest[:n:n], rest[n:]
		}
		if !call.ended {
			call.settle(now, reply, answers, last.Cost)
		}
	}
	r.client.admit(now)
	for _, call := range r.calls {
		call.notify()
	}
}

// leave notes that a call no longer waits, and gives the request up with the last of them.
func (r *request) leave(now time.Duration) {
	r.waiting--
	if r.waiting > 0 {
		return
	}
	c := r.client
	r.backoff.Stop()
	for len(r.inFlight) > 0 {
		r.inFlight[0].abandon(now)
	}
	if r.place != nil {
		r.unqueue()
	}
	// Not at once: the next in line may be cancelled in this turn too.
	c.loop.Defer(func() { c.admit(c.loop.Now()) })
}
