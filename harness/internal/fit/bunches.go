package fit

import (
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
	lasts, apart := stretches(demands, inside)
	b := &profile.Bunches{}
	b.Lasts, b.LastsSigma = logNormalOf(lasts)
	b.Apart, b.ApartSigma = logNormalOf(apart)
	rate := shareOf(len(where(in, hit)), len(in))
	f.inject(profile.Fault{Errors: &profile.Errors{Status: profile.Status(status), Rate: rate, Bunches: b}})
	f.found("The %ds came in %s, lasting %s and %s apart on average. In one, %s of attempts are refused.",
		status, counted(len(lasts), "bunch", "bunches"), lasting(b.Lasts), lasting(b.Apart), percent(float64(rate)))
	if status == http.StatusTooManyRequests {
		f.doubt("the 429s fit no rate limit that a profile can describe")
	} else if len(lasts) < fewestBunches {
		f.doubt("%s of %ds cannot show how often they come", counted(len(lasts), "bunch", "bunches"), status)
	}
	return out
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

// stretches gives the seconds that each bunch lasted, and those between them. Time in which nothing was sent
// is left out, since it could hide either.
func stretches(demands []demand, inside []bool) (lasts, apart []float64) {
	gaps := make([]float64, len(demands))
	for i := 1; i < len(demands); i++ {
		gaps[i] = demands[i].at - demands[i-1].at
	}
	longest, length := max(1, 5*stat.Mean(gaps, nil)), 0.0
	for i := range demands {
		var half float64
		if i+1 < len(demands) {
			half = min(gaps[i+1], longest) / 2
		}
		length += half
		if i+1 == len(demands) || inside[i+1] != inside[i] {
			if inside[i] {
				lasts = append(lasts, length)
			} else {
				apart = append(apart, length)
			}
			length = 0
		}
		length += half
	}
	return lasts, apart
}

// logNormalOf keeps the mean, which decides the share of time, and takes sigma from the middle half.
func logNormalOf(seconds []float64) (mean profile.Duration, sigma float64) {
	const middleHalf = 1.349 // standard deviations
	logs := each(seconds, func(x float64) float64 { return math.Log(max(x, 1e-3)) })
	sigma = (quantile(logs, 0.75) - quantile(logs, 0.25)) / middleHalf
	return durationOf(1e9 * max(stat.Mean(seconds, nil), 1e-3)), stats.Significant(min(sigma, 2), 2)
}
