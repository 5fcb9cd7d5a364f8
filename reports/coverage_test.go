package reports_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A world is a target and a load whose true success and p95 are known without probe's statistics.
type world struct {
	name         string
	success, p95 float64
	run          func(tb testing.TB, seed uint64) *reports.Summary
}

// logNormal is a time with a median of 100 ms. Its p95 is logNormalP95.
func logNormal(r *rand.Rand, sigma float64) time.Duration {
	return time.Duration(100e6 * math.Exp(sigma*r.NormFloat64()))
}

func logNormalP95(sigma float64) float64 { return 100 * math.Exp(1.644854*sigma) }

// handMade folds so many calls, 20 a second, whose fates come from a model that owes nothing to the mock.
func handMade(calls int, model func(*rand.Rand) func(due time.Duration) (failed bool, took time.Duration),
) func(testing.TB, uint64) *reports.Summary {
	return func(_ testing.TB, seed uint64) *reports.Summary {
		random := rand.New(rand.NewPCG(seed, 7))
		r, fate := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 20})), model(random)
		var due time.Duration
		for range calls {
			due += time.Duration(50e6 * random.ExpFloat64())
			failed, took := fate(due)
			tries := ok(took)
			if failed {
				tries = refused(503, took)
			}
			r.call(call{due: due, tries: tries})
		}
		return r.finish()
	}
}

func independent(calls int, failRate float64) world {
	return world{fmt.Sprintf("independent/%d_calls", calls), 1 - failRate, logNormalP95(0.3),
		handMade(calls, func(r *rand.Rand) func(time.Duration) (bool, time.Duration) {
			return func(time.Duration) (bool, time.Duration) { return r.Float64() < failRate, logNormal(r, 0.3) }
		})}
}

// outages fails a share of the calls, in streaks of random lengths with this mean.
func outages(calls int, streak, share float64) world {
	return world{fmt.Sprintf("streaks/%d_calls_random_%g", calls, streak), 1 - share, logNormalP95(0.3),
		handMade(calls, func(r *rand.Rand) func(time.Duration) (bool, time.Duration) {
			down := r.Float64() < share
			return func(time.Duration) (bool, time.Duration) {
				if down {
					down = r.Float64() > 1/streak
				} else {
					down = r.Float64() < share/(1-share)/streak
				}
				return down, logNormal(r, 0.3)
			}
		})}
}

// oneServer is an M/M/1 queue, whose time in the system is exponential with a known mean.
func oneServer(calls int, load float64) world {
	service := 50e6 * load
	return world{fmt.Sprintf("queue/%d_calls_1_slot_%g", calls, load), 0.98, service / 1e6 / (1 - load) * math.Log(20),
		handMade(calls, func(r *rand.Rand) func(time.Duration) (bool, time.Duration) {
			var free time.Duration
			return func(due time.Duration) (bool, time.Duration) {
				free = max(free, due) + time.Duration(service*r.ExpFloat64())
				return r.Float64() < 0.02, free - due
			}
		})}
}

// onMock runs the whole program against a mock whose time is logNormal(0.3).
func onMock(scenario string, load harness.Load, window time.Duration, faults ...string,
) func(testing.TB, uint64) *reports.Summary {
	return func(tb testing.TB, seed uint64) *reports.Summary {
		c := harness.Config{
			Simulate: true, Seed: seed, Load: load, Client: client.Options{Retry: "none", Window: window},
			Mock: mockgateway.Options{Profile: "testdata/lognormal.yaml", Faults: faults},
		}
		c.Scenario.Scenario = scenario
		result, err := harness.Run(tb.Context(), c)
		if err != nil && !errors.Is(err, harness.ErrNoSuccess) {
			tb.Fatal(err)
		}
		return result.Summary
	}
}

// batches has 8 calls in each request. Its p95 is that of one very long run, since calls also wait for their batch.
func batches(tb testing.TB, requests int64) world {
	run := func(n int64) func(testing.TB, uint64) *reports.Summary {
		return onMock("stagger", harness.Load{Rate: 5, Iterations: n}, 50*ms, "errors: {rate: 0.05}")
	}
	p95 := run(200*requests)(tb, 1e6).Calls.Latency.P95
	return world{fmt.Sprintf("batches/%d_requests", requests), 0.95, float64(p95), run(requests)}
}

func streaks(calls int64, streak time.Duration, share float64) world {
	return world{fmt.Sprintf("streaks/%d_calls_%v", calls, streak), 1 - share, logNormalP95(0.3),
		onMock("parity", harness.Load{Rate: 20, Iterations: calls}, 0,
			fmt.Sprintf("errors: {rate: %g, streak: %v}", share, streak))}
}

// slots is the mock's queue. Its p95 comes from a million calls through a queue that is worked out here.
func slots(calls int64, n int) world {
	const load = 0.8
	rate := load * float64(n) / (0.1 * math.Exp(0.3*0.3/2))
	r, free, times := rand.New(rand.NewPCG(1, 1)), make([]time.Duration, n), make([]time.Duration, 1e6)
	var due time.Duration
	for i := range times {
		due += time.Duration(1e9 / rate * r.ExpFloat64())
		slot := slices.Index(free, slices.Min(free))
		free[slot] = max(free[slot], due) + logNormal(r, 0.3)
		times[i] = free[slot] - due
	}
	slices.Sort(times)
	return world{fmt.Sprintf("queue/%d_calls_%d_slots_%g", calls, n, load), 1, stats.Millis(times[950_000]),
		onMock("parity", harness.Load{Rate: rate, Iterations: calls, Arrivals: "poisson"}, 0,
			fmt.Sprintf("capacity: {slots: %d, queue: 100000}", n))}
}

// coverage is in percent of the runs. Widths are those of bounded intervals, over what independence would give.
type coverage struct{ success, p95, unbounded, successWidth, p95Width float64 }

func (w world) cover(tb testing.TB, firstSeed, seeds uint64) (c coverage) {
	var plainSuccess, plainP95 float64
	count := func(total *float64, when bool) {
		if when {
			*total += 100 / float64(seeds)
		}
	}
	for seed := range seeds {
		calls := w.run(tb, firstSeed+seed).Calls
		success, p95 := calls.Success, calls.Latency.P95Interval
		count(&c.success, float64(success.Low) <= w.success && w.success <= float64(success.High))
		count(&c.p95, float64(p95.Low) <= w.p95 && w.p95 <= float64(p95.High))
		count(&c.unbounded, !p95.High.Known())

		plain := stats.Proportion(float64(calls.OK), float64(calls.Total))
		c.successWidth, plainSuccess = c.successWidth+float64(success.High-success.Low), plainSuccess+plain.High-plain.Low
		if p95.High.Known() {
			plain = withoutOrder(calls.Latency.Distribution).Estimate(0.95)
			c.p95Width, plainP95 = c.p95Width+float64(p95.High-p95.Low), plainP95+plain.High-plain.Low
		}
	}
	c.successWidth, c.p95Width = c.successWidth/plainSuccess, c.p95Width/plainP95
	return c
}

func withoutOrder(d stats.Distribution) stats.Distribution {
	var h stats.Histogram
	for value, count := range d.Values() {
		for range count {
			h.Add(value)
		}
	}
	return h.Distribution()
}

func TestIntervalsCoverTheTruthWhenCallsAreNotIndependent(t *testing.T) {
	for _, w := range []world{independent(400, 0.05), batches(t, 100), outages(1000, 15, 0.1), oneServer(2000, 0.8)} {
		// Of 40 runs that each cover with a chance of 95%, fewer than 34 do 3 times in 1,000.
		c := w.cover(t, 1, 40)
		if c.success < 85 || c.p95 < 85 || c.unbounded > 25 {
			t.Errorf("%s: %+v", w.name, c)
		}
		if w.name == "independent/400_calls" && max(c.successWidth, c.p95Width) > 1.2 {
			t.Errorf("%s: too wide: %+v", w.name, c)
		}
	}
}

// BenchmarkCoverage reports how often the 95% intervals hold the truth, over 400 seeds.
func BenchmarkCoverage(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, w := range []world{
		independent(200, 0.05), independent(2000, 0.01),
		batches(b, 100), batches(b, 300),
		streaks(1200, time.Second, 0.1), streaks(2400, 3*time.Second, 0.15), outages(2400, 30, 0.08),
		slots(300, 4), slots(600, 2), slots(300, 16), oneServer(300, 0.8), oneServer(600, 0.8),
		slots(1200, 4), slots(3000, 2), slots(3000, 16), oneServer(3000, 0.8), oneServer(6000, 0.9),
	} {
		b.Run(w.name, func(b *testing.B) {
			var c coverage
			for b.Loop() {
				c = w.cover(b, 1000, 400)
			}
			b.ReportMetric(c.success, "%success")
			b.ReportMetric(c.p95, "%p95")
			b.ReportMetric(c.unbounded, "%unbounded")
			b.ReportMetric(c.successWidth, "success-width")
			b.ReportMetric(c.p95Width, "p95-width")
			if min(c.success, c.p95) < 90 {
				b.Errorf("under 90%%: %+v", c)
			}
		})
	}
}

func TestCallsThatShareRequestsCountAsThoseRequests(t *testing.T) {
	s := onMock("stagger", harness.Load{Rate: 5, Iterations: 50}, 50*ms)(t, 2)
	equal(t, "calls and requests", [2]int64{s.Calls.OK, s.Requests.Total}, [2]int64{400, 50})
	fifty := math.Pow(0.025, 1.0/50) // the lowest chance at which 50 in a row are plausible: 92.9%
	near(t, "calls' success", s.Calls.Success.Low, fifty, 1e-6)
	near(t, "first try", s.Calls.FirstTry.Low, fifty, 1e-6)
	near(t, "iterations' success", s.Iterations.Success.Low, fifty, 1e-6)
	equal(t, "p95 is bounded", s.Calls.Latency.P95Interval.High.Known(), false)
	says(t, s.Notes, "count 400 calls as 50 independent ones", true)
}

func TestIterationsThatShareRequestsCountAsThoseRequests(t *testing.T) {
	// Each request has two calls from each of 4 iterations.
	r := newRig()
	for request := range int64(25) {
		for range 4 {
			r.start(0)
		}
		for i := range int64(8) {
			start := record.CallStart{ID: 8*request + i, Iteration: 4*request + i%4}
			r.Add(record.Event{CallStart: &start})
			end := record.Call{CallStart: start, End: ms, Outcome: record.OK, Request: request + 1, Batch: 8}
			r.Add(record.Event{Call: &end})
		}
		for i := range int64(4) {
			r.Add(record.Event{Iteration: &record.Iteration{ID: 4*request + i, End: ms, Outcome: record.OK}})
		}
	}
	near(t, "success", r.finish().Iterations.Success.Low, math.Pow(0.025, 1.0/25), 1e-6)
}

func TestOneOutageWidensEveryIntervalThatItReaches(t *testing.T) {
	s := onMock("parity", harness.Load{Rate: 20, Iterations: 2000}, 0, "outage: {from: 40s, for: 2s}")(t, 1)
	// These would all be settled by 40 failures in 2,000 that were independent: 1.4% to 2.7%.
	for _, expr := range []string{
		"calls.success>95%", "calls.first_try>95%", "iterations.success>95%", "attempts.failure_rate<5%",
		"calls.p95<1s", "iterations.p95<1s", "calls.rate>19",
	} {
		expect(t, s, expr, true, "cannot tell")
	}
}

func TestAGrowingQueueIsTooShortToBound(t *testing.T) {
	s := oneServer(3000, 1.3).run(t, 1)
	equal(t, "p95 is bounded", s.Calls.Latency.P95Interval.High.Known(), false)
	says(t, s.Notes, "too short to bound its latency", true)
}
