package record

import "github.com/jevprobe/probe/internal/gateway"

// A Class is what an attempt counts as. Every figure, fit and live metric goes by it.
type Class struct {
	// Exactly one of these holds. A stale attempt met a closed connection, and was sent again for free.
	First, Retry, Hedge, Stale bool

	Answered    bool // with a status of 2xx; the answers may still be invalid
	Refused     bool // with any other status
	GivenUp     bool // it timed out, or was no longer wanted
	Unconnected bool // it never got a connection to the target
	Local       bool // it failed on this machine, through no fault of the target's
	Judged      bool // its result says whether the target works
}

// Class classifies the attempt.
func (a *Attempt) Class() Class {
	c := Class{Judged: true}
	switch gateway.Fault(a.Fault) {
	case "":
		c.Answered = a.Status/100 == 2
		c.Refused = !c.Answered
	case gateway.Stale:
		return Class{Stale: true, Local: true}
	case gateway.Exhausted:
		c = Class{Local: true}
	case gateway.Unreachable, gateway.Untrusted:
		c.Unconnected = true
	case gateway.Timeout:
		c.GivenUp, c.Unconnected = true, a.Connect > 0
	case gateway.Abandoned:
		c = Class{GivenUp: true, Unconnected: a.Connect > 0}
	}
	c.Hedge = a.Hedge
	c.First, c.Retry = !a.Hedge && a.Number == 1, !a.Hedge && a.Number != 1
	return c
}

// Cause names the attempt's result for grouping: its fault, or else its status.
func (a *Attempt) Cause() string {
	return (&gateway.Reply{Status: a.Status, Fault: gateway.Fault(a.Fault)}).Cause()
}
