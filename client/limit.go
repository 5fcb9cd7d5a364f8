package client

import (
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// enqueue gives r a slot, or a place at the back of the queue.
func (c *Client) enqueue(r *request, now time.Duration) {
	r.enter(&r.parts.LimitWait, now)
	if c.queued.Len() == 0 && c.reserve(r) {
		c.launch(r, now)
		return
	}
	r.place = c.queued.PushBack(r)
}

// admit gives the free slots to the requests that have waited longest.
func (c *Client) admit(now time.Duration) {
	for c.queued.Len() > 0 {
		r := c.queued.Front().Value.(*request)
		if !c.reserve(r) {
			return
		}
		c.queued.Remove(r.place)
		// Its slot would have come sooner, had the process not been busy or paused.
		own := max(c.loop.Waited(r.since), c.loop.Paused(r.since, now))
		r.enter(&r.parts.Late, max(now-own, r.since))
		c.launch(r, now)
	}
}

// reserve reports whether r may go now, and if so claims its share of the budget.
func (c *Client) reserve(r *request) bool {
	if limit := c.settings.MaxInFlight; c.stopped || limit > 0 && c.inFlight.Len() >= limit {
		return false
	}
	if c.budget.reserve(r) {
		return true
	}
	if !r.held {
		r.held = true
		c.budget.held++
	}
	// Attempts in flight may yet bill less than they claimed.
	if c.inFlight.Len() == 0 {
		c.stop(record.SpendCap, nil)
	}
	return false
}

func (c *Client) launch(r *request, now time.Duration) {
	r.place = c.inFlight.PushBack(r)
	r.send(now)
	c.watch()
}

// watch keeps one timer, for the oldest attempt: few ever time out, and a timer each would cost more.
func (c *Client) watch() {
	if c.watching || c.inFlight.Len() == 0 {
		return
	}
	c.watching = true
	c.loop.Timeout(c.inFlight.Front().Value.(*request).sent(), c.settings.Timeout, c.timeOut)
}

func (c *Client) timeOut() {
	if c.inFlight.Len() > 0 {
		if r := c.inFlight.Front().Value.(*request); r.allowed(c.loop.Now()) >= c.settings.Timeout {
			missing, unsent := "reply", r.cancel()
			if unsent {
				missing = "connection"
			}
			r.replied(&jev.Reply{Fault: jev.Timeout, Unsent: unsent, Message: "no " + missing + " in " + c.settings.Timeout.String()})
		}
	}
	c.watching = false
	c.watch()
}
