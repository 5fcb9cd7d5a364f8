package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
)

// A stall is a time in which the target holds up what it is sent, whatever its load. Taken for a long tail,
// it would promise that a hedge or a quick retry escapes it. It is the demands of one bunch of late attempts.
type stall []demand

// markStalls finds the bunches of late attempts whose beginnings no account of the other attempts explains.
// A queue makes such bunches too, but it grows by degrees, and so the other attempts show it.
func (f *fitter) markStalls(ctx context.Context, line *timeline) {
	const onset = 3 // attempts
	plain := line.newSearch(line.uncrowded())
	plain.trySizes()
	demands := line.lateness(&plain.best)
	usual := medianOf(plain.chosen, took)
	suspects := bunchesIn(demands, usual/1e9)
	if len(suspects) == 0 {
		return
	}
	mark := func(stalls []stall, stalled bool) {
		for _, d := range slices.Concat(stalls...) {
			d.stalled, d.hung, d.inStall = stalled && d.hit, stalled && d.hit, stalled
		}
	}
	mark(suspects, true)
	again := make([]demand, len(demands)) // as the other attempts explain them
	if len(line.telling()) > 0 {
		rest := line.bestTiming(ctx)
		again = line.lateness(&rest)
	}
	mark(suspects, false)
	stalls := where(suspects, func(s stall) bool {
		return len(s) >= onset && !slices.ContainsFunc(s[:onset], func(d demand) bool { return !again[d.place].hit })
	})
	// What only follows a rest is a cold start, and a rare stall decides no percentile.
	busy := func(s stall) bool {
		return s[0].place > 0 && s[0].at-demands[s[0].place-1].at <= longestGap(demands)
	}
	rare := len(stalls) < fewestBunches && 100*len(slices.Concat(stalls...)) < len(demands)
	if slices.ContainsFunc(stalls, busy) && !rare {
		mark(stalls, true)
		f.stalls = stalls
	}
}

// lateness gives every attempt as a demand that is hit if it took far longer than the timing expects.
func (l *timeline) lateness(t *timing) []demand {
	points := l.points(t, l.attempts)
	ended := where(points, func(p point) bool { return timed(p.attempt) })
	middle, spread := middleAndSpread(slice.Map(ended, t.excess))
	return slice.Map(points, func(p point) demand {
		late := !p.blurred && t.excess(p)-middle > max(math.Ln2, 2.5*spread)
		return demand{attempt: p.attempt, at: p.arrival.Seconds(), hit: late}
	})
}

// bunchesIn leaves out those that were sent all at once, which say nothing of time.
// An answer usually takes so many seconds.
func bunchesIn(demands []demand, usual float64) (bunches []stall) {
	inside := findBunches(demands)
	for i := 0; i < len(inside); i++ {
		from := i
		for i < len(inside) && inside[i] {
			i++
		}
		s := stall(demands[from:i])
		if s.cameAtOnce(demands) {
			continue
		}
		if s.isPause() { // those that came in its last moments were not late enough to be seen
			over := medianOf(s, func(d demand) float64 { return d.end.Seconds() }) - usual
			for ; i < len(demands) && demands[i].at < over; i++ {
				demands[i].hit = true
			}
		}
		bunches = append(bunches, demands[from:i])
	}
	return bunches
}

// cameAtOnce reports whether it is one burst among these demands, or several with rests between them.
func (s stall) cameAtOnce(all []demand) bool {
	var gaps []float64
	for i := 1; i < len(s); i++ {
		gaps = append(gaps, s[i].at-s[i-1].at)
	}
	meanGap := (all[len(all)-1].at - all[0].at) / float64(len(all))
	return gaps == nil || s[len(s)-1].at-s[0].at <= 0.1 || quantile(gaps, 0.75) < meanGap/20
}

// isPause reports whether its attempts ended together, and not each after a like wait.
func (s stall) isPause() bool {
	deviation := func(of func(d demand) float64) float64 { return stat.PopStdDev(slice.Map(where(s, hit), of), nil) }
	return deviation(func(d demand) float64 { return float64(d.end) }) <
		deviation(func(d demand) float64 { return took(d.attempt) })
}

func (f *fitter) addStalls() {
	if f.stalls == nil {
		return
	}
	demands := where(f.demands(0, nil), func(d demand) bool { return admitted(d.attempt) })
	b, n := f.bunchesOf(demands, slice.Map(demands, func(d demand) bool { return d.inStall }))
	stalled := where(f.attempts, func(a *attempt) bool { return a.stalled })
	hang := &profile.Hang{Rate: shareOf(len(stalled), len(slices.Concat(f.stalls...))), Bunches: b}
	hang.UntilEnd = 2*countOf(f.stalls, stall.isPause) > len(f.stalls)
	how := "until it ends"
	if !hang.UntilEnd {
		hang.Time = f.hangTime(stalled)
		how = "for " + lasting(hang.Time)
	}
	f.inject(profile.Fault{Hang: hang})
	f.found("The target stalled %s, lasting %s and %s apart on average. In one, %s of attempts are held %s.",
		present.Counted(n, "time"), lasting(b.Lasts), lasting(b.Apart), percent(float64(hang.Rate)), how)
	if n < fewestBunches {
		f.doubt("%s cannot show how often they come", present.Counted(n, "stall"))
	}
}
