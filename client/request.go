package client

import (
	"container/list"
	"net/http"
	"time"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A request waits for a slot, makes an attempt and backs off, in a circle,
// until it is answered, out of attempts, or wanted by none of its calls.
type request struct {
	jev.Request
	client  *Client
	id      int64
	calls   []*Call
	waiting int // calls that have not ended
	batch   Batch
	closed  time.Duration

	attempts int
	retry    retryState
	retries  []Retry
	resent   bool // this attempt repeats a stale one
	held     bool // the spend cap has made it wait
	billed   int  // input tokens

	place    *list.Element // in the client's queued or inFlight
	cancel   jev.Cancel    // of the attempt in flight
	started  time.Duration // that attempt's start
	kept     time.Duration // how long the gateway kept it back
	reserved float64       // and its claim on the budget
	backoff  *loop.Timer

	parts record.Parts
	part  *time.Duration // the one that time now passes in
	since time.Duration
	// unread is the part of parts.Late that passed after attempts had gone out.
	unread time.Duration
}

// submit makes a request of calls and asks for a slot.
func (c *Client) submit(calls []*Call) {
	c.requests++
	first, now := calls[0], c.loop.Now()
	r := &request{
		Request: jev.Request{Model: first.Model, State: first.State, Questions: first.Questions},
		client:  c, id: c.requests, calls: calls, waiting: len(calls), closed: now, since: now,
	}
	r.part = &r.parts.LimitWait
	if len(calls) > 1 {
		r.Questions, r.batch = c.batcher.merge(calls)
	}
	for _, call := range calls {
		call.request = r
	}
	c.enqueue(r, now)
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

func (r *request) luck() luck.Key {
	return luck.Key(r.calls[0].Luck).With(uint64(r.attempts))
}

// send makes an attempt in the slot that the request was just given.
func (r *request) send(now time.Duration) {
	if !r.resent {
		r.attempts++
	}
	r.started, r.kept = now, 0
	r.enter(&r.parts.Wire, now)
	r.cancel = r.client.gateway.Send(jev.Attempt{Request: &r.Request, Luck: uint64(r.luck()), Held: &r.kept}, r.replied)
}

func (r *request) sent() time.Duration { return r.started + r.kept }

// allowed is how long the target has had to answer the attempt in flight while probe could hear it.
func (r *request) allowed(now time.Duration) time.Duration {
	return now - r.sent() - r.client.loop.Paused(r.sent(), now)
}

// split finds the time in the attempt that was probe's own, on the way out and on the way back, and its set-up.
func (r *request) split(now time.Duration, reply *jev.Reply) (lag, connect, unread time.Duration) {
	l := r.client.loop
	lag = min(max(reply.Lag, r.kept), now-r.started)
	out := r.started + lag
	if connect = min(reply.Connect, now-out); connect > 0 {
		paused := min(l.Paused(out, out+connect), connect-1)
		lag, connect = lag+paused, connect-paused
	}
	rest := now - r.started - lag - connect
	unread = min(l.Waited(now-rest), rest)
	if reply.Fault == jev.Timeout {
		unread = max(rest-r.client.settings.Timeout, 0)
	}
	if reply.Unsent {
		connect += rest - unread
	}
	return lag, connect, unread
}

func (r *request) replied(reply *jev.Reply) {
	c, now := r.client, r.client.loop.Now()
	if reply.Fault == jev.Stale && r.resent {
		reply.Fault = jev.Broken
	}
	r.endAttempt(now, reply)
	if r.resent = reply.Fault == jev.Stale; r.resent {
		r.enter(&r.parts.LimitWait, now)
		r.place = c.queued.PushFront(r)
		c.admit(now)
		return
	}
	if refusesKey(reply.Status) {
		c.stop(record.KeyRefused, reply)
	} else if delay, again := c.settings.Policy.next(&r.retry, reply, r.luck()); again {
		r.backOff(now, delay, reply)
		c.admit(now)
		return
	}
	r.finish(now, reply)
}

func refusesKey(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusPaymentRequired || status == http.StatusForbidden
}

func (r *request) backOff(now, delay time.Duration, reply *jev.Reply) {
	r.retries = append(r.retries, Retry{At: now, Attempt: r.attempts, Delay: delay, Status: reply.Status, Cause: reply.Cause(), Message: reply.Message})
	r.enter(&r.parts.Backoff, now)
	until := now + delay
	r.backoff = r.client.loop.At(until, func() {
		r.enter(&r.parts.Late, until) // a timer that fires late is the generator's doing
		r.client.enqueue(r, r.client.loop.Now())
	})
}

// finish ends every call before it tells any: the first to hear of a failure may cancel the others.
func (r *request) finish(now time.Duration, reply *jev.Reply) {
	rest := reply.Answers
	for _, call := range r.calls {
		var answers []jev.Answer
		if n := len(call.Questions); reply.OK() {
			answers, rest = rest[:n:n], rest[n:]
		}
		if !call.ended {
			call.settle(now, reply, answers)
		}
	}
	r.client.admit(now)
	for _, call := range r.calls {
		call.notify()
	}
}

// leave notes that a call no longer waits, and gives the request up with the last of them.
func (r *request) leave(now time.Duration) {
	if r.waiting--; r.waiting > 0 {
		return
	}
	c := r.client
	r.backoff.Stop()
	if r.cancel != nil {
		r.abandon(now)
	} else if r.place != nil {
		c.queued.Remove(r.place)
	}
	// Not at once: the next in line may be cancelled in this turn too.
	c.loop.Defer(func() { c.admit(c.loop.Now()) })
}

func (r *request) abandon(now time.Duration) {
	r.endAttempt(now, &jev.Reply{Fault: jev.Abandoned, Unsent: r.cancel()})
}

// endAttempt frees the slot, settles the bill and records the attempt.
func (r *request) endAttempt(now time.Duration, reply *jev.Reply) {
	c := r.client
	c.inFlight.Remove(r.place)
	r.place, r.cancel = nil, nil

	r.account(now)
	lag, connect, unread := r.split(now, reply)
	r.unread += unread
	r.parts.Late += lag + unread
	r.parts.Connect += connect
	r.parts.Wire -= lag + connect + unread

	tokens, estimated := c.budget.settle(r, reply)
	r.billed += tokens

	e := &c.attemptEvent
	*e = record.Attempt{
		Request: r.id, Number: r.attempts, Iteration: r.calls[0].Iteration, Calls: e.Calls[:0], Questions: len(r.Questions),
		Start: r.started + lag, End: now - unread, Status: reply.Status, Fault: string(reply.Fault), Message: reply.Message, Model: reply.Model,
		InputTokens: tokens, OutputTokens: reply.Usage.Output, Estimated: estimated, Connect: connect, Provider: reply.Provider,
	}
	for _, call := range r.calls {
		e.Calls = append(e.Calls, call.id)
	}
	c.sink.Add(record.Event{Attempt: e})
	if c.budget.spent > c.budget.limit {
		c.stop(record.SpendCap, nil)
	}
}
