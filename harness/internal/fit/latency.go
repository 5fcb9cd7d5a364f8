package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
)

// A latencyFit is a timing, and the attempts that it cannot explain.
type latencyFit struct {
	*timing
	hung []bool
}

func (f *fitter) fitConnect() {
	var times []float64
	for _, a := range f.attempts {
		if a.connect > 0 {
			times = append(times, float64(a.connect))
		}
	}
	if len(times) == 0 {
		return
	}
	median := durationOf(quantile(times, 0.5))
	if median >= profile.Duration(time.Millisecond) {
		f.inject(profile.Fault{SlowConnect: &profile.SlowConnect{Time: median}})
		f.found("A new connection takes %s.", lasting(median))
	}
}

// fitLatency fits twice: once to tell hangs from the tail, and once without them.
func (f *fitter) fitLatency() latencyFit {
	chosen, hung := make([]bool, len(f.attempts)), make([]bool, len(f.attempts))
	for i := range f.attempts {
		chosen[i] = answered(&f.attempts[i])
	}
	t := f.bestTiming(chosen)

	// The spread of the fast half is one that hangs cannot widen.
	excesses := t.excesses(func(i int) bool { return chosen[i] })
	middle := quantile(excesses, 0.5)
	spread := max(middle-quantile(excesses, 0.16), 0.05)
	for i := range f.attempts {
		a, over := &f.attempts[i], t.excess(i)-middle
		farOut := over > max(math.Log(4), 5*spread)
		switch {
		case answered(a):
			hung[i] = farOut && t.points[i].time > float64(time.Second)
		case a.fault == gateway.Timeout:
			hung[i] = over > 3.5*spread
		case a.fault == gateway.Abandoned:
			hung[i] = farOut
		}
		chosen[i] = chosen[i] && !hung[i]
	}
	if f.count(answered) > countTrue(chosen) {
		t = f.bestTiming(chosen)
	}
	f.setLatency(t, chosen, hung)
	f.describeLatency(t, chosen, hung)
	return latencyFit{t, hung}
}

func countTrue(flags []bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

// setLatency matches the median and the 95th percentile, which a real target's mean and variance need not give.
func (f *fitter) setLatency(t *timing, chosen, hung []bool) {
	excesses := t.excesses(func(i int) bool { return chosen[i] })
	middle, sigma := stat.PopMeanStdDev(excesses, nil)
	if len(excesses) >= 200 {
		middle, sigma = f.spread(t, chosen, hung)
	}
	c, l := t.curve, &f.profile.Latency
	for i := range c.values {
		c.values[i] *= math.Exp(middle)
	}
	l.Median, l.Sigma = durationOf(max(c.values[0], 1)), math.Round(1000*min(sigma, 3))/1000
	if len(c.knots) > 1 {
		l.Settle = durationOf(stats.Significant(float64(t.settle), 2))
		for i, knot := range c.knots {
			if knot > 1 {
				l.Load = append(l.Load, profile.LoadPoint{InFlight: knot, Median: durationOf(max(c.values[i], 1))})
			}
		}
	}
	for i, above := range c.above {
		l.PerQuestion = append(l.PerQuestion,
			profile.QuestionCost{Above: above, Each: durationOf(c.values[len(c.knots)+i])})
	}
}

// spread is the median and sigma of the excess. An attempt that was given up
// would have taken longer still, which the Kaplan-Meier estimate allows for.
func (f *fitter) spread(t *timing, chosen, hung []bool) (middle, sigma float64) {
	cut := t.excesses(func(i int) bool { return givenUp(&f.attempts[i]) && !hung[i] })
	whole := t.excesses(func(i int) bool { return chosen[i] })
	slices.Sort(cut)
	slices.Sort(whole)
	reached := make([]float64, len(whole)) // the share of attempts that end by each of whole
	surviving := 1.0
	for i, x := range whole {
		gone, _ := slices.BinarySearch(cut, x)
		surviving *= 1 - 1/float64(len(whole)-i+len(cut)-gone)
		reached[i] = 1 - surviving
	}
	at := func(q float64) (x, z float64) {
		i, _ := slices.BinarySearch(reached, q)
		return whole[min(i, len(whole)-1)], math.Sqrt2 * math.Erfinv(2*q-1)
	}
	top := min(0.95, reached[len(reached)-1])
	low, zLow := at(min(0.5, top/1.9))
	high, zHigh := at(top)
	sigma = (high - low) / (zHigh - zLow)
	return low - zLow*sigma, sigma
}

func (f *fitter) describeLatency(t *timing, chosen, hung []bool) {
	l := &f.profile.Latency
	var loads, questions []float64
	inFlight, cut := f.inFlight(), 0
	for i := range f.attempts {
		a := &f.attempts[i]
		if chosen[i] {
			loads, questions = append(loads, float64(inFlight(a.arrival+t.settle))),
				append(questions, float64(a.questions))
		} else if givenUp(a) && !hung[i] {
			cut++
		}
	}
	n := len(loads)
	f.found("The median attempt takes %s, with sigma %g, over %s answered.", lasting(l.Median), l.Sigma, count(n))
	needed := int(stats.SamplesToBound(0.99))
	if n < needed {
		f.assume("The tail is taken to be log-normal: a 99th percentile needs %s answers, and the run has %s.",
			count(needed), count(n))
	}
	if cut*20 > n {
		f.assume("%s attempts were given up before they ended, so the slow end of the latency is a guess.", count(cut))
	}
	f.describeLoad(t, int(quantile(loads, 0.02)), int(quantile(loads, 0.98)))
	f.describeQuestions(int(slices.Min(questions)), int(slices.Max(questions)))
}

func (f *fitter) describeLoad(t *timing, least, most int) {
	var steps []string
	for _, p := range f.profile.Latency.Load {
		steps = append(steps, fmt.Sprintf("%s at %s", lasting(p.Median), count(p.InFlight)))
	}
	switch {
	case t.slots > 0:
		f.found("The target works on %s at a time, and queues the rest.", count(t.slots))
		f.assume("The queue's length: it held %s, and is taken to hold any number.", count(max(most-t.slots, 1)))
		return
	case steps != nil:
		f.found("With more in flight it takes %s.", strings.Join(steps, ", "))
	case most >= 2*least:
		f.found("It shows no change from %s to %s in flight.", count(least), count(most))
	}
	f.assume("Latency at other loads: the run had %s in flight, and beyond that it is taken to stay level. "+
		"A run with %s ramp shows more.", span(least, most), setting.Arrivals)
}

func (f *fitter) describeQuestions(least, most int) {
	costs := f.profile.Latency.PerQuestion
	for _, c := range costs {
		if c.Above == 0 {
			f.found("Each question adds %s.", lasting(c.Each))
		} else {
			f.found("Each question after the first %s adds %s.", count(c.Above), lasting(c.Each))
		}
	}
	if least == most {
		f.assume("What a question costs in time: every request had %s, so it is taken to be nothing. "+
			"Judge batching only on a run whose requests differ in size.", count(most))
	} else if costs == nil {
		f.found("It shows no growth from %s questions.", span(least, most))
	}
}

func span(least, most int) string {
	if least == most {
		return count(most)
	}
	return count(least) + " to " + count(most)
}
