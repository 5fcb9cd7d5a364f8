package fit

import (
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// A timing is one account of where attempts' time went: what they waited for, and what the work depends on.
type timing struct {
	cold profile.ColdStart // none if its Time is 0
	pace float64           // attempts let through in a second; 0 for no such limit

	slots    int           // 0 for no queue
	transit  time.Duration // spent outside the slots
	shuffled bool          // those that came together were not served in the order of their sending
	hangsOff bool          // an attempt that was given up held no slot

	settle time.Duration // when after its arrival an attempt's load is read
	curve

	cost float64 // the negative log-likelihood, with a price for each number
}

// A point is the work on one attempt, in nanoseconds. Its time is 0 or less if it ended before that could begin.
type point struct {
	*attempt
	load int
	time float64
	cold float64 // the part of time that is a cold start's
}

// A timeline is the attempts that were not refused, with what every timing needs of them.
type timeline struct {
	attempts []*attempt
	ends     []time.Duration
	inFlight func(time.Duration) int
	// shuffled orders those that came together by their ends. That freedom has a cost, as in a timing.
	shuffled    []*attempt
	shuffleCost float64
}

func newTimeline(all []*attempt) *timeline {
	const together, burst = 5 * time.Millisecond, 6
	l := &timeline{attempts: where(all, admitted), shuffled: where(all, admitted), inFlight: inFlight(all)}
	l.ends = slice.Map(l.attempts, func(a *attempt) time.Duration { return a.end })
	slices.Sort(l.ends)
	from := 0
	for i, a := range l.attempts {
		a.place, a.met = i, l.inFlight(a.arrival)
		if i+1 < len(l.attempts) && l.attempts[i+1].arrival-a.arrival <= together {
			continue
		}
		group := l.shuffled[from : i+1]
		if len(group) >= burst {
			sortBy(group, func(a *attempt) time.Duration { return a.end })
			orders, _ := math.Lgamma(float64(len(group) + 1))
			l.shuffleCost += orders
		}
		from = i + 1
	}
	return l
}

// points gives the work on the chosen attempts.
func (l *timeline) points(t *timing, chosen []*attempt) []point {
	starts, colds := l.waits(t)
	if t.slots > 0 {
		l.queue(t, starts, colds)
	}
	return slice.Map(chosen, func(a *attempt) point {
		cold := colds[a.place]
		p := point{attempt: a, cold: float64(cold), time: took(a) - float64(starts[a.place]-a.arrival+t.transit-cold)}
		if len(t.knots) > 1 {
			p.load = l.inFlight(a.arrival + t.settle)
		}
		return p
	})
}

// waits gives when each attempt was ready for a slot, and how much of its wait was a cold start.
func (l *timeline) waits(t *timing) (ready, colds []time.Duration) {
	ready, colds = make([]time.Duration, len(l.attempts)), make([]time.Duration, len(l.attempts))
	warmth, ended := profile.Warmth{ColdStart: t.cold}, 0
	for i, a := range l.attempts {
		ready[i] = a.arrival
		if t.pace > 0 && i > 0 {
			ready[i] = max(a.arrival, ready[i-1]-colds[i-1]+time.Duration(1e9/t.pace))
		}
		if t.cold.Time > 0 {
			for ; ended < i && l.ends[ended] <= a.arrival; ended++ {
				warmth.Leave(l.ends[ended])
			}
			colds[i] = warmth.Arrive(a.arrival)
			ready[i] += colds[i]
		}
	}
	return ready, colds
}

// queue moves each start to when a slot came free, taking the attempts to be served in turn.
// A cold start that was over by then is no part of an attempt's work.
func (l *timeline) queue(t *timing, starts, colds []time.Duration) {
	free := make([]time.Duration, t.slots) // soonest first
	order := l.attempts
	if t.shuffled {
		order = l.shuffled
	}
	for _, a := range order {
		if free[0] > starts[a.place] {
			starts[a.place], colds[a.place] = free[0], 0
		}
		end := a.end - t.transit
		if end > free[0] && (!t.hangsOff || !givenUp(a)) {
			at, _ := slices.BinarySearch(free, end)
			copy(free, free[1:at])
			free[at-1] = end
		}
	}
}

// judge fits the timing's curve to the chosen attempts, and sets its cost.
func (l *timeline) judge(t *timing, chosen []*attempt) {
	points := l.points(t, chosen)
	possible := where(points, func(p point) bool { return p.time > 0 })
	t.cost = math.Inf(1)
	if 10*len(possible) < 9*len(points) {
		return
	}
	t.solve(possible)
	// Excesses are taken to be two-sided exponential, apart from outliers. The logarithm of
	// the time makes costs comparable between timings that leave different times to explain.
	const outlier, impossible, leastScale = 5, 8, 0.015
	sizes := slice.Map(possible, func(p point) float64 { return math.Abs(t.excess(p)) })
	scale := max(quantile(slices.Clone(sizes), 0.5)/math.Ln2, leastScale)
	numbers := float64(len(t.values)) + 2*stats.OneIf(t.cold.Time > 0) +
		stats.OneIf(t.pace > 0) + stats.OneIf(t.slots > 0) + stats.OneIf(t.transit > 0) + stats.OneIf(t.hangsOff)
	t.cost = numbers * price(len(points))
	for _, p := range points {
		t.cost += math.Log(took(p.attempt)) + impossible
	}
	for i, p := range possible {
		t.cost += min(sizes[i]/scale+math.Log(2*scale*p.time/took(p.attempt)), outlier) - impossible
	}
	if t.shuffled {
		t.cost += l.shuffleCost
	}
}
