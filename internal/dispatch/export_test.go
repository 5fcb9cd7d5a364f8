package dispatch

import "github.com/jevprobe/probe/jev"

// Idle reports whether the client holds on to nothing.
func (c *Client) Idle() bool {
	return c.inFlight.Len()+c.queued.Len()+len(c.batcher.open) == 0 && c.budget.inFlight == exposure{}
}

// PackedIn is the request of a call that has just ended, if it had one.
func (c *Call) PackedIn() *jev.Request {
	if c.request == nil {
		return nil
	}
	return c.request.Request
}
