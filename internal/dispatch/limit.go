package dispatch

import "time"

// enqueue gives r a slot, or a place at the back of the queue.
func (c *Client) enqueue(r *request, now time.Duration) {
	r.enter(&r.parts.LimitWait, now)
	if c.queued.Len() == 0 && c.reserve(r) {
		r.send(now)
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
		r.unqueue()
		// Its slot would have come sooner, had the process not been busy or paused.
		own := max(c.loop.Waited(r.since, now), c.loop.Paused(r.since, now))
		r.enter(&r.parts.Late, max(now-own, r.since))
		r.send(now)
	}
}

func (c *Client) hasSlot() bool {
	full := c.config.MaxInFlight > 0 && c.inFlight.Len() >= c.config.MaxInFlight
	return !full && !c.stopped && c.refusals.suspect == nil
}

// reserve reports whether r may go now, and if so claims its share of the budget.
func (c *Client) reserve(r *request) bool {
	if !c.hasSlot() {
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
		c.stop(nil)
	}
	return false
}

// watch keeps one timer, for the oldest attempt: few ever time out, and a timer each would cost more.
func (c *Client) watch() {
	if c.watching || c.inFlight.Len() == 0 {
		return
	}
	c.watching = true
	c.loop.Timeout(c.inFlight.Front().Value.(*Attempt).sent(), c.config.Timeout, func() {
		oldest := c.inFlight.Front()
		if oldest != nil {
			oldest.Value.(*Attempt).expire(c, c.loop.Now())
		}
		c.watching = false
		c.watch()
	})
}
