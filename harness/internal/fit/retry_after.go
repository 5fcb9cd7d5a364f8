package fit

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/stats"
)

// usualRetryAfter is the median wait that the refusals asked for, if most asked for one.
func usualRetryAfter(demands []demand) profile.Duration {
	return durationOf(medianOf(where(demands, hit), func(d demand) float64 { return float64(d.retryAfter) }))
}

// fixedRetryAfter is the wait that the refusals asked for, if that was one time and not the time until there was room.
func (l limit) fixedRetryAfter(demands []demand) profile.Duration {
	asking := where(demands, func(d demand) bool { return hit(d) && d.retryAfter > 0 })
	if len(asking) == 0 {
		return 0
	}
	fixed := usualRetryAfter(asking)
	var fromRoom, fromFixed float64 // how far the waits were from each, in seconds
	for _, d := range demands {
		wait := l.take(d)
		if wait > 0 && hit(d) && d.retryAfter > 0 {
			fromRoom += math.Abs(d.retryAfter.Seconds() - math.Ceil(wait))
			fromFixed += (d.retryAfter - time.Duration(fixed)).Abs().Seconds()
		}
	}
	if fromRoom > 2*fromFixed+2 {
		return fixed
	}
	return 0
}

// withoutRetryAfter is the share of the refusals that named no time to wait. Older records do not hold
// that, so failing it goes by whether the client waited just its own back-off.
func (f *fitter) withoutRetryAfter(status int) profile.Share {
	refusals := where(f.attempts, func(a *attempt) bool { return refused(a) && a.status == status })
	silent := where(refusals, func(a *attempt) bool { return a.retryAfter == 0 })
	if len(silent) < len(refusals) {
		return shareOf(len(silent), len(refusals))
	}
	const slack = 50 * time.Millisecond
	second := map[int64]time.Duration{} // when each request's second attempt began
	for _, a := range where(f.attempts, func(a *attempt) bool { return a.number == 2 }) {
		second[a.id] = a.arrival - a.connect
	}
	c := f.run.Client
	shortest, longest := time.Duration(float64(c.Backoff)*(1-c.Jitter))-slack, c.Backoff+slack
	var own, known int
	for _, a := range refusals {
		// A request that was given up during its wait counts too, or long waits would go unseen.
		next, retried := second[a.id]
		if a.number == 1 && (retried || a.wantedUntil-a.end > longest) {
			known++
			own += int(stats.OneIf(retried && next-a.end >= shortest && next-a.end <= longest))
		}
	}
	if own == known {
		return 1
	}
	return shareOf(own, known)
}
