// Package measured finds the range of load in a run, and tells where a simulation leaves a profile's range.
// Both go by one set of measures, so that a run lies inside its own range.
package measured

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
)

// An Attempt is one that reached the target.
type Attempt struct {
	Arrival, End      time.Duration
	Questions, Tokens int
	Refused           bool
}

// RangeOf is the range of some attempts, of which at least one was not refused. It sorts them.
func RangeOf(target string, attempts []Attempt) *profile.Range {
	sortByArrival(attempts)
	last := slices.MaxFunc(attempts, func(a, b Attempt) int { return cmp.Compare(a.End, b.End) })
	taken := admitted(attempts)
	r := &profile.Range{
		Target: target, Length: profile.Duration((last.End - attempts[0].Arrival).Round(time.Millisecond)),
		Attempts: len(attempts), InFlight: spanOf(inFlight(taken)),
		Questions: spanOf(slice.Map(taken, questions)), Tokens: spanOf(slice.Map(taken, tokens)),
	}
	for _, per := range []time.Duration{time.Second, 10 * time.Second, time.Minute} {
		r.Busiest = append(r.Busiest, PeakOf(attempts, per))
	}
	return r
}

// PeakOf takes attempts in the order of arrival, of which at least one was not refused.
func PeakOf(attempts []Attempt, per time.Duration) profile.Peak {
	return profile.Peak{
		Per: profile.Duration(per), Requests: slices.Max(requestsWithin(attempts, per)),
		Tokens: slices.Max(within(admitted(attempts), per, tokens)),
	}
}

// Sustained is the load that some attempts show a target to take for as long as one likes. A bucket that they
// never drained may have lent them a minute's allowance, so they count as spread over a minute more.
func Sustained(attempts []Attempt) profile.Peak {
	length := attempts[len(attempts)-1].Arrival - attempts[0].Arrival
	peak := profile.Peak{Per: profile.Duration(length.Truncate(time.Second) + time.Second + time.Minute)}
	for _, a := range admitted(attempts) {
		peak.Requests, peak.Tokens = peak.Requests+1, peak.Tokens+a.Tokens
	}
	return peak
}

// spanOf leaves out the two most extreme values at each end, since one attempt shows little.
func spanOf(values []int) profile.Span {
	slices.Sort(values)
	few := min(2, len(values)/10)
	return profile.Span{Least: values[few], Most: values[len(values)-1-few]}
}

func sortByArrival(attempts []Attempt) {
	slices.SortStableFunc(attempts, func(a, b Attempt) int { return cmp.Compare(a.Arrival, b.Arrival) })
}

func admitted(attempts []Attempt) []Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return a.Refused })
}

func questions(a Attempt) int { return a.Questions }
func tokens(a Attempt) int    { return a.Tokens }

// InFlight returns how many of some attempts, in the order of arrival, the target held at an instant.
func InFlight(attempts []Attempt) func(at time.Duration) int {
	arrivals := slice.Map(attempts, func(a Attempt) time.Duration { return a.Arrival })
	ends := slice.Map(attempts, func(a Attempt) time.Duration { return a.End })
	slices.Sort(ends)
	return func(at time.Duration) int {
		arrived, _ := slices.BinarySearch(arrivals, at+1)
		ended, _ := slices.BinarySearch(ends, at+1)
		return arrived - ended
	}
}

// inFlight counts halfway through each attempt, so that the first of a burst is not alone.
func inFlight(attempts []Attempt) []int {
	held := InFlight(attempts)
	return slice.Map(attempts, func(a Attempt) int { return max(held((a.Arrival+a.End)/2), 1) })
}

// requestsWithin counts refused attempts only by the second. A limit that was met is known to refuse
// more of the same, but how it takes a sharper burst is not known.
func requestsWithin(attempts []Attempt, per time.Duration) []int {
	if per > time.Second {
		attempts = admitted(attempts)
	}
	return within(attempts, per, func(Attempt) int { return 1 })
}

// within sums an amount over the stretch that ends with each attempt's arrival.
func within(attempts []Attempt, per time.Duration, amount func(Attempt) int) []int {
	from, sum := 0, 0
	return slice.Map(attempts, func(a Attempt) int {
		for sum += amount(a); a.Arrival-attempts[from].Arrival >= per; from++ {
			sum -= amount(attempts[from])
		}
		return sum
	})
}
