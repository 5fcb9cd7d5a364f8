package fit

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/stats"
)

// fitFaults adds the faults in the order in which the mock applies them. Each
// acts on the attempts that those before it left, so its rate is among those.
func (f *fitter) fitFaults(t latencyFit) {
	f.fitRefusalTime(t.timing)
	var left []int
	for i := range f.attempts {
		if t.hung[i] || !f.undecided(&f.attempts[i]) {
			left = append(left, i)
		}
	}
	injected := len(f.profile.Faults)
	take := func(what string, is func(i int, a *attempt) bool, fault func(profile.Share) profile.Fault) {
		hits := make([]bool, len(left))
		for j, i := range left {
			hits[j] = is(i, &f.attempts[i])
		}
		n, of := countTrue(hits), len(left)
		left = slices.DeleteFunc(left, func(i int) bool { return is(i, &f.attempts[i]) })
		if n > 0 && fault != nil {
			f.inject(fault(shareOf(n, of)))
			f.describeFault(what, hits)
		}
	}
	type fault = profile.Fault
	type share = profile.Share
	refuse := func(status int, fault func(share) fault) {
		take("get a "+strconv.Itoa(status), func(_ int, a *attempt) bool { return refused(a) && a.status == status },
			fault)
	}

	for _, status := range f.statuses() {
		errors := func(rate share) fault {
			return fault{Errors: &profile.Errors{Status: profile.Status(status), Rate: rate}}
		}
		aboutKey := status >= http.StatusUnauthorized && status <= http.StatusForbidden
		if status < 400 || status > 599 || aboutKey {
			f.assume("Attempts that got a %d are left out, as a matter of the run's key or URL.", status)
			errors = nil
		} else if status == http.StatusTooManyRequests && f.fitLimit() {
			errors = nil
		}
		refuse(status, errors)
	}
	take("lose their connection", func(_ int, a *attempt) bool { return a.fault == gateway.Broken && a.status == 0 },
		func(rate share) fault { return fault{Reset: &profile.Reset{Rate: rate}} })
	take("are cut off in the body", func(_ int, a *attempt) bool { return a.fault == gateway.Broken },
		func(rate share) fault { return fault{CutOff: &profile.CutOff{Rate: rate}} })
	take("get a response that cannot be read", func(_ int, a *attempt) bool { return a.fault == gateway.BadResponse },
		func(rate share) fault { return fault{NotJSON: &profile.NotJSON{Rate: rate}} })
	take("hang", func(i int, _ *attempt) bool { return t.hung[i] },
		func(rate share) fault { return fault{Hang: &profile.Hang{Rate: rate, Time: f.hangTime(t)}} })
	take("", func(_ int, a *attempt) bool { return !answered(a) }, nil)
	take("have an answer out of range", func(_ int, a *attempt) bool { return a.outOfRange },
		func(rate share) fault { return fault{OutOfRange: &profile.OutOfRange{Rate: rate}} })
	take("lack a usable answer", func(_ int, a *attempt) bool { return a.invalid },
		func(rate share) fault { return fault{MissingAnswer: &profile.MissingAnswer{Rate: rate}} })

	f.describeUnseen(len(f.profile.Faults) > injected)
	if t.slots > 0 {
		f.inject(fault{Capacity: &profile.Capacity{Slots: t.slots, Queue: maxSample}})
	}
}

// undecided reports whether an attempt was given up while a refusal could still have come.
func (f *fitter) undecided(a *attempt) bool {
	refusal := time.Duration(f.profile.Latency.Error)
	return givenUp(a) && (refusal == 0 || a.end-a.arrival <= refusal)
}

// statuses lists those of refusals, with 429 last: a limit counts only what got past the other faults.
func (s *sample) statuses() []int {
	var statuses, limited []int
	for i := range s.attempts {
		a := &s.attempts[i]
		if refused(a) && a.status == http.StatusTooManyRequests {
			limited = []int{a.status}
		} else if refused(a) {
			statuses = append(statuses, a.status)
		}
	}
	return append(distinct(statuses), limited...)
}

func (f *fitter) describeFault(what string, hits []bool) {
	n := countTrue(hits)
	rate := stats.Proportion(float64(n), float64(len(hits)))
	f.found("%s of %s attempts %s: %s (%s to %s).",
		count(n), count(len(hits)), what, percent(rate.Value), percent(rate.Low), percent(rate.High))
	if bunched(hits, rate.Value) {
		f.assume("The attempts that %s came in bunches, as in an outage or under load. "+
			"The profile spreads them evenly, so retries will do better than they did.", what)
	}
}

// bunched is a chi-squared test of whether the rate differs between parts of the run.
func bunched(hits []bool, rate float64) bool {
	parts := min(20, int(float64(len(hits))*min(rate, 1-rate)/5))
	if parts < 2 {
		return false
	}
	var chi2 float64
	for i := range parts {
		part := hits[i*len(hits)/parts : (i+1)*len(hits)/parts]
		expected := rate * float64(len(part))
		chi2 += math.Pow(float64(countTrue(part))-expected, 2) / (expected * (1 - rate))
	}
	return distuv.ChiSquared{K: float64(parts - 1)}.Survival(chi2) < 0.001
}

// hangTime is the median hang, if most of them ended.
func (f *fitter) hangTime(t latencyFit) profile.Duration {
	var ended []float64
	var longest time.Duration
	for i := range f.attempts {
		a := &f.attempts[i]
		if t.hung[i] && answered(a) {
			ended = append(ended, t.points[i].time*(1-math.Exp(-t.excess(i))))
		} else if t.hung[i] {
			longest = max(longest, a.end-a.arrival)
		}
	}
	if 2*len(ended) > countTrue(t.hung) {
		return durationOf(quantile(ended, 0.5))
	}
	assumed := durationOf(float64(max(5*time.Minute, 2*longest)))
	f.assume("How long a hang lasts: the run gave them up by %s, and they are taken to last %s.",
		lasting(profile.Duration(longest)), lasting(assumed))
	return assumed
}

// fitRefusalTime gives refusals a time of their own, unless they take as long as answers.
func (f *fitter) fitRefusalTime(t *timing) {
	var times, excesses []float64
	for i := range f.attempts {
		a := &f.attempts[i]
		if refused(a) || a.fault == gateway.Broken && a.status == 0 {
			times, excesses = append(times, float64(max(a.end-a.arrival, 1))), append(excesses, t.excess(i))
		}
	}
	noise := 2 * f.profile.Latency.Sigma / math.Sqrt(float64(min(len(times), f.count(answered))))
	if len(times) > 0 && math.Abs(quantile(excesses, 0.5)) > 0.1+noise {
		f.profile.Latency.Error = durationOf(quantile(times, 0.5))
		f.found("A refusal takes %s.", lasting(f.profile.Latency.Error))
	}
}

func (f *fitter) describeUnseen(faults bool) {
	n, others := len(f.attempts), "Faults"
	if faults {
		others = "Other faults"
	}
	f.assume("%s: none came in %s attempts, which leaves room for a rate of up to %s.",
		others, count(n), percent(stats.Proportion(0, float64(n)).High))
	if !slices.Contains(f.statuses(), http.StatusTooManyRequests) {
		f.assume("Rate limits: the run met none, so the profile has none.")
	}
	if f.unsent > 0 {
		f.assume("%s attempts could not connect, which a profile has no way to say.", count(f.unsent))
	}
}
