package dispatch

import (
	"time"

	"github.com/jevprobe/probe/internal/gateway"
)

// awaitHedge gives an attempt its time, and then a hedge: a second attempt beside it.
func (r *request) awaitHedge(slow *Attempt) {
	c := r.client
	if c.config.Hedge > 0 && c.config.Hedge < c.config.Timeout {
		r.hedging = c.loop.Timeout(slow.sent(), c.config.Hedge, r.hedge)
	}
}

// hedge goes at once or not at all. It takes no slot and no money that a request is waiting for.
func (r *request) hedge() {
	c := r.client
	if c.queued.Len() > 0 || !c.hasSlot() || !c.budget.reserve(r) {
		return
	}
	a := new(Attempt)
	r.launch(a, c.loop.Now(), r.luck(r.attempts).For("hedge"))
	a.Hedge = true
}

// race takes the first reply to two attempts. An answer wins, and the other is given up.
// A failure only ends its own attempt: the two fail as one, with the later reply.
func (r *request) race(a *Attempt, reply *gateway.Reply, now time.Duration) (won bool) {
	other := r.inFlight[0]
	if other == a {
		other = r.inFlight[1]
	}
	if reply.OK() {
		other.abandon(now)
		return true
	}
	if reply.Fault == gateway.Stale { // it never counted, so the other stands in its place
		other.Hedge = false
	}
	a.end(now, reply)
	r.client.admit(now)
	return false
}
