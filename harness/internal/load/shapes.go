package load

import (
	"cmp"
	"math"
	"sort"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
)

// A Shape is one way for iterations to come due. Its figures are those of the whole run, with all its shards.
type Shape interface {
	// Most bounds the iterations. It is 0 if only time and the target's speed do.
	Most() int64
	// Together is how many iterations start at one instant.
	Together() int64
	// PeakRate is the most iterations that it asks for in a second, or 0 if it asks for no rate.
	PeakRate() float64

	// complete fills in what the shape implies, and refuses what it cannot do.
	complete(*record.Load) error
	// schedule starts afresh. It is nil if iterations wait for a free slot instead.
	schedule() schedule
}

// A schedule gives the instant at which iteration i is due. No later one is due earlier.
// It is called with i never decreasing, so it may draw or read as it goes. It depends on nothing that happens
// in the run, so every shard computes the same one.
type schedule func(i int64) time.Duration

// Shape is the shape that the plan's settings ask for.
func (p Plan) Shape() Shape {
	switch {
	case p.Source != nil:
		return captured{open{p}}
	case p.Stages != "":
		return newStaged(p)
	case p.Arrivals == shape.Replay:
		return replay{open{p}}
	case p.Arrivals == shape.Ramp:
		return ramp{open{p}}
	case p.Arrivals == shape.Poisson:
		return poisson{open{p}}
	case p.Rate > 0:
		return constant{open{p}}
	case p.Concurrency > 0:
		return closed{p}
	}
	return burst{p}
}

// burst makes every iteration due at the start.
type burst struct{ Plan }

func (b burst) Most() int64      { return b.Iterations }
func (b burst) Together() int64  { return b.Iterations }
func (burst) PeakRate() float64  { return 0 }
func (burst) schedule() schedule { return func(int64) time.Duration { return 0 } }

func (burst) complete(l *record.Load) error {
	l.Shape = shape.Burst
	switch {
	case l.Duration > 0:
		return setting.Duration.Errorf("needs %s or %s to say how many iterations start in it",
			setting.Rate, setting.Concurrency)
	case l.Iterations > MaxUnfinished:
		return setting.Iterations.Errorf("%d alone starts them all at once, and a burst is at most %d; add %s or %s",
			l.Iterations, MaxUnfinished, setting.Concurrency, setting.Rate)
	}
	return nil
}

// closed starts an iteration when another ends.
type closed struct{ Plan }

func (c closed) Most() int64      { return c.Iterations }
func (c closed) Together() int64  { return c.capped(int64(c.Concurrency)) }
func (closed) PeakRate() float64  { return 0 }
func (closed) schedule() schedule { return nil }

func (closed) complete(l *record.Load) error {
	l.Shape = shape.ClosedLoop
	return nil
}

// open is what the open loops have in common.
type open struct{ Plan }

func (open) Together() int64     { return 1 }
func (o open) PeakRate() float64 { return o.Rate }

func (open) complete(l *record.Load) error {
	l.Shape, l.Arrivals = shape.OpenLoop, cmp.Or(l.Arrivals, shape.Constant)
	if l.Duration == 0 && float64(l.Iterations)/l.Rate > MaxDuration.Seconds() {
		return setting.Rate.Faultf("%d iterations at %s %v would take over a year", l.Iterations, setting.Rate, l.Rate)
	}
	return nil
}

// expected is how many iterations Rate starts in Duration.
func (o open) expected() float64 { return o.Rate * o.Duration.Seconds() }

// count is how many iterations are due in time, of at most bound. It asks due out of order.
func (o open) count(due schedule, bound int64) int64 {
	if o.Duration == 0 {
		return o.Iterations
	}
	return int64(sort.Search(int(o.capped(bound)), func(i int) bool { return due(int64(i)) >= o.Duration }))
}

// instant saturates at about 146 years, which leaves the clock room to add to it.
func instant(seconds float64) time.Duration {
	return time.Duration(min(math.Round(seconds*1e9), 1<<62))
}

// constant spaces iterations evenly.
type constant struct{ open }

func (c constant) Most() int64 { return c.count(c.schedule(), int64(c.expected())+2) }

func (c constant) schedule() schedule {
	// Not a whole-nanosecond interval times i, as vegeta's pacer has it: at 3 a
	// second that puts a fourth iteration inside the first second.
	return func(i int64) time.Duration { return instant(float64(i) / c.Rate) }
}

// poisson gives independent arrivals at a mean rate.
type poisson struct{ open }

func (p poisson) Most() int64 {
	if p.Duration == 0 {
		return p.Iterations
	}
	return p.capped(mostOfPoisson(p.expected()))
}

// mostOfPoisson is a count that no seed gets to. The driver would stop there if one did.
func mostOfPoisson(expected float64) int64 { return int64(expected+7*math.Sqrt(expected)) + 10 }

func (p poisson) schedule() schedule {
	seconds := poissonTimes(p.Seed, p.Rate)
	return func(i int64) time.Duration { return instant(seconds(i)) }
}

// poissonTimes gives the second of each arrival, with i never decreasing.
func poissonTimes(seed uint64, rate float64) func(i int64) float64 {
	key := luck.Key(seed).For("arrivals")
	var reached int64
	var seconds float64
	return func(i int64) float64 {
		for ; reached < i; reached++ {
			seconds -= math.Log(key.With(uint64(reached)).Uniform()) / rate
		}
		return seconds
	}
}

// ramp raises the rate evenly from nothing.
type ramp struct{ open }

func (r ramp) Most() int64 { return r.count(r.schedule(), int64(r.expected())+2) }

func (r ramp) complete(l *record.Load) error {
	if err := r.open.complete(l); err != nil || l.Duration > 0 {
		return err
	}
	seconds := float64(l.Iterations) / l.Rate
	l.Duration = time.Duration(math.Ceil(2 * seconds * 1e9))
	return nil
}

func (r ramp) schedule() schedule {
	return func(i int64) time.Duration { return instant(math.Sqrt(2 * float64(i) * r.Duration.Seconds() / r.Rate)) }
}

// replay follows the plan's instants.
type replay struct{ open }

func (r replay) Most() int64 { return r.count(r.schedule(), r.Iterations) }

func (r replay) PeakRate() float64 {
	most, from := 0, 0
	for i, at := range r.Instants[:r.Most()] {
		for at-r.Instants[from] >= time.Second {
			from++
		}
		most = max(most, i-from+1)
	}
	return float64(most)
}

func (r replay) complete(l *record.Load) error {
	n := int64(len(r.Instants))
	switch {
	case n == 0:
		return setting.Arrivals.Errorf("replay needs %s with an at_ms field", setting.Cases)
	case l.Iterations > n:
		return setting.Iterations.Errorf("%d is more than the %d arrivals that the cases' at_ms give; "+
			"add %s or %s to set other times", l.Iterations, n, setting.Rate, setting.Concurrency)
	}
	l.Shape, l.Iterations = shape.OpenLoop, cmp.Or(l.Iterations, n)
	return nil
}

func (r replay) schedule() schedule {
	return func(i int64) time.Duration { return r.Instants[i] - r.Instants[0] }
}
