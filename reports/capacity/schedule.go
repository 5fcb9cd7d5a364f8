package capacity

import (
	"math"
	"slices"
	"time"
)

// A Schedule chooses a search's steps.
type Schedule struct {
	Range
	Length time.Duration // of a short step, after the warm-up
	Warmup time.Duration
	// Lap is the length of the traffic, if that is the load. A step plays it a whole number of times.
	Lap time.Duration
	// Rest lets a target recover between steps.
	Rest time.Duration
	// Mock is set when the target starts afresh in each step, and its limits are in its profile.
	Mock      bool
	Simulated bool
}

// A Trial is a step that has yet to run.
type Trial struct {
	Kind     Kind
	Rate     float64
	Duration time.Duration // with the warm-up
	Rest     time.Duration // before it
}

const (
	longOverShort = 10
	drainLength   = 3 * time.Minute // one to use up the allowance, and two to count
	// A long step at a real target lasts at least one of these. In the second, a minute's allowance is a twelfth.
	longAfterDrain   = 5 * time.Minute
	longWithoutDrain = 12 * time.Minute
	maxLength        = 366 * 24 * time.Hour
)

// An effort is what a search may spend.
type effort struct {
	// A step has at least so many iterations, or a low rate would pass by luck alone.
	short, long float64
	// These are the same for more tries at a rate that was too close to call.
	longer, longest float64
	longSteps       int // at most
}

func (p Schedule) effort() effort {
	if p.Simulated {
		return effort{short: 500, long: 20_000, longer: 100_000, longest: 600_000, longSteps: 16}
	}
	return effort{short: 40, long: 400, longer: 400, longest: 400, longSteps: 4}
}

func (p Schedule) trial(kind Kind, rate float64, length time.Duration, iterations float64) Trial {
	if iterations > rate*length.Seconds() {
		length = time.Duration(min(math.Ceil(iterations/rate), maxLength.Seconds())) * time.Second
	}
	t := Trial{Kind: kind, Rate: rate, Duration: min(p.Warmup+length, maxLength)}
	if p.Lap > 0 {
		t.Duration = (t.Duration + p.Lap - 1) / p.Lap * p.Lap
	}
	if !p.Mock {
		t.Rest = p.Rest
	}
	return t
}

func (p Schedule) short(rate float64) Trial { return p.trial(short, rate, p.Length, p.effort().short) }

func (p Schedule) drain(rate float64) Trial { return p.trial(drain, rate, drainLength, 0) }

func (p Schedule) long(rate, iterations float64, limitKnown bool) Trial {
	length := longOverShort * p.Length
	switch {
	case p.Mock:
	case limitKnown:
		length = max(length, longAfterDrain)
	default:
		length = max(length, longWithoutDrain)
	}
	return p.trial(long, rate, length, iterations)
}

// climb is the short steps that double the rate from Start to Max.
func (p Schedule) climb() (trials []Trial) {
	for rate := p.Start; rate < p.Max; rate = round(2 * rate) {
		trials = append(trials, p.short(rate))
	}
	return append(trials, p.short(p.Max))
}

// Usual is the steps of a search that climbs all the way, narrows a gap, and confirms at once.
func (p Schedule) Usual() []Trial {
	trials := p.climb()
	if p.Start < p.Max {
		trials = append(trials, slices.Repeat([]Trial{p.short(p.Max)}, 4)...)
	}
	return append(trials, p.long(p.Max, p.effort().long, false))
}

// extraSteps are the short ones beyond the climb: they go below Start, and narrow the gap.
const extraSteps = 10

// Heaviest bounds what a search sends: it takes no more steps than these, and no more iterations in all.
func (p Schedule) Heaviest() []Trial { return p.most(p.Max) }

// Slowest bounds how long a search in real time takes.
func (p Schedule) Slowest() []Trial { return p.most(p.Min) }

func (p Schedule) most(rate float64) []Trial {
	e := p.effort()
	trials := slices.Concat(p.climb(),
		slices.Repeat([]Trial{p.short(rate)}, extraSteps),
		slices.Repeat([]Trial{p.long(rate, e.longest, false)}, e.longSteps))
	if p.Mock {
		return trials
	}
	trials = append(trials, p.drain(rate))
	for i := range trials {
		trials[i].Rest = max(trials[i].Rest, refill)
	}
	return trials
}
