// Package gateway is the one port between the client and a target: an attempt goes in, and a reply with its bill
// comes out. HTTP and the mock's model stand behind it.
package gateway

import (
	"strconv"
	"time"

	"github.com/jevprobe/probe/jev"
)

// A Gateway makes attempts. It belongs to one loop: Send and Cancel are called
// on it, and done is called on it, once, in a later turn, unless Cancel came first.
type Gateway interface {
	Send(a Attempt, done func(*Reply)) Cancel
}

// A Cancel gives an attempt up. It reports whether that was still waiting for
// its connection, so that nothing has been sent or will be.
type Cancel func() (unsent bool)

// An Attempt is one try at a request.
type Attempt struct {
	*jev.Request
	// Luck keys the mock's draws for this attempt. Zero means by order of arrival.
	Luck uint64
	// Held, if set, is told on the loop for how long the gateway kept the attempt back. A timeout counts from then.
	Held *time.Duration
}

// A Reply is how an attempt ended. It belongs to whoever receives it.
type Reply struct {
	Status  int    // the HTTP status, or 0 when there was none
	Fault   Fault  // what went wrong that the status does not tell
	Message string // the reason for a failure, free of keys
	NotJSON bool   // its status is a failure, and its body is a page or other text, as from a firewall or a proxy
	// Unreadable is set when its body was cut off or wrongly compressed.
	Unreadable bool
	Unsent     bool // it was given up while it waited for its connection

	RetryAfter    time.Duration // the wait that the server asked for, if HasRetryAfter; negative for a past date
	HasRetryAfter bool

	MadeUp  bool         // it has MockHeader
	Model   string       // the model that answered
	Answers []jev.Answer // one for each question, in the request's order, when OK

	// The bill, as the target states it, on a failure too. Usage is zero where it states none.
	Usage   Usage
	Cost    float64 // in US dollars, if HasCost; a stated cost may be 0
	HasCost bool

	Lag      time.Duration // time lost in the generator before the attempt went out
	Connect  time.Duration // connection set-up; zero on a warm connection
	Provider time.Duration // the provider's own time, where the gateway reports it
}

// MockHeader is on the mock's answers, so that they are known to be made up at any URL.
const MockHeader = "X-Probe-Mock"

// OK reports whether the reply holds answers. Each may still be invalid.
func (r *Reply) OK() bool { return r.Fault == "" && r.Status/100 == 2 }

// Cause names a failure for grouping: its fault, or else its status.
func (r *Reply) Cause() string {
	if r.Fault != "" {
		return string(r.Fault)
	}
	return strconv.Itoa(r.Status)
}

// A Fault is a way for an attempt to fail other than by its status.
type Fault string

// The faults. Their names appear in records and summaries.
const (
	Timeout     Fault = "timeout"      // no whole reply in the time allowed
	Abandoned   Fault = "abandoned"    // given up because no call was waiting any more
	Unreachable Fault = "unreachable"  // no connection could be made
	Untrusted   Fault = "tls"          // the target's certificate or TLS was refused
	Broken      Fault = "connection"   // the connection broke before the whole reply came
	Stale       Fault = "stale"        // the target did not take it: it had closed or retired the connection
	BadResponse Fault = "bad response" // the reply is not what the wire prescribes, or is too large
	Exhausted   Fault = "generator"    // this machine ran out of descriptors or ports
)
