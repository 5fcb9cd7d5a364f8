package harness_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

type iterationList []record.Iteration

func (l *iterationList) Add(e record.Event) {
	if e.Iteration != nil {
		*l = append(*l, *e.Iteration)
	}
}

func summaryOf(tb testing.TB, c harness.Config) *reports.Summary {
	c.Simulate = true
	r, err := harness.Run(tb.Context(), c)
	return resultOf(tb, r, err).Summary
}

// resultOf is a result, which may come with an error such as an unmet gate. The test ends if there is none.
func resultOf[T any](tb testing.TB, result *T, err error) *T {
	tb.Helper()
	if result == nil {
		tb.Fatal(err)
	}
	return result
}

func TestTheWorstStretchIsThatOfTryingEveryOne(t *testing.T) {
	for seed, stages := range []string{"2m:3", "20s:1,15s:40,25s:0,1m:0.2,10s:5", "3s:2,30s:0,20s:8"} {
		var all iterationList
		c := harness.Config{Load: harness.Load{Stages: stages, Arrivals: "poisson"}, Seed: uint64(seed), Sink: &all}
		c.Mock.FailRate, c.Out = new(0.5), t.TempDir()
		s := summaryOf(t, c)

		last := slices.MaxFunc(all, func(a, b record.Iteration) int { return int(a.ID - b.ID) }).Due
		success, p95, peak := 1.0, 0.0, 0.0
		for from := time.Duration(0); from+9*time.Second <= last; from += time.Second {
			var due float64
			var ok []float64
			for _, it := range all {
				if it.Due < from || it.Due >= from+10*time.Second {
					continue
				}
				due++
				if it.Outcome == record.OK {
					ok = append(ok, float64(it.End-it.Due)/1e6)
				}
			}
			slices.Sort(ok)
			if due > 0 {
				success, peak = min(success, float64(len(ok))/due), max(peak, due/10)
			}
			if len(ok) > 0 {
				p95 = max(p95, ok[int(math.Ceil(float64(len(ok))*95/100))-1])
			}
		}
		w := s.Worst
		if float64(w.Success) != success || math.Abs(float64(w.P95)/p95-1) > 0.01 || float64(s.Rate.Peak) != peak {
			t.Errorf("%s: %+v with a peak of %v; want %v, %v and %v", stages, w, s.Rate.Peak, success, p95, peak)
		}
		again, err := harness.Report(harness.ReportOptions{}, c.Out)
		if err != nil || again.Summary.Worst.P95 != w.P95 || again.Summary.Worst.SuccessFrom != w.SuccessFrom {
			t.Errorf("%s: the report has %+v, and %v", stages, again.Summary.Worst, err)
		}
	}
}

// steadyRuns have no incident, though their iterations fail, retry, share requests or queue.
func steadyRuns(length time.Duration) map[string]harness.Config {
	poisson := func(rate, failRate float64) harness.Config {
		c := harness.Config{Load: harness.Load{Rate: rate, Duration: length, Arrivals: "poisson"}}
		c.Mock.Profile, c.Mock.FailRate = "direct", &failRate
		return c
	}
	shared, queue := poisson(20, 0.2), poisson(8, 0)
	shared.Scenario.States, shared.Client.Window, shared.Client.Retry = 1, 500*time.Millisecond, "none"
	queue.Client.MaxInFlight = new(2) // it serves 10.5 a second
	return map[string]harness.Config{
		"retries": poisson(10, 0.35), "rare": poisson(10, 0.03), "sparse": poisson(0.5, 0.35),
		"shared": shared, "queue": queue,
	}
}

func namedIn(tb testing.TB, c harness.Config, seeds uint64) (runs int) {
	for c.Seed = range seeds {
		runs += min(len(summaryOf(tb, c).Worst.Stretches), 1)
	}
	return runs
}

func TestASteadyRunRarelyNamesAStretch(t *testing.T) {
	named := 0
	for _, c := range steadyRuns(2 * time.Minute) {
		named += namedIn(t, c, 10)
	}
	if named > 1 {
		t.Errorf("%d of 50 steady runs name a stretch", named)
	}
}

func BenchmarkSteadyStretches(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, length := range []time.Duration{30 * time.Second, 10 * time.Minute} {
		for name, c := range steadyRuns(length) {
			b.Run(name+"/"+length.String(), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(float64(namedIn(b, c, 100)), "named-of-100")
				}
			})
		}
	}
}
