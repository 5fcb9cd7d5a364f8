package fit

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// A limit is a rate limit, and how well it explains some demands.
type limit struct {
	profile.Allowance
	ofTokens bool
	pace     float64 // if set, the period follows from the size, at so many a second
	misfit   float64
	slowest  float64 // the least that any limit allows in a second, of those that explain as much
}

// fitLimits explains a status by a rate limit, by a limit on attempts in flight, by both or by neither.
// It marks the demands that the second explains undecided.
func (f *fitter) fitLimits(ctx context.Context, demands []demand, status int) (*profile.RateLimit, *profile.Capacity) {
	// Under an even load, a window that fills looks just like an outage that comes back. Only a 429 tells.
	// And some limit can be made to fit a few refusals that came by chance.
	windows, enough, fewest := true, 0.6, 3
	if status != http.StatusTooManyRequests {
		windows, enough, fewest = !f.run.Load.Steady() && !f.run.Load.Closed(), 0.25, 10
	}
	chance := chanceMisfit(demands)
	if f.timing.pace > 0 {
		paced := limit{Allowance: profile.Allowance{Kind: profile.Paced}, pace: f.timing.pace}.sized(demands)
		if paced.misfit < 0.3*chance {
			paced.Period = paced.Size / paced.pace
			return f.describeLimit(paced, demands, status), nil
		}
	}
	best := bestLimit(ctx, demands, windows)
	rest := slices.Clone(demands)
	most := f.fitRoom(rest)
	if most != nil {
		beside, restChance := bestLimit(ctx, rest, windows), chanceMisfit(rest)
		if best.misfit < min(enough*chance, 2*beside.misfit+1, restChance) {
			most = nil
		} else {
			best, chance = beside, restChance
			copy(demands, rest)
		}
	}
	if !(best.misfit < enough*chance) || countOf(demands, hit) < fewest {
		return nil, most
	}
	if best.misfit > 0.3*chance && countOf(demands, hit) > 20 {
		f.doubt("no one rate limit explains the %ds well", status)
	}
	// A slower limit matters only if it lies in the profile's range for long.
	rate, peak := best.Size/best.Period, f.profile.Range.Busiest[len(f.profile.Range.Busiest)-1]
	busiest := peak.Requests
	if best.ofTokens {
		busiest = peak.Tokens
	}
	if best.slowest < min(0.9*rate, float64(busiest)/time.Duration(peak.Per).Seconds()) {
		f.doubt("the %ds fit several limits, from %.3g to %.3g a second", status, best.slowest, rate)
	}
	return f.describeLimit(best, demands, status), most
}

// bestLimit tries every kind, by requests and by tokens. A later one must be clearly better than an earlier one.
// It chooses by the first demands, but the misfit is that of all.
func bestLimit(ctx context.Context, all []demand, windows bool) limit {
	const enough = 5000 // demands after the first refusal
	best, first := limit{misfit: math.Inf(1)}, slices.IndexFunc(all, hit)
	if first < 0 {
		return best
	}
	demands := all[:min(len(all), first+enough)]
	mean, deviation := stat.PopMeanStdDev(slice.Map(demands, func(d demand) float64 { return float64(d.tokens) }), nil)
	var candidates []limit
	for _, ofTokens := range []bool{false, true} {
		if ofTokens && deviation < 0.1*mean {
			break
		}
		bucket := bestBucket(demands, ofTokens)
		candidates = append(candidates, bucket)
		// A bucket explains a part of what any window does.
		if windows && bucket.misfit < 2*chanceMisfit(demands) && ctx.Err() == nil {
			candidates = append(candidates, allWindows(demands, ofTokens)...)
		}
	}
	for _, l := range candidates {
		if l.misfit < 0.7*best.misfit-0.1 {
			best = l
		}
	}
	best.slowest = best.Size / best.Period
	for _, l := range candidates {
		if l.ofTokens == best.ofTokens && l.misfit < 1.5*best.misfit+1 && l.Period <= 120 {
			best.slowest = min(best.slowest, l.Size/l.Period)
		}
	}
	return best.sized(all)
}

// bestBucket searches for the time in which a bucket fills, and prefers a second, a minute or an hour.
func bestBucket(demands []demand, ofTokens bool) limit {
	best := limit{misfit: math.Inf(1)}
	try := func(period, leeway float64) {
		bucket := profile.Allowance{Kind: profile.Bucket, Period: period}
		l := limit{Allowance: bucket, ofTokens: ofTokens}.sized(demands)
		if l.misfit < best.misfit*leeway {
			best = l
		}
	}
	for period := 0.01; period < 4000; period *= 2 {
		try(period, 1)
	}
	for step := math.Sqrt2; step > 1.002; step = math.Sqrt(step) {
		period := best.Period
		try(period*step, 1)
		try(period/step, 1)
	}
	for _, period := range []float64{3600, 60, 1} {
		try(period, 1.2)
	}
	return best
}

// allWindows gives each kind of window at each likely period.
func allWindows(demands []demand, ofTokens bool) (windows []limit) {
	phases := recoveries(demands)
	for _, period := range []float64{60, 1, 10, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 20, 25, 30, 40, 45, 90, 120, 3600} {
		add := func(kind profile.LimitKind, phase float64) {
			l := limit{Allowance: profile.Allowance{Kind: kind, Period: period, Phase: phase}, ofTokens: ofTokens}
			windows = append(windows, l.sized(demands))
		}
		add(profile.Sliding, 0)
		for _, phase := range phases {
			add(profile.Fixed, phase)
		}
		add(profile.Renewed, 0)
	}
	return windows
}

// recoveries are the likeliest instants for a fixed window to begin: where refusals most sharply end.
func recoveries(demands []demand) []float64 {
	type recovery struct{ at, doubt float64 }
	all, run := []recovery{{0, math.Inf(1)}}, 0.0
	for i, d := range demands {
		if hit(d) {
			run++
		} else if run > 0 {
			before := demands[i-1].at
			all, run = append(all, recovery{(before + d.at) / 2, (d.at - before + 0.005) / min(run, 5)}), 0
		}
	}
	sortBy(all, func(r recovery) float64 { return r.doubt })
	return slice.Map(all[:min(len(all), 3)], func(r recovery) float64 { return r.at })
}

func (l limit) amount(d demand) float64 {
	if l.ofTokens {
		return float64(d.tokens)
	}
	return 1
}

// take admits a demand, or else returns the seconds until there is room.
func (l *limit) take(d demand) (wait float64) {
	wait = l.Wait(d.at, l.amount(d))
	if wait == 0 {
		l.Spend(d.at, l.amount(d))
	}
	return wait
}

// try puts the demands to a fresh copy of the limit.
func (l limit) try(demands []demand) (m misfit) {
	if l.pace > 0 {
		l.Period = l.Size / l.pace
	}
	for _, d := range demands {
		m.add(d, stats.OneIf(l.take(d) > 0))
	}
	return m
}

// sized returns the limit that refuses as many as the target did, at the roundest size that does as well.
func (l limit) sized(demands []demand) limit {
	low, high, precision := 1.0, 1.0, 1.0002
	for _, d := range demands {
		high += l.amount(d)
	}
	if l.Kind != profile.Bucket {
		precision = 1.002
	}
	for high/low > precision {
		l.Size = math.Sqrt(low * high)
		if l.try(demands).surplus > 0 {
			low = l.Size
		} else {
			high = l.Size
		}
	}
	best := limit{misfit: math.Inf(1)}
	for _, l.Size = range []float64{stats.Significant(high, 2), math.Round(high), math.Ceil(high), high} {
		m := l.try(demands)
		l.misfit = m.total()
		if l.misfit < 0.9*best.misfit {
			best = l
		}
	}
	return best
}

func (f *fitter) describeLimit(l limit, demands []demand, status int) *profile.RateLimit {
	size, unit := stats.Significant(l.Size, 4), "requests"
	fault := &profile.RateLimit{Requests: size, Per: durationOf(l.Period * 1e9)}
	fault.RetryAfter, fault.NoRetryAfter = l.fixedRetryAfter(demands), f.withoutRetryAfter(status)
	if l.ofTokens {
		fault.Requests, fault.Tokens, unit = 0, size, "tokens"
	}
	if status != http.StatusTooManyRequests {
		fault.Status = profile.Status(status)
	}
	rule := fmt.Sprintf("%.0f %s in a %s window of %s", size, unit, l.Kind, lasting(fault.Per))
	if l.Kind == profile.Bucket || l.Kind == profile.Paced {
		rule = fmt.Sprintf("%g %s a second, with bursts of up to %.0f", stats.Significant(size/l.Period, 3), unit, size)
	}
	if l.Kind != profile.Bucket {
		fault.Kind = l.Kind
	}
	f.found("The %ds fit a limit of %s.", status, rule)
	return fault
}
