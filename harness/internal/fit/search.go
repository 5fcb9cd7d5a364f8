package fit

import (
	"context"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// A search changes one part of a timing at a time, for as long as that pays.
type search struct {
	*timeline
	chosen  []*attempt // the answered attempts that timings are judged on
	loads   []int      // theirs, sorted
	fastest float64
	best    timing
}

// newSearch starts from one time for all attempts.
func (l *timeline) newSearch(chosen []*attempt) *search {
	s := &search{timeline: l, chosen: chosen, best: timing{curve: curve{knots: []int{1}}}}
	s.fastest = quantile(slice.Map(chosen, took), 0.02)
	s.loads = slice.Map(chosen, func(a *attempt) int { return l.inFlight(a.arrival + time.Duration(s.fastest/10)) })
	slices.Sort(s.loads)
	l.judge(&s.best, s.chosen)
	return s
}

// bestTiming explains the times of the answered attempts outside stalls, of which there is at least one.
func (l *timeline) bestTiming(ctx context.Context) timing {
	s := l.newSearch(l.telling())
	var unloaded timing
	for pass := 0; pass < 8 && ctx.Err() == nil; pass++ {
		before := s.best.cost
		s.trySizes()
		if pass < 3 { // a queue that is found late may uncover a cold start
			s.tryColdStarts()
			if !reflect.DeepEqual(unloaded, s.unloaded()) { // or the same would be tried again
				unloaded = s.unloaded()
				s.tryLoadCurves()
				s.tryQueues()
				s.tryPaces()
			}
			s.trySteps()
		}
		warm := s.best
		warm.cold = profile.ColdStart{}
		s.try(warm)
		s.refineKnots()
		if s.best.slots > 0 {
			s.refineQueue()
		}
		if s.best.cost == before {
			break
		}
	}
	if s.best.slots == 0 {
		s.best.transit = 0 // it only stood for the shape
	}
	return s.best
}

// telling picks enough answered attempts to judge by: the first, the most crowded, some at each load, and some
// from all through.
func (l *timeline) telling() []*attempt {
	const few = 300
	all := where(l.attempts, func(a *attempt) bool { return timed(a) && !a.inStall })
	if len(all) <= 4*few {
		return all
	}
	chosen := slices.Clone(all[:few])
	for i := range few {
		chosen = append(chosen, all[i*len(all)/few])
	}
	chosen = append(chosen, sortBy(all, func(a *attempt) int { return -a.met })[:few]...)
	turn, turns := map[*attempt]int{}, map[int]int{} // each load has its own turns
	for _, a := range all {
		turns[a.met]++
		turn[a] = turns[a.met]
	}
	chosen = append(chosen, sortBy(all, func(a *attempt) int { return turn[a] })[:few]...)
	return slices.Compact(sortBy(chosen, func(a *attempt) int { return a.place }))
}

// uncrowded picks the answered attempts that came when the fewest were in flight.
func (l *timeline) uncrowded() []*attempt {
	const enough = 600
	all := sortBy(where(l.attempts, timed), func(a *attempt) int { return a.met })
	return all[:min((len(all)+1)/2, enough)]
}

func (s *search) try(t timing) {
	s.judge(&t, s.chosen)
	if t.cost < s.best.cost-0.01 {
		s.best = t
	}
}

// unloaded is the best timing, less its account of load.
func (s *search) unloaded() timing {
	return timing{cold: s.best.cold, curve: curve{knots: []int{1}, above: s.best.above, byTokens: s.best.byTokens}}
}

func (s *search) trySizes() {
	t := s.best
	for _, t.above = range [][]int{nil, {0}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {0, 32}} {
		for _, t.byTokens = range []bool{false, true} {
			s.try(t)
		}
	}
}

// tryColdStarts takes the middle of the idle times that explain equally much.
func (s *search) tryColdStarts() {
	from := s.best
	from.cold = profile.ColdStart{}
	warm := s.points(&from, s.attempts)
	moment := durationOf(1 + s.fastest/10) // a real burst takes a while to arrive
	for _, scope := range []profile.ColdScope{profile.WholeTarget, profile.EachInstance} {
		var tried []timing
		for idle := 1e9; idle < 300e9; idle *= 1.25 {
			t := from
			t.cold = profile.ColdStart{Time: moment, Idle: durationOf(stats.Significant(idle, 2)), Of: scope}
			cold := where(s.points(&t, s.chosen), func(p point) bool { return p.cold > 0 })
			// At a queue only the first of a burst show the wait. The rest seem to have waited for those.
			waits := slice.Map(cold, func(p point) float64 { return warm[p.place].time - from.median(warm[p.place]) })
			waits = where(waits, func(wait float64) bool { return wait > s.fastest/2 })
			if len(waits) < 2 || 2*len(cold) > len(s.chosen) || from.slots == 0 && 2*len(waits) < len(cold) {
				continue
			}
			// Where a queue served a burst out of order, as many were early as late. A cold start lets none be early.
			_, colds := s.waits(&t)
			wait := quantile(waits, 0.5)
			early := func(a *attempt) bool { return colds[a.place] > 0 && took(a) < wait+s.fastest/2 }
			if 2*countOf(s.chosen, early) > len(waits) {
				continue
			}
			t.cold.Time = durationOf(wait)
			s.judge(&t, s.chosen)
			tried = append(tried, t)
		}
		if tried != nil {
			least := slices.Min(slice.Map(tried, func(t timing) float64 { return t.cost }))
			tried = where(tried, func(t timing) bool { return t.cost <= least+1 })
			s.try(tried[len(tried)/2])
		}
	}
}

func (s *search) tryLoadCurves() {
	const support = 10 // attempts between two knots, at least
	t := s.unloaded()
	for _, ratio := range []float64{8, 2, 1.4, 1.15} {
		t.knots = []int{max(s.loads[0], 1)}
		for i, from := 0, 0; i <= len(s.loads)-support/2 && len(t.knots) < maxKnots; i++ {
			last := t.knots[len(t.knots)-1]
			apart := float64(s.loads[i]) >= ratio*float64(last) || i == len(s.loads)-support/2
			if apart && s.loads[i] > last && i-from >= support {
				t.knots, from = append(t.knots, s.loads[i]), i
			}
		}
		// Load is read a little after arrival unless the run shows otherwise: the first of a burst is not alone.
		s.trySettles(t, 0.1, 0, 0.4, 0.8)
	}
}

// trySettles reads the load after these shares of the fastest answers' time.
func (s *search) trySettles(t timing, shares ...float64) {
	for _, share := range shares {
		t.settle = time.Duration(share * s.fastest)
		s.try(t)
	}
}

func (s *search) tryQueues() {
	t := s.unloaded()
	t.hangsOff = slices.ContainsFunc(s.attempts, givenUp)
	for t.slots = 1; t.slots < s.loads[len(s.loads)-1]; t.slots += 1 + t.slots/20 {
		for _, share := range []float64{0, 0.15, 0.35, 0.6} {
			t.transit = time.Duration(share * s.fastest)
			for _, t.shuffled = range []bool{false, true} {
				s.try(t)
			}
		}
	}
}

// tryPaces starts from the rate at which the most crowded attempts ended.
func (s *search) tryPaces() {
	const run = 6
	crowded := s.loads[len(s.loads)-1] / 2
	var rates []float64
	for i := run; i < len(s.ends); i++ {
		if s.inFlight(s.ends[i-run]) >= crowded && s.ends[i] > s.ends[i-run] {
			rates = append(rates, run/(s.ends[i]-s.ends[i-run]).Seconds())
		}
	}
	if len(rates) == 0 {
		return
	}
	t, rate := s.unloaded(), quantile(rates, 0.5)
	for step := -12.0; step <= 12; step++ {
		t.pace = stats.Significant(rate*math.Pow(1.02, step), 2)
		for _, t.pace = range []float64{t.pace, stats.Significant(t.pace*60, 2) / 60} {
			s.try(t)
		}
	}
}

// trySteps puts a step in place of each steep slope, or shifts one. Moving one knot at a time does not find it.
func (s *search) trySteps() {
	for i := 1; i < len(s.best.knots); i++ {
		t, knots := s.best, s.best.knots
		if t.values[i] < 1.2*t.values[i-1] {
			continue
		}
		for at := max(knots[i-1]-1, 1); at <= knots[i]; at += 1 + (knots[i]-knots[i-1])/12 {
			t.knots = slices.Replace(slices.Clone(knots), i-1, i+1, at, at+1)
			if len(slices.Compact(slices.Clone(t.knots))) == len(knots) {
				s.trySettles(t, 0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7)
			}
		}
	}
}

// refineKnots moves the time at which load is read, and drops or moves each knot in turn.
func (s *search) refineKnots() {
	if len(s.best.knots) == 1 {
		return
	}
	for _, move := range []float64{0.1, -0.1, 0.03, -0.03} {
		s.trySettles(s.best, min(max(float64(s.best.settle)/s.fastest+move, 0), 1))
	}
	for i := len(s.best.knots) - 1; i >= 0 && len(s.best.knots) > 1; i-- {
		t := s.best
		t.knots = slices.Delete(slices.Clone(t.knots), i, i+1)
		s.try(t)
	}
	for i := 0; i < len(s.best.knots) && len(s.best.knots) > 1; i++ {
		t, knots := s.best, s.best.knots
		for _, knot := range []int{knots[i] * 7 / 8, knots[i]*9/8 + 1} {
			t.knots = slices.Replace(slices.Clone(knots), i, i+1, knot)
			if knot > 0 && !slices.Contains(knots, knot) && slices.IsSorted(t.knots) {
				s.try(t)
			}
		}
	}
}

// refineQueue tries it with no slots too, since a transit can fit a skewed latency without any.
func (s *search) refineQueue() {
	from, t := s.best, s.best
	t.hangsOff = !t.hangsOff
	s.try(t)
	t = s.best
	for _, t.slots = range []int{0, from.slots - 1, from.slots, from.slots + 1} {
		for _, share := range []float64{0, -0.01, 0.01, -0.03, 0.03, -0.08, 0.08} {
			t.transit = max(from.transit+time.Duration(share*s.fastest), 0)
			s.try(t)
		}
	}
}
