package dispatch

import (
	"container/list"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
)

// An Attempt is one exchange for a request. It holds a slot and a claim on the budget until it ends.
type Attempt struct {
	Request   int64   // numbered from 1
	Number    int     // from 1; a stale attempt has the number of the one that repeats it
	Calls     []*Call // all that were packed, cancelled since or not
	Questions int
	Hedge     bool // it went beside a slow attempt, whose number it has

	// When it has ended, these leave out the time that was probe's own.
	Start, End, Connect time.Duration
	Bill

	request *request
	place   *list.Element // in the client's inFlight
	cancel  gateway.Cancel
	held    time.Duration // how long the gateway kept it back
}

// EstimateTokens is what Jev would bill for it.
func (a *Attempt) EstimateTokens() int { return a.request.estimate() }

func (a *Attempt) sent() time.Duration { return a.Start + a.held }

func (a *Attempt) replied(reply *gateway.Reply) { a.request.replied(a, reply) }

// expire ends the attempt if the target has had its time, while probe could hear it.
func (a *Attempt) expire(c *Client, now time.Duration) {
	if now-a.sent()-c.loop.Paused(a.sent(), now) < c.config.Timeout {
		return
	}
	missing, unsent := "reply", a.cancel()
	if unsent {
		missing = "connection"
	}
	message := "no " + missing + " in " + c.config.Timeout.String()
	a.replied(&gateway.Reply{Fault: gateway.Timeout, Unsent: unsent, Message: message})
}

func (a *Attempt) abandon(now time.Duration) {
	a.end(now, &gateway.Reply{Fault: gateway.Abandoned, Unsent: a.cancel()})
}

// end frees the slot, settles the bill and reports the attempt.
func (a *Attempt) end(now time.Duration, reply *gateway.Reply) {
	c, began := a.request.client, a.Start
	if c.config.Reach != nil {
		c.config.Reach.see(a, reply, now, c.inFlight.Len())
	}
	c.inFlight.Remove(a.place)
	a.time(c, now, reply)
	c.refusals.see(a.request, reply)
	a.Bill = c.budget.settle(a.request, reply, c.refusals.total())
	a.request.ended(a, began, now)
	c.observer.AttemptEnded(a, reply)
	// Those in flight are paid for, and may bring their bills or prove the key good.
	if c.inFlight.Len() == 0 && (c.refusals.suspect != nil || c.budget.exceeded()) {
		c.stop(c.refusals.suspect)
	}
}

// time takes what was probe's own doing off both ends of the attempt.
func (a *Attempt) time(c *Client, now time.Duration, reply *gateway.Reply) {
	a.Start = min(a.Start+max(reply.Lag, a.held), now)
	a.Connect = min(reply.Connect, now-a.Start)
	if a.Connect > 0 {
		paused := min(c.loop.Paused(a.Start, a.Start+a.Connect), a.Connect-1)
		a.Start, a.Connect = a.Start+paused, a.Connect-paused
	}
	connected := a.Start + a.Connect
	a.End = max(now-c.loop.Waited(connected, now), connected)
	if reply.Fault == gateway.Timeout {
		a.End = min(now, connected+c.config.Timeout)
	}
	if reply.Unsent {
		a.Connect = a.End - a.Start
	}
}
