package profile

import (
	"fmt"
	"time"
)

// A ColdStart delays attempts that find nothing running. The mock starts cold.
type ColdStart struct {
	Time Duration  `json:"time"`
	Idle Duration  `json:"idle"` // how long it stays warm with nothing to do
	Of   ColdScope `json:"of,omitempty"`
	Schedule
}

// A ColdScope is what goes cold.
type ColdScope string

// The scopes.
const (
	WholeTarget  ColdScope = "target"   // all attempts wait for one start; the default
	EachInstance ColdScope = "instance" // each attempt in flight needs an instance of its own
)

func (s *ColdScope) check() error {
	if *s != WholeTarget && *s != EachInstance {
		return fmt.Errorf("of is %.40q; want %s or %s", *s, WholeTarget, EachInstance)
	}
	return nil
}

// Warmth is the state of a ColdStart.
type Warmth struct {
	ColdStart
	busy      int
	ready     time.Duration
	idleSince []time.Duration // of each instance, the latest last
}

// Arrive returns how long an attempt waits.
func (w *Warmth) Arrive(now time.Duration) time.Duration {
	w.busy++
	if w.Of != EachInstance && w.busy > 1 {
		return max(w.ready-now, 0)
	}
	last := len(w.idleSince) - 1
	if last >= 0 && now-w.idleSince[last] <= time.Duration(w.Idle) {
		w.idleSince = w.idleSince[:last]
		return 0
	}
	w.idleSince, w.ready = w.idleSince[:0], now+time.Duration(w.Time)
	return time.Duration(w.Time)
}

// Leave ends an attempt that has arrived.
func (w *Warmth) Leave(now time.Duration) {
	w.busy--
	if w.Of == EachInstance || w.busy == 0 {
		w.idleSince = append(w.idleSince, now)
	}
}
