package fit

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// A demand is an attempt as the cause of one status sees it.
type demand struct {
	*attempt
	at        float64 // in seconds
	hit       bool    // it got that status
	undecided bool    // whether this cause would have refused it is not known
}

func hit(d demand) bool     { return d.hit && !d.undecided }
func decided(d demand) bool { return !d.undecided }

// fitRefusals explains each status by the first of these that does: a rate limit or a limit on attempts in flight,
// bunches, or chance. It adds all but the limits in flight, which it returns to be joined with the slots.
func (f *fitter) fitRefusals(ctx context.Context) (room []profile.Fault) {
	statuses := f.statuses(ctx)
	for i, status := range statuses {
		if status <= http.StatusNotFound || status == 413 || status == 422 || status > 599 {
			f.assume("Attempts that got a %d are left out, as a matter of the run's key, URL or requests.", status)
			continue
		}
		demands := f.demands(status, statuses[:i])
		limit, most := f.fitLimits(ctx, demands, status)
		if most != nil {
			most.Status = profile.Status(status)
			room = append(room, profile.Fault{Capacity: most})
			f.found("With %s in flight, the next gets a %d.", count(most.Slots), status)
			if most.CountsAfter > 0 {
				f.found("Attempts that come together get past that.")
			}
		}
		if limit != nil {
			f.inject(profile.Fault{RateLimit: limit})
			continue
		}
		rest := f.fitBunches(where(demands, decided), status)
		if slices.ContainsFunc(rest, hit) {
			f.fitChance(rest, status)
		}
	}
	return room
}

// statuses lists those of refusals in the order in which their causes act. A 429's comes last, unless
// its limit is better explained by counting the attempts that got another status too.
func (f *fitter) statuses(ctx context.Context) []int {
	const limited = http.StatusTooManyRequests
	all := slice.Map(where(f.attempts, refused), func(a *attempt) int { return a.status })
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	before, after := where(all, func(status int) bool { return status != limited }), []int{limited}
	if len(before) == len(all) || len(before) == 0 {
		return all
	}
	best := bestLimit(ctx, f.demands(limited, before), true).misfit
	for _, status := range before {
		rest := where(before, func(other int) bool { return other != status })
		misfit := bestLimit(ctx, f.demands(limited, rest), true).misfit
		if misfit < 0.6*best {
			best, before, after = misfit, rest, append(after, status)
		}
	}
	return append(before, after...)
}

// demands leaves out the attempts that got an earlier status.
func (f *fitter) demands(status int, earlier []int) (demands []demand) {
	refusal := time.Duration(f.profile.Latency.Error)
	for _, a := range f.attempts {
		if admitted(a) || !slices.Contains(earlier, a.status) {
			tooSoon := givenUp(a) && !a.hung && (refusal == 0 || a.end-a.arrival <= refusal)
			demands = append(demands, demand{a, a.arrival.Seconds(), refused(a) && a.status == status, tooSoon})
		}
	}
	return demands
}

// fitRoom finds the number in flight at which the next is refused, and marks those demands undecided.
// It is nil if there is none. A target may take a moment to count an attempt, which lets a burst through.
func (f *fitter) fitRoom(demands []demand) (room *profile.Capacity) {
	// A refusal takes about the round trip, for which the target does not hold an attempt.
	held := measured.InFlight(slice.Map(where(f.attempts, admitted), func(a *attempt) measured.Attempt {
		trip := min(time.Duration(f.profile.Latency.Error), (a.end-a.arrival)/2)
		return measured.Attempt{Arrival: a.arrival, End: a.end - trip}
	}))
	var others []int
	needed := 4
	for _, lag := range []time.Duration{0, 2 * time.Millisecond, 20 * time.Millisecond} {
		counts := slice.Map(demands, func(d demand) int {
			if admitted(d.attempt) {
				return max(min(held(d.arrival)-1, held(d.arrival-lag)), 0)
			}
			// Those that came together may have reached the target in another order.
			return max(held(d.arrival), held(min(d.end, d.arrival+20*time.Millisecond)))
		})
		most, gain := likeliestRoom(demands, counts)
		if gain > needed {
			room = &profile.Capacity{Slots: most, CountsAfter: profile.Duration(lag)}
			others, needed = counts, gain+max(gain/4, 20)
		}
	}
	for i, n := range others {
		// The client's count is not quite the target's, which sees each attempt a little later.
		most := room.Slots
		near := n >= most || demands[i].hit && n >= most-max(most/8, min(most/4, 1))
		demands[i].undecided = demands[i].undecided || near
	}
	return room
}

// likeliestRoom gains one for each refusal that it explains, and loses three for each admission that it denies.
func likeliestRoom(demands []demand, others []int) (most, gain int) {
	gains := make([]int, slices.Max(others)+2) // of taking all with so many others, or more, to be refused
	for i, d := range demands {
		if hit(d) {
			gains[others[i]]++
		} else if admitted(d.attempt) {
			gains[others[i]] -= 3
		}
	}
	for n := len(gains) - 2; n > 0; n-- {
		gains[n] += gains[n+1]
		if gains[n] > gain {
			most, gain = n, gains[n]
		}
	}
	return most, gain
}

// fitChance gives the refusals a rate, which rises with the attempts in flight if that is beyond chance.
func (f *fitter) fitChance(demands []demand, status int) {
	hits := countOf(demands, hit)
	errors := &profile.Errors{Status: profile.Status(status), RetryAfter: usualRetryAfter(demands)}
	errors.Rate = f.describeRate(fmt.Sprint("get a ", status), hits, len(demands))
	f.inject(profile.Fault{Errors: errors})

	held := inFlight(f.attempts)
	others := slice.Map(demands, func(d demand) float64 { return float64(max(held(d.arrival)-1, 0)) })
	outcomes := slice.Map(demands, func(d demand) float64 { return stats.OneIf(d.hit) })
	best := 3 * price(len(demands)) / float64(len(demands))
	for knee := slices.Max(others); knee >= 2; knee /= 1.3 {
		capped := slice.Map(others, func(x float64) float64 { return min(x, knee) })
		rate, slope := stat.LinearRegression(capped, outcomes, nil, false)
		explained := stat.RSquared(capped, outcomes, nil, rate, slope)
		if slope > 0 && explained > best {
			round := func(x float64) profile.Share { return profile.Share(stats.Significant(min(max(x, 0), 1), 3)) }
			best = explained
			errors.Rate, errors.PerInFlight, errors.Max = round(rate), round(slope), round(rate+slope*knee)
		}
	}
	if errors.PerInFlight > 0 {
		f.found("That share rises with the attempts in flight, from %s to %s.",
			percent(float64(errors.Rate)), percent(float64(errors.Max)))
	}
}

// misfit is how far an account of the refusals is from them. It squares their difference over about the last
// second, so it does not matter which of several neighbours was refused.
type misfit struct {
	recent, at float64
	squares    float64
	surplus    float64 // of refusals that the account gives
}

func (m *misfit) add(d demand, refusal float64) {
	if d.undecided {
		return
	}
	kept := 1 / (1 + d.at - m.at)
	m.squares += m.recent * m.recent * (1 - kept)
	miss := refusal - stats.OneIf(d.hit)
	m.recent, m.at, m.surplus = m.recent*kept+miss, d.at, m.surplus+miss
}

func (m *misfit) total() float64 { return m.squares + m.recent*m.recent/2 }

// chanceMisfit is what is left if each attempt was refused by chance alone.
func chanceMisfit(demands []demand) float64 {
	rate := float64(countOf(demands, hit)) / math.Max(float64(countOf(demands, decided)), 1)
	var m misfit
	for _, d := range demands {
		m.add(d, rate)
	}
	return m.total()
}
