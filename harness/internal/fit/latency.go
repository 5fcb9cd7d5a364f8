package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

func (f *fitter) fitConnect() {
	cold := where(f.attempts, func(a *attempt) bool { return a.connect > 0 })
	if len(cold) == 0 {
		return
	}
	median := durationOf(medianOf(cold, func(a *attempt) float64 { return float64(a.connect) }))
	if median >= profile.Duration(time.Millisecond) {
		f.inject(profile.Fault{SlowConnect: &profile.SlowConnect{Time: median}})
		f.found("A new connection takes %s.", lasting(median))
	}
}

// fitLatency finds the timing, marks the attempts that hung, and fits the spread of the rest.
func (f *fitter) fitLatency(ctx context.Context) {
	line := newTimeline(f.attempts)
	f.markStalls(ctx, line)
	f.timing = line.bestTiming(ctx)
	t := &f.timing
	if t.cold.Time == 0 {
		t.cold = line.coldAtFirst(t)
	}
	points := where(line.points(t, line.attempts), func(p point) bool { return p.time > 0 })
	whole := func(p point) bool { return timed(p.attempt) && !p.hung && !p.stalled && p.cold == 0 }
	t.solve(where(points, whole))

	middle, spread := middleAndSpread(slice.Map(where(points, whole), t.excess))
	late := func(p point) bool { return p.fault == gateway.Timeout && t.excess(p)-middle > 3.5*max(spread, 0.05) }
	inTail := reaches(slice.Map(where(points, whole), t.excess), slice.Map(where(points, late), t.excess))
	for _, p := range points {
		over := t.excess(p) - middle
		if p.fault == gateway.Timeout {
			p.hung = p.stalled || late(p) && !inTail
		} else {
			far := over > max(math.Log(10), 5*spread) && p.time > float64(time.Second)
			p.hung = p.stalled || far && !p.blurred
		}
	}
	excesses := slice.Map(where(points, whole), t.excess)
	cut := slice.Map(where(points, func(p point) bool { return givenUp(p.attempt) && !p.hung && !p.blurred }), t.excess)
	f.setLatency(f.fitSpread(excesses, cut, spread))
	f.describeLatency(len(excesses), len(cut))
	if t.slots > 0 {
		mean, deviation := stat.PopMeanStdDev(slice.Map(excesses, math.Exp), nil)
		f.profile.Range.WorkVaries = stats.Significant(deviation/mean, 2)
	}
}

// reaches reports whether answers kept coming right up to a timeout: in its last fifth, more than it cut off.
// What it cut off is then the end of the tail, and no hang. Both are given as excesses.
func reaches(whole, timedOut []float64) bool {
	if len(timedOut) == 0 {
		return false
	}
	from := quantile(timedOut, 0.5) + math.Log(0.8)
	return len(where(whole, func(excess float64) bool { return excess > from })) > len(timedOut)
}

// coldAtFirst is a cold start that came only once: the first attempt was twice as late as any of many others.
func (l *timeline) coldAtFirst(t *timing) (cold profile.ColdStart) {
	points := l.points(t, where(l.attempts, timed))
	first := points[0]
	if len(points) < 100 || first.attempt != l.attempts[0] {
		return cold
	}
	wait := first.time - t.median(first)
	if wait < float64(200*time.Millisecond) || t.excess(first) < slices.Max(slice.Map(points[1:], t.excess))+math.Ln2 {
		return cold
	}
	length := l.ends[len(l.ends)-1] - first.arrival // no rest in the run was long enough
	return profile.ColdStart{Time: durationOf(wait), Idle: durationOf(float64(length)), Of: profile.WholeTarget}
}

// middleAndSpread takes the spread from the fast half, which hangs cannot widen.
func middleAndSpread(excesses []float64) (middle, spread float64) {
	middle = quantile(excesses, 0.5)
	return middle, middle - quantile(excesses, 0.16)
}

// fitSpread matches the median and the 95th percentile, and gives the shape too if it is not log-normal.
// It returns the median excess.
func (f *fitter) fitSpread(whole, cut []float64, fastSpread float64) float64 {
	l, n := &f.profile.Latency, float64(len(whole))
	middle, sigma := stat.PopMeanStdDev(whole, nil)
	if n >= 200 {
		at, reached := quantilesOf(whole, cut)
		top := min(0.95, reached)
		low, z := min(0.5, top/1.9), distuv.UnitNormal.Quantile
		sigma = (at(top) - at(low)) / (z(top) - z(low))
		middle = at(low) - z(low)*sigma

		var shape []profile.ShapePoint
		for _, q := range []float64{.01, .05, .15, .3, .5, .6, .7, .8, .85, .9, .92, .94, .95, .96, .98, .99, .997} {
			if q < reached && (1-q)*n >= 5 {
				times := stats.Significant(math.Exp(at(q)-middle), 3)
				shape = append(shape, profile.ShapePoint{Share: profile.Share(q), Times: times})
			}
		}
		departs := func(p profile.ShapePoint) bool {
			chance := sigma * math.Sqrt(float64(p.Share*(1-p.Share))/n) / distuv.UnitNormal.Prob(p.Z())
			return math.Abs(math.Log(p.Times)-sigma*p.Z()) > 0.04+3*chance
		}
		if slices.ContainsFunc(shape, departs) {
			l.Shape, sigma = shape, fastSpread
		}
	}
	l.Sigma = math.Round(1000*min(sigma, 3)) / 1000
	return middle
}

// quantilesOf is the Kaplan-Meier estimate, which allows that an attempt that was cut would have taken
// longer still. It holds up to the share that is reached.
func quantilesOf(whole, cut []float64) (at func(q float64) float64, reached float64) {
	slices.Sort(cut)
	slices.Sort(whole)
	ended := make([]float64, len(whole)) // the share of attempts that end by each of whole
	for i, x := range whole {
		gone, _ := slices.BinarySearch(cut, x)
		reached += (1 - reached) / float64(len(whole)-i+len(cut)-gone)
		ended[i] = reached
	}
	return func(q float64) float64 {
		i, _ := slices.BinarySearch(ended, q)
		return whole[min(i, len(whole)-1)]
	}, reached
}

func (f *fitter) setLatency(middle float64) {
	t, l := &f.timing, &f.profile.Latency
	values := slice.Map(t.values, func(v float64) profile.Duration { return durationOf(max(v*math.Exp(middle), 1)) })
	l.Median, l.Transit = values[0], durationOf(float64(t.transit))
	for i, knot := range t.knots {
		if knot > 1 && len(t.knots) > 1 {
			l.Load = append(l.Load, profile.LoadPoint{InFlight: knot, Median: values[i]})
			l.Settle = durationOf(stats.Significant(float64(t.settle), 2))
		}
	}
	for i, above := range t.above {
		l.PerQuestion = append(l.PerQuestion, profile.QuestionCost{Above: above, Each: values[len(t.knots)+i]})
	}
	if t.byTokens {
		l.PerThousandTokens = values[len(values)-1]
	}
}

func (f *fitter) describeLatency(whole, cut int) {
	l, r := &f.profile.Latency, f.profile.Range
	spread := fmt.Sprintf("with sigma %g", l.Sigma)
	if l.Shape != nil {
		last := l.Shape[len(l.Shape)-1]
		spread = fmt.Sprintf("and %s take over %g times that", percent(float64(1-last.Share)), last.Times)
	}
	f.found("The median attempt takes %s, %s, over %s answered.", lasting(l.Median+l.Transit), spread, count(whole))
	needed := int(stats.SamplesToBound(0.99))
	if whole < needed {
		f.assume("The tail is taken to be log-normal: a 99th percentile needs %s answers, and the run has %s.",
			count(needed), count(whole))
	}
	if cut*20 > whole {
		f.assume("%s attempts were given up before they ended, so the slow end of the latency is a guess.", count(cut))
	}
	for _, c := range l.PerQuestion {
		if c.Above == 0 {
			f.found("Each question adds %s.", lasting(c.Each))
		} else {
			f.found("Each question after the first %s adds %s.", count(c.Above), lasting(c.Each))
		}
	}
	if l.PerThousandTokens > 0 {
		f.found("Each thousand tokens add %s.", lasting(l.PerThousandTokens))
	}
	if l.Load != nil {
		f.found("With more in flight it takes %s.", strings.Join(slice.Map(l.Load, func(p profile.LoadPoint) string {
			return lasting(p.Median) + " at " + count(p.InFlight)
		}), ", "))
	}
	if r.Questions.Least == r.Questions.Most {
		f.assume("What a question costs in time: every request had %s.", count(r.Questions.Most))
	}
}
