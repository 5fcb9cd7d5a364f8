package fit

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/profile"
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
	var in, out []demand
	for i, d := range demands {
		if inside[i] {
			in = append(in, d)
		} else {
			out = append(out, d)
		}
	}
	b, n := f.bunchesOf(demands, inside)
	rate := shareOf(len(where(in, hit)), len(in))
	f.inject(profile.Fault{Errors: &profile.Errors{
		Status: profile.Status(status), Rate: rate, Bunches: b, RetryAfter: usualRetryAfter(in),
	}})
	f.found("The %ds came in %s, lasting %s and %s apart on average. In one, %s of attempts are refused.",
		status, counted(n, "bunch", "bunches"), lasting(b.Lasts), lasting(b.Apart), percent(float64(rate)))
	if status == http.StatusTooManyRequests {
		f.doubt("the 429s fit no rate limit that a profile can describe")
	} else if n < fewestBunches {
		f.doubt("%s of %ds cannot show how often they come", counted(n, "bunch", "bunches"), status)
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

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return count(n) + " " + many
}

// findBunches marks the demands that lie in a bunch. It is nil if chance explains the refusals as well.
// It takes the likeliest path through two states, each with its own rate, and refits those to the path.
func findBunches(demands []demand) []bool {
	n, hits := float64(len(demands)), float64(len(where(demands, hit)))
	if hits < 5 || hits == n {
		return nil
	}
	rates, change := [2]float64{hits / n / 4, (1 + hits/n) / 2}, 0.02
	var inside []bool
	var cost float64
	for range 5 {
		inside, cost = likeliestPath(demands, rates, change)
		var seen, refused [2]float64
		changes := 0.0
		for i, d := range demands {
			state := int(oneIf(inside[i]))
			seen[state]++
			refused[state] += oneIf(d.hit)
			changes += oneIf(i > 0 && inside[i] != inside[i-1])
		}
		if changes == 0 {
			return nil
		}
		rates, change = [2]float64{(refused[0] + 0.5) / (seen[0] + 1), (refused[1] + 0.5) / (seen[1] + 1)}, changes/n
	}
	chance := -hits*math.Log(hits/n) - (n-hits)*math.Log(1-hits/n)
	// Rates that differ less than this are those of a heavier and a lighter load.
	if cost > chance-2*price(len(demands)) || rates[1] < 0.5 || rates[1] < 3*rates[0] {
		return nil
	}
	return inside
}

// likeliestPath is Viterbi's, with its negative log-likelihood.
func likeliestPath(demands []demand, rates [2]float64, change float64) (inside []bool, cost float64) {
	var costs [2]float64
	stay, move := -math.Log(1-change), -math.Log(change)
	moved := make([][2]bool, len(demands))
	for i, d := range demands {
		before := costs
		for state, rate := range rates {
			moved[i][state] = before[1-state]+move < before[state]+stay
			costs[state] = min(before[1-state]+move, before[state]+stay) - math.Log(math.Abs(oneIf(!d.hit)-rate))
		}
	}
	inside = make([]bool, len(demands))
	state := int(oneIf(costs[1] < costs[0]))
	for i := range slices.Backward(demands) {
		inside[i] = state == 1
		if moved[i][state] {
			state = 1 - state
		}
	}
	return inside, min(costs[0], costs[1])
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
	if whole := where(all, func(s stretch) bool { return s.whole }); 2*len(whole) > len(all) {
		all = whole
	}
	seconds := each(all, func(s stretch) float64 { return max(s.seconds, 1e-3) })
	sigma = math.Log(quantile(seconds, 0.75)/quantile(seconds, 0.25)) / middleHalf
	return durationOf(1e9 * stat.Mean(seconds, nil)), stats.Significant(min(sigma, 2), 2)
}
