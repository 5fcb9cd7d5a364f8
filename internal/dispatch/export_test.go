package dispatch

import "github.com/jevprobe/probe/jev"

// Idle reports whether the client holds on to nothing.
func (c *Client) Idle() bool {
	return c.inFlight.Len()+c.queued.Len()+len(c.batcher.open) == 0 && c.budget.inFlight == exposure{}
}

func (c *Call) PackedIn(r *jev.Request) bool { return c.request != nil && &c.request.Request == r }
