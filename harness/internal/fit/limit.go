package fit

import (
	"math"
	"net/http"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/stats"
)

// A demand is an attempt as a rate limit sees it.
type demand struct {
	at        float64 // in seconds
	tokens    float64
	admitted  bool
	undecided bool // whether it was admitted is not known
}

// A limit is a leaky bucket, as in the mock.
type limit struct {
	size   float64
	per    time.Duration
	tokens bool // it counts tokens, not requests
}

// try puts the demands to the limit. It returns how many more it admits than
// the target did, and the most by which the two counts ever differ.
func (l limit) try(demands []demand) (surplus, gap float64) {
	var spent, at float64
	for _, d := range demands {
		spent, at = max(0, spent-(d.at-at)*l.size/l.per.Seconds()), d.at
		amount := 1.0
		if l.tokens {
			amount = d.tokens
		}
		fits := spent+min(amount, l.size) <= l.size*(1+1e-9)
		if fits {
			spent += amount
		}
		switch {
		case d.undecided, fits == d.admitted:
		case fits:
			surplus++
		default:
			surplus--
		}
		gap = max(gap, math.Abs(surplus))
	}
	return surplus, gap
}

// least is the smallest size at which the limit admits so many more than the target did.
func (l limit) least(demands []demand, surplus float64) float64 {
	low, high := 1e-3, 1e12
	for range 24 {
		l.size = math.Sqrt(low * high)
		got, _ := l.try(demands)
		if got >= surplus {
			high = l.size
		} else {
			low = l.size
		}
	}
	return high
}

// sized returns the limit of the roundest size that admits as many as the target did.
func (l limit) sized(demands []demand) limit {
	low, high := l.least(demands, 0), l.least(demands, 1)
	for digits := 1; digits <= 5; digits++ {
		l.size = stats.Significant((low+high)/2, digits)
		if l.size >= low*(1-1e-3) && l.size <= high*(1+1e-3) {
			break
		}
	}
	return l
}

// chanceGap is the gap that is left if each attempt was refused by chance alone.
func chanceGap(demands []demand) (gap float64) {
	demands = slices.DeleteFunc(slices.Clone(demands), func(d demand) bool { return d.undecided })
	var admitted, surplus float64
	for _, d := range demands {
		if d.admitted {
			admitted++
		}
	}
	for _, d := range demands {
		surplus += admitted / float64(len(demands))
		if d.admitted {
			surplus--
		}
		gap = max(gap, math.Abs(surplus))
	}
	return gap
}

// fitLimit explains the 429s by a rate limit, if that does better than chance.
func (f *fitter) fitLimit() bool {
	var demands []demand
	for i := range f.attempts {
		a := &f.attempts[i]
		limited := a.status == http.StatusTooManyRequests
		if limited || !refused(a) {
			demands = append(demands, demand{a.arrival.Seconds(), float64(a.tokens), !limited, f.undecided(a)})
		}
	}
	var best limit
	bestGap := chanceGap(demands)
	units := []bool{false, true}
	if f.refusesLargeRequests() {
		units = units[1:]
	}
	for _, tokens := range units {
		for _, per := range []time.Duration{time.Second, time.Minute, time.Hour} {
			l := limit{per: per, tokens: tokens}.sized(demands)
			_, gap := l.try(demands)
			if gap < 0.6*bestGap {
				best, bestGap = l, gap
			}
		}
	}
	if best.size == 0 {
		return false
	}
	fault := &profile.RateLimit{Requests: best.size, Per: profile.Duration(best.per),
		NoRetryAfter: f.withoutRetryAfter()}
	unit := "requests"
	if best.tokens {
		// The size of a request that was never answered is a guess, but the limit had room for all that were.
		admitted := slices.DeleteFunc(demands, func(d demand) bool { return !d.admitted || d.undecided })
		best.size = max(best.size, stats.Significant(best.least(admitted, 0), 3))
		fault.Requests, fault.Tokens, unit = 0, best.size, "tokens"
	} else {
		f.assume("The limit is taken to count requests. Only requests that differ in size can show one on tokens.")
	}
	f.inject(profile.Fault{RateLimit: fault})
	f.found("The 429s fit a limit of %g %s in %s.", best.size, unit, lasting(fault.Per))
	return true
}

// refusesLargeRequests reports whether 429s go with size, well beyond chance.
func (s *sample) refusesLargeRequests() bool {
	var sizes, limited []float64
	for _, a := range s.attempts {
		if a.number == 1 && a.billed {
			sizes, limited = append(sizes, float64(a.tokens)), append(limited, 0)
			if a.status == http.StatusTooManyRequests {
				limited[len(limited)-1] = 1
			}
		}
	}
	// Sizes that barely differ may drift with time, as 429s do.
	mean, deviation := stat.MeanStdDev(sizes, nil)
	return deviation > 0.1*mean && stat.Correlation(sizes, limited, nil)*math.Sqrt(float64(len(sizes))) > 4
}

// withoutRetryAfter is the share of 429s after which the client waited just its own back-off. A record
// holds no headers.
func (f *fitter) withoutRetryAfter() profile.Share {
	const slack = 50 * time.Millisecond
	second := map[int64]time.Duration{} // when each request's second attempt began
	for _, a := range f.attempts {
		if a.number == 2 {
			second[a.id] = a.arrival - a.connect
		}
	}
	c := f.run.Client
	shortest, longest := time.Duration(float64(c.Backoff)*(1-c.Jitter))-slack, c.Backoff+slack
	var own, known int
	for _, a := range f.attempts {
		// A request that was given up during its wait counts too, or long waits would go unseen.
		next, retried := second[a.id]
		telling := retried || a.wantedUntil-a.end > longest
		if a.number != 1 || a.status != http.StatusTooManyRequests || !telling {
			continue
		}
		known++
		if retried && next-a.end >= shortest && next-a.end <= longest {
			own++
		}
	}
	if own == known {
		f.assume("No 429 is taken to carry Retry-After: the client never waited for one.")
		return 1
	}
	return shareOf(own, known)
}
