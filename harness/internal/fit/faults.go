package fit

import (
	"context"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// fitFaults adds the faults in the order in which the mock applies them. Each
// acts on the attempts that those before it left, so its rate is among those.
func (f *fitter) fitFaults(ctx context.Context) {
	f.fitRefusalTime()
	before := len(f.profile.Faults)
	room := f.fitRefusals(ctx)
	f.addPace()
	f.addStalls()
	room = f.addQueue(room)
	if !f.timing.hangsOff {
		f.profile.Faults = append(f.profile.Faults, room...)
	}

	left := where(f.attempts, func(a *attempt) bool { return a.hung || admitted(a) && !givenUp(a) })
	left = slices.DeleteFunc(left, func(a *attempt) bool { return a.stalled })
	take := func(what string, is func(*attempt) bool, fault func(profile.Share) profile.Fault) {
		if slices.ContainsFunc(left, is) {
			f.inject(fault(f.describeRate(what, countOf(left, is), len(left))))
		}
		left = slices.DeleteFunc(left, is)
	}
	type fault = profile.Fault
	type share = profile.Share
	take("lose their connection", func(a *attempt) bool { return a.fault == gateway.Broken && a.status == 0 },
		func(rate share) fault { return fault{Reset: &profile.Reset{Rate: rate}} })
	take("are cut off in the body", func(a *attempt) bool { return a.fault == gateway.Broken },
		func(rate share) fault { return fault{CutOff: &profile.CutOff{Rate: rate}} })
	take("get a response that cannot be read", func(a *attempt) bool { return a.fault == gateway.BadResponse },
		func(rate share) fault { return fault{NotJSON: &profile.NotJSON{Rate: rate}} })
	hang := func(what string, is func(*attempt) bool) {
		hung := where(left, is)
		take(what, is, func(rate share) fault { return fault{Hang: &profile.Hang{Rate: rate, Time: f.hangTime(hung)}} })
	}
	hang("hang", func(a *attempt) bool { return a.hung && !answered(a) })
	hang("hang, and are answered in the end", func(a *attempt) bool { return a.hung })
	take("have an answer out of range", func(a *attempt) bool { return a.outOfRange },
		func(rate share) fault { return fault{OutOfRange: &profile.OutOfRange{Rate: rate}} })
	take("lack a usable answer", func(a *attempt) bool { return a.invalid },
		func(rate share) fault { return fault{MissingAnswer: &profile.MissingAnswer{Rate: rate}} })

	if f.timing.hangsOff {
		f.profile.Faults = append(f.profile.Faults, room...)
	}
	f.addColdStart()
	limited := slices.ContainsFunc(f.profile.Faults, func(f profile.Fault) bool { return f.RateLimit != nil })
	if !limited && len(room) == 0 {
		f.boundSustained()
	}
	f.describeUnseen(len(f.profile.Faults) > before, limited)
}

// addPace adds a paced limit that never refuses, unless one was seen to.
func (f *fitter) addPace() {
	pace := f.timing.pace
	if pace == 0 {
		return
	}
	f.found("A rate limit makes requests wait their turn, at %.4g a second.", pace)
	paced := func(f profile.Fault) bool { return f.RateLimit != nil && f.RateLimit.Kind == profile.Paced }
	if !slices.ContainsFunc(f.profile.Faults, paced) {
		f.inject(profile.Fault{RateLimit: &profile.RateLimit{
			Kind: profile.Paced, Requests: math.Ceil(3600 * pace), Per: profile.Duration(time.Hour),
		}})
	}
}

// addQueue joins the slots of the timing to the limit on attempts in flight, if there is one.
func (f *fitter) addQueue(room []profile.Fault) []profile.Fault {
	slots := f.timing.slots
	if slots == 0 {
		return room
	}
	f.found("The target works on %s at a time, and queues the rest.", count(slots))
	f.assume("It is taken to finish an attempt that was given up, as most servers do.")
	if len(room) == 0 || room[0].Capacity.CountsAfter > 0 {
		f.assume("The queue is taken to hold any number.")
		return append(room, profile.Fault{Capacity: &profile.Capacity{Slots: slots, Queue: MaxAttempts, WorksOn: true}})
	}
	c := room[0].Capacity
	c.Slots, c.Queue, c.WorksOn = min(slots, c.Slots), max(c.Slots-slots, 0), true
	return room
}

func (f *fitter) addColdStart() {
	cold := f.timing.cold
	if cold.Time == 0 {
		first, rest := took(f.attempts[0]), quantile(slice.Map(f.attempts, took), 0.95)
		if first > 2*rest+float64(200*time.Millisecond) {
			f.assume("The first attempt took %s, which may be a cold start. The profile has none.",
				lasting(durationOf(first)))
		}
		return
	}
	f.inject(profile.Fault{ColdStart: &cold})
	f.found("A cold start of the %s takes %s.", cold.Of, lasting(cold.Time))
	f.assume("It is taken to go cold after %s with nothing to do; the run shows that only roughly.", lasting(cold.Idle))
}

func (f *fitter) describeRate(what string, hits, n int) profile.Share {
	rate := stats.Proportion(float64(hits), float64(n))
	f.found("%s of %s attempts %s: %s (%s to %s).",
		count(hits), count(n), what, percent(rate.Value), percent(rate.Low), percent(rate.High))
	return shareOf(hits, n)
}

// hangTime is the median hang, if most of them ended.
func (f *fitter) hangTime(hung []*attempt) profile.Duration {
	if 2*countOf(hung, answered) > len(hung) {
		return durationOf(medianOf(where(hung, answered), took) - float64(f.profile.Latency.Median))
	}
	longest := slices.Max(slice.Map(hung, took))
	assumed := durationOf(max(float64(5*time.Minute), 2*longest))
	f.assume("How long a hang lasts: the run gave them up by %s, and they are taken to last %s.",
		lasting(durationOf(longest)), lasting(assumed))
	return assumed
}

// fitRefusalTime gives refusals a time of their own, unless they take as long as answers.
func (f *fitter) fitRefusalTime() {
	failed := where(f.attempts, func(a *attempt) bool {
		return refused(a) || a.fault == gateway.Broken && a.status == 0
	})
	if len(failed) == 0 {
		return
	}
	refusal, answer := medianOf(failed, took), medianOf(where(f.attempts, answered), took)
	noise := 2 * f.profile.Latency.Sigma / math.Sqrt(float64(len(failed)))
	if math.Abs(math.Log(refusal/answer)) > 0.1+noise {
		f.profile.Latency.Error = durationOf(refusal)
		f.found("A refusal takes %s.", lasting(f.profile.Latency.Error))
	}
}

func (f *fitter) describeUnseen(faults, limited bool) {
	n, others := len(f.attempts), "Faults"
	if faults {
		others = "Other faults"
	}
	f.assume("%s: none came in %s attempts, which leaves room for a rate of up to %s.",
		others, count(n), percent(stats.Proportion(0, float64(n)).High))
	tooMany := func(a *attempt) bool { return a.status == http.StatusTooManyRequests }
	if !limited && !slices.ContainsFunc(f.attempts, tooMany) {
		f.assume("Rate limits: the run met none, so the profile has none.")
	}
}
