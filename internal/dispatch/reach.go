package dispatch

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
)

// Reach is how far some runs went toward their client's limits. A limit that they never came to had no part in them.
type Reach struct {
	longest  time.Duration // of an attempt
	inFlight int           // the most at once
	failures int           // the most of one request
}

func (r *Reach) see(a *Attempt, reply *gateway.Reply, now time.Duration, inFlight int) {
	r.longest, r.inFlight = max(r.longest, now-a.Start), max(r.inFlight, inFlight)
	if !reply.OK() {
		r.failures = max(r.failures, a.Number)
	}
}

// Alike reports whether simulations that were made with one of the settings would surely go the same with the other.
func (r *Reach) Alike(a, b Settings) bool { return r.felt(a) == r.felt(b) }

// felt is s without the limits that lie out of reach.
func (r *Reach) felt(s Settings) Settings {
	p, _ := policyOf(s)
	if r.failures == 0 || s.Attempts == 1 {
		s.Backoff, s.MaxBackoff = 0, 0
	}
	if r.failures < p.inRound() && (r.failures < 2 || len(p.rounds) == 0) {
		s.Attempts = math.MaxInt
	}
	if r.longest < s.Hedge || s.Hedge >= s.Timeout {
		s.Hedge = 0
	}
	if r.longest < s.Timeout {
		s.Timeout = math.MaxInt64
	}
	if r.inFlight < s.MaxInFlight {
		s.MaxInFlight = 0
	}
	return s
}
