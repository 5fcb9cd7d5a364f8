package fit

import (
	"math"
	"slices"
	"time"
)

// A timing is one account of where attempts' time went: the target slows with
// its load, or it works on so many slots and queues the rest.
type timing struct {
	settle time.Duration
	slots  int     // 0 for no queue
	points []point // one for each attempt; its time is 0 if no work on it began
	curve  *curve
}

// excess is the logarithm of attempt i's time over the median for its load and questions.
func (t *timing) excess(i int) float64 {
	p := t.points[i]
	return math.Log(max(p.time, 1) / t.curve.median(float64(p.load), float64(p.questions)))
}

// excesses lists the excess of the attempts that are chosen and were worked on.
func (t *timing) excesses(chosen func(i int) bool) (list []float64) {
	for i, p := range t.points {
		if p.time > 0 && chosen(i) {
			list = append(list, t.excess(i))
		}
	}
	return list
}

// fit fits the curve to the chosen attempts. It reports false if the timing is
// impossible, in that many of them ended before their work could begin.
func (t *timing) fit(chosen []bool) bool {
	var points []point
	early := 0
	for i, p := range t.points {
		if chosen[i] && p.time > 0 {
			points = append(points, p)
		} else if chosen[i] {
			early++
		}
	}
	if early*50 > len(points) {
		return false
	}
	t.curve = fitCurve(points)
	t.curve.score *= float64(len(points)+early) / float64(len(points))
	return true
}

// bestTiming explains the times of the chosen attempts, of which there is at least one.
func (s *sample) bestTiming(chosen []bool) *timing {
	var times []float64
	for i, a := range s.attempts {
		if chosen[i] {
			times = append(times, float64(a.end-a.arrival))
		}
	}
	var best *timing
	try := func(t *timing, margin float64) {
		if t.fit(chosen) && (best == nil || t.curve.score < best.curve.score-margin) {
			best = t
		}
	}
	// Load is read a little after arrival unless the run shows otherwise: the first of a burst is not alone.
	inFlight, n := s.inFlight(), float64(len(times))
	for _, share := range []float64{0.1, 0, 0.3, 0.6, 0.9} {
		try(s.slowing(time.Duration(share*quantile(times, 0.001)), inFlight), price(n))
	}
	peak := slices.MaxFunc(best.points, func(a, b point) int { return a.load - b.load }).load
	for slots := 1; slots < min(peak, maxSlots+1); slots++ {
		try(s.queueing(slots), price(n)+0.2*n)
	}
	return best
}

const maxSlots = 128

func (s *sample) slowing(settle time.Duration, inFlight func(time.Duration) int) *timing {
	t := &timing{settle: settle, points: make([]point, len(s.attempts))}
	for i, a := range s.attempts {
		t.points[i] = point{inFlight(a.arrival + settle), a.questions, float64(max(a.end-a.arrival, time.Microsecond))}
	}
	return t
}

// queueing takes the attempts to be served in order of arrival, each from when a slot came free.
func (s *sample) queueing(slots int) *timing {
	t := &timing{slots: slots, points: make([]point, len(s.attempts))}
	free := make([]time.Duration, slots) // soonest first
	for i := range s.attempts {
		a := &s.attempts[i]
		t.points[i] = point{1, a.questions, float64(a.end - a.arrival)}
		if refused(a) {
			continue
		}
		work := max(a.end-max(a.arrival, free[0]), 0)
		t.points[i].time = float64(work)
		if work > 0 {
			at, _ := slices.BinarySearch(free, a.end)
			copy(free, free[1:at])
			free[at-1] = a.end
		}
	}
	return t
}
