// Package testservers has gateways for tests, which share no code and no model with the mock. What probe predicts
// of them is therefore a real test. They only sleep, over loopback HTTP or on a virtual clock.
package testservers

import (
	"math/rand/v2"
	"net/http"
	"time"
)

// A Server is a gateway's mechanics. A part that is zero is absent.
type Server struct {
	Seed uint64

	// The work on a request takes the sum of these, times a factor of chance.
	Base, PerQuestion, PerThousandTokens time.Duration
	Jitter                               float64 // the factor is uniform within this share of 1
	Tail                                 float64 // and has an exponential part added, with this mean
	SlowShare, SlowTimes                 float64 // this share of requests take so many times as long
	HangShare                            float64 // this share are never answered, and take no worker

	Network time.Duration // the round trip, outside the workers
	Workers int           // at work at once; the rest wait in turn, and are worked on even if the client has left
	Room    int           // for so many waiting, or none if negative; beyond that, a 503
	Batch   int           // in place of workers, one takes up to so many at once, and each adds a PerQuestion
	Racy    bool          // a request takes its place a moment after it was let in, so a whole burst finds room

	BillsText bool // it bills only a request's text, where Jev adds some hundreds of tokens

	Limit     Limit
	FailShare float64 // get a 500, each by its own chance
	// An outage refuses all with a 503. One begins about every OutageEvery, give or take a fifth.
	OutageEvery, OutageLasts time.Duration
	OutageRetryAfter         int // the seconds that each 503 asks for
	// In place of that it may never answer them, hold them until it is over, or answer them so much later.
	Silent, Pauses bool
	Lag            time.Duration

	// After KeepWarm without a request, all wait ColdStart. If Serverless, so does any that finds no idle instance.
	ColdStart, KeepWarm time.Duration
	Serverless          bool
}

// A clock runs a gateway's callbacks, one at a time.
type clock struct {
	now   func() time.Duration
	after func(d time.Duration, fn func())
}

// A running server has state.
type running struct {
	Server
	clock
	chance *rand.Rand
	limit  limiter

	outageAt  time.Duration // the start of the one that is on, or next
	working   int
	waiting   []func()
	readyAt   time.Duration
	warmUntil time.Duration
	instances []*instance
}

type instance struct {
	busy    bool
	expires time.Duration
}

func (s Server) start(c clock) *running {
	r := &running{Server: s, clock: c, chance: rand.New(rand.NewPCG(s.Seed, 1)), warmUntil: -1}
	r.limit = limiter{Limit: s.Limit, offset: r.scaled(s.Limit.Per, 0, 1)}
	r.outageAt = r.scaled(s.OutageEvery, 0, 1) - s.OutageLasts
	return r
}

// scaled is d times a factor that is uniform from low to high.
func (r *running) scaled(d time.Duration, low, high float64) time.Duration {
	return time.Duration(float64(d) * (low + (high-low)*r.chance.Float64()))
}

// take handles a request, and calls reply with a status and the seconds of any Retry-After, unless it hangs.
func (r *running) take(questions, tokens int, reply func(status, retryAfter int)) {
	send := func(status, retryAfter int) { r.after(r.Network, func() { reply(status, retryAfter) }) }
	down, held := r.down(), time.Duration(0)
	if down && r.Pauses {
		held = r.outageAt + r.OutageLasts - r.now()
	} else if down {
		held = r.Lag
	}
	switch {
	case down && r.Silent:
	case down && held == 0:
		send(http.StatusServiceUnavailable, r.OutageRetryAfter)
	case !r.limit.admit(r.now(), tokens):
		send(http.StatusTooManyRequests, r.Limit.RetryAfter)
	case r.chance.Float64() < r.FailShare:
		send(http.StatusInternalServerError, 0)
	case r.chance.Float64() < r.HangShare:
	case r.Room != 0 && r.working == r.Workers && len(r.waiting) >= r.Room:
		send(http.StatusServiceUnavailable, 0)
	case r.Batch > 0:
		r.waiting = append(r.waiting, func() { send(http.StatusOK, 0) })
		r.nextBatch()
	default:
		boot, release := r.wake()
		length := r.workFor(questions, tokens)
		begin := func() { r.work(length, func() { release(); send(http.StatusOK, 0) }) }
		if held+boot > 0 || r.Racy {
			r.after(held+boot, begin)
		} else {
			begin() // at once, or a whole burst would find room
		}
	}
}

func (r *running) down() bool {
	if r.OutageEvery == 0 {
		return false
	}
	for r.now() >= r.outageAt+r.OutageLasts {
		r.outageAt += r.scaled(r.OutageEvery, 0.8, 1.2)
	}
	return r.now() >= r.outageAt
}

func (r *running) workFor(questions, tokens int) time.Duration {
	d := r.Base + time.Duration(questions)*r.PerQuestion + time.Duration(tokens)*r.PerThousandTokens/1000
	tail := r.Tail * r.chance.ExpFloat64()
	if r.chance.Float64() < r.SlowShare {
		d = time.Duration(float64(d) * r.SlowTimes)
	}
	return r.scaled(d, 1-r.Jitter+tail, 1+r.Jitter+tail)
}

func (r *running) work(length time.Duration, done func()) {
	if r.Workers > 0 && r.working == r.Workers {
		r.waiting = append(r.waiting, func() { r.work(length, done) })
		return
	}
	r.working++
	r.after(length, func() {
		r.working--
		if len(r.waiting) > 0 {
			next := r.waiting[0]
			r.waiting = r.waiting[1:]
			next()
		}
		done()
	})
}

func (r *running) nextBatch() {
	n := min(len(r.waiting), r.Batch)
	if r.working > 0 || n == 0 {
		return
	}
	batch := r.waiting[:n]
	r.waiting = r.waiting[n:]
	r.working++
	r.after(r.workFor(n, 0), func() {
		r.working--
		for _, done := range batch {
			done()
		}
		r.nextBatch()
	})
}

// wake returns how long a request waits for something to run on, and what to call when it is done.
func (r *running) wake() (boot time.Duration, release func()) {
	if !r.Serverless {
		if r.now() > r.warmUntil {
			r.readyAt = r.now() + r.ColdStart
		}
		r.warmUntil = max(r.now(), r.readyAt) + r.KeepWarm
		return max(r.readyAt-r.now(), 0), func() {}
	}
	var chosen *instance
	for _, in := range r.instances {
		if chosen == nil && !in.busy && r.now() <= in.expires {
			chosen = in
		}
	}
	if chosen == nil {
		chosen, boot = &instance{}, r.scaled(r.ColdStart, 0.9, 1.1)
		r.instances = append(r.instances, chosen)
	}
	chosen.busy = true
	return boot, func() { chosen.busy, chosen.expires = false, r.now()+r.KeepWarm }
}
