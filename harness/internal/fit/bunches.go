package fit

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// fewestBunches is how many it takes to say how often they come.
const fewestBunches = 6

// fitBunches adds the refusals that came in bunches, if any did, and returns the demands outside those.
func (f *fitter) fitBunches(demands []demand, status int) []demand {
	inside := findBunches(demands)
	if inside == nil {
		return demands
	}
	in, out := split(demands, inside)
	b, n := f.bunchesOf(demands, inside)
	rate := shareOf(countOf(in, hit), len(in))
	f.inject(profile.Fault{Errors: &profile.Errors{
		Status: profile.Status(status), Rate: rate, Bunches: b, RetryAfter: usualRetryAfter(in),
	}})
	bunches := count(n) + " bunches"
	if n == 1 {
		bunches = "1 bunch"
	}
	f.found("The %ds came in %s, lasting %s and %s apart on average. In one, %s of attempts are refused.",
		status, bunches, lasting(b.Lasts), lasting(b.Apart), percent(float64(rate)))
	if status == http.StatusTooManyRequests {
		f.doubt("the 429s fit no rate limit that a profile can describe")
	} else if n < fewestBunches {
		f.doubt("%s of %ds cannot show how often they come", bunches, status)
	}
	return out
}

// bunchesOf measures the bunches, and counts them. Some demands must lie inside, and some outside.
// It lowers what the attempts are worth, to as many as would show the share of time in bunches no better.
func (f *fitter) bunchesOf(demands []demand, inside []bool) (b *profile.Bunches, n int) {
	all := stretches(demands, inside)
	lasts := where(all, func(s stretch) bool { return s.inside })
	apart := where(all, func(s stretch) bool { return !s.inside })
	b = &profile.Bunches{}
	b.Lasts, b.LastsSigma = logNormalOf(lasts)
	b.Apart, b.ApartSigma = logNormalOf(apart)
	share := float64(b.Lasts) / float64(b.Lasts+b.Apart)
	variance := math.Expm1(b.LastsSigma*b.LastsSigma) + math.Expm1(b.ApartSigma*b.ApartSigma)
	worth, r := float64(len(lasts))/(share*(1-share)*variance), f.profile.Range
	if worth < float64(cmp.Or(r.Worth, r.Attempts)) {
		r.Worth = int(math.Ceil(worth))
	}
	return b, len(lasts)
}

func split(demands []demand, inside []bool) (in, out []demand) {
	for i, d := range demands {
		if inside[i] {
			in = append(in, d)
		} else {
			out = append(out, d)
		}
	}
	return in, out
}

// findBunches marks the demands that lie in a bunch. It is nil if chance explains the refusals as well.
// It takes the likeliest path through two states, each with its own rate, and refits those to the path.
func findBunches(demands []demand) (inside []bool) {
	n, hits := len(demands), countOf(demands, hit)
	if hits < 5 || hits == n {
		return nil
	}
	steps := slice.Map(demands, func(d demand) stats.Count { return stats.Count{Hits: stats.OneIf(d.hit), Trials: 1} })
	rateOf := func(some []demand) float64 { return (float64(countOf(some, hit)) + 0.5) / float64(len(some)+1) }
	// surprise is the negative log-likelihood of so many hits.
	surprise := func(hits, n int) float64 {
		rate := float64(hits) / float64(max(n, 1))
		return float64(n) * stat.Entropy([]float64{rate, 1 - rate})
	}
	usual, raised, change, gain := rateOf(demands)/4, (1+rateOf(demands))/2, 0.02, 0.0
	for range 5 {
		// A bunch pays for two changes. One at an end of the run has only one, so a step there gives the other back.
		cost := math.Log(1/change - 1)
		refund := []stats.Count{{Hits: cost / math.Log(raised/usual), Trials: cost / math.Log(raised/usual)}}
		inside = stats.LikeliestRaised(slices.Concat(refund, steps, refund), usual, 2*cost, (raised-usual)/(1-usual))
		inside = inside[1 : n+1]
		in, out := split(demands, inside)
		changes := len(slices.Compact(slices.Clone(inside))) - 1
		if changes == 0 {
			return nil
		}
		usual, raised, change = rateOf(out), rateOf(in), float64(changes)/float64(n)
		gain = surprise(hits, n) - surprise(changes, n) -
			surprise(countOf(in, hit), len(in)) - surprise(countOf(out, hit), len(out))
	}
	// Rates that differ less than this are those of a heavier and a lighter load.
	if gain < 2*price(n) || raised < 0.5 || raised < 3*usual {
		return nil
	}
	return inside
}

// A stretch is a bunch, or the time between two.
type stretch struct {
	inside  bool
	seconds float64
	whole   bool // it had no time in which nothing was sent, which could hide a change
}

// longestGap is the most seconds between two demands that is no rest.
func longestGap(demands []demand) float64 {
	return max(1, 5*(demands[len(demands)-1].at-demands[0].at)/float64(len(demands)))
}

func stretches(demands []demand, inside []bool) []stretch {
	longest := longestGap(demands)
	all := []stretch{{inside: inside[0]}}
	for i := 1; i < len(demands); i++ {
		gap := demands[i].at - demands[i-1].at
		for half := range 2 {
			if half == 1 && inside[i] != inside[i-1] {
				all = append(all, stretch{inside: inside[i], whole: true})
			}
			last := &all[len(all)-1]
			last.seconds, last.whole = last.seconds+min(gap, longest)/2, last.whole && gap <= longest
		}
	}
	all[len(all)-1].whole = false
	return all
}

// logNormalOf keeps the mean, which decides the share of time, and takes sigma from the middle half.
// It goes by the whole stretches, if most are.
func logNormalOf(all []stretch) (mean profile.Duration, sigma float64) {
	const middleHalf = 1.349 // standard deviations
	whole := where(all, func(s stretch) bool { return s.whole })
	if 2*len(whole) > len(all) {
		all = whole
	}
	seconds := slice.Map(all, func(s stretch) float64 { return max(s.seconds, 1e-3) })
	sigma = math.Log(quantile(seconds, 0.75)/quantile(seconds, 0.25)) / middleHalf
	return durationOf(1e9 * stat.Mean(seconds, nil)), stats.Significant(min(sigma, 2), 2)
}
