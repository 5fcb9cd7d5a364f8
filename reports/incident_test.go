package reports_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/summary"
)

type seededRun func(tb testing.TB, seed uint64) *reports.Summary

// poisson is a run on the direct profile, as changed.
func poisson(rate float64, length time.Duration, failRate float64, change func(*harness.Config)) seededRun {
	return func(tb testing.TB, seed uint64) *reports.Summary {
		c := harness.Config{Simulate: true, Seed: seed, Load: harness.Load{Rate: rate, Duration: length, Arrivals: "poisson"},
			Mock: mockgateway.Options{Profile: "direct", FailRate: &failRate}}
		change(&c)
		result, err := harness.Run(tb.Context(), c)
		if err != nil {
			tb.Fatal(err)
		}
		return result.Summary
	}
}

// steadyRuns fail, retry, hang, share requests or queue, as much at one time as at another.
func steadyRuns(length time.Duration) map[string]seededRun {
	same, calls := func(*harness.Config) {}, int(20*length.Seconds())
	return map[string]seededRun{
		"retried": poisson(10, length, 0.35, same),
		"sparse":  poisson(0.5, length, 0.35, same),
		"batched": poisson(20, length, 0.2, func(c *harness.Config) {
			c.Scenario.States, c.Client.Window = 1, 500*ms
		}),
		"tree":         poisson(3, length, 0.05, func(c *harness.Config) { c.Scenario.Scenario = "tribunal" }),
		"hangs":        poisson(10, length, 0, func(c *harness.Config) { c.Mock = mockgateway.Options{Profile: "vercel"} }),
		"client queue": poisson(8.5, length, 0, func(c *harness.Config) { c.Client.MaxInFlight = new(2) }),
		"full queue": poisson(17, length, 0, func(c *harness.Config) {
			c.Mock.Faults = []string{"capacity: {slots: 4, queue: 10}"}
		}),
		"stages": poisson(0, 0, 0.02, func(c *harness.Config) { c.Load.Stages = fmt.Sprint(length, ":3") }),
		"M/M/1":  oneServer(calls, 0.8).run,
		"alone":  independent(calls, 0.01).run,
	}
}

func runsWithAnIncident(tb testing.TB, run seededRun, seeds uint64) (n int) {
	for seed := range seeds {
		n += min(len(run(tb, seed).Incidents), 1)
	}
	return n
}

func TestASteadyRunSeldomNamesAnIncident(t *testing.T) {
	named := 0
	for _, run := range steadyRuns(time.Minute) {
		named += runsWithAnIncident(t, run, 20)
	}
	if named > 10 {
		t.Errorf("%d of 200 steady runs name an incident", named)
	}
}

func BenchmarkSteadyIncidents(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, length := range []time.Duration{time.Minute, 5 * time.Minute} {
		for name, run := range steadyRuns(length) {
			b.Run(length.String()+"/"+name, func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(float64(runsWithAnIncident(b, run, 200)), "named-of-200")
				}
			})
		}
	}
}

// findsAnOutage hides 10 s of it anywhere in an hour, in which attempts also fail by chance.
func findsAnOutage(tb testing.TB, seed uint64) {
	from := time.Duration(luck.Key(seed).For("outage").Uniform()*3590e3) * ms
	s := poisson(20, time.Hour, []float64{0, 0.08, 0.34}[seed%3], func(c *harness.Config) {
		c.Mock.Faults = []string{fmt.Sprintf("outage: {from: %s, for: 10s}", from)}
		c.Client.Retry = []string{"ai-sdk", "none"}[seed%2]
	})(tb, seed)
	if len(s.Incidents) == 0 {
		tb.Fatalf("seed %d: the outage at %s was missed", seed, from)
	}
	in := s.Incidents[0]
	if max((in.From.Duration()-from).Abs(), (in.To.Duration()-from-10*time.Second).Abs()) > 2*time.Second || in.Cause != "503" {
		tb.Errorf("seed %d: the outage at %s is named as %q from %s to %s", seed, from, in.Cause, in.From.Duration(), in.To.Duration())
	}
	for _, w := range s.Worst.Stretches {
		if !slices.ContainsFunc(s.Incidents, func(in summary.Incident) bool { return in.From < w.To && w.From < in.To }) {
			tb.Errorf("seed %d: the worst stretch %+v is in no incident", seed, w)
		}
	}
}

func TestAShortOutageInAnHourIsFound(t *testing.T) {
	for seed := range uint64(3) {
		findsAnOutage(t, seed)
	}
}

func BenchmarkOutageInAnHour(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for b.Loop() {
		for seed := range uint64(60) {
			findsAnOutage(b, seed)
		}
	}
}

// incidentsIn folds ten minutes at 5 a second, by hand, and gives each incident as a line.
func incidentsIn(fate func(second int) call) string {
	r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 5}))
	for i := range 3000 {
		c := fate(i / 5)
		c.due = time.Duration(i) * 200 * ms
		if c.tries == nil {
			c.tries = ok(time.Duration(100e6 * math.Exp(0.3*luck.Key(i).For("took").Normal())))
		}
		r.call(c)
	}
	var lines []string
	for _, in := range r.finish().Incidents {
		lines = append(lines, fmt.Sprintf("%s, %s, %v to %v, %d lost", in.By, in.Cause, in.From/1000, in.To/1000, in.Lost))
	}
	return strings.Join(lines, "; ")
}

func TestIncidentsHaveTheirOwnTimesAndCauses(t *testing.T) {
	type during struct {
		from, to int
		call
	}
	down, limited := call{tries: refused(503, ms)}, call{tries: refused(429, ms)}
	for want, spans := range map[string][]during{
		"failures, 429, 130 to 150, 100 lost; failures, 503, 100 to 110, 50 lost": {{100, 110, down}, {130, 150, limited}},
		"failures, 503, 0 to 400, 2000 lost":                                      {{0, 400, down}},
		"failures, 503, 595 to 600, 25 lost":                                      {{595, 600, down}},
		"failures, 503, 200 to 230, 0 lost":                                       {{200, 230, call{tries: append(refused(503, ms), ok(ms)...)}}},
		"latency, slow replies, 60 to 180, 0 lost":                                {{60, 180, call{tries: ok(400 * ms)}}},
		"latency, queueing in the client, 60 to 70, 0 lost":                       {{60, 70, call{queued: time.Second}}},
		"": {{0, 600, down}},
	} {
		equal(t, "the incidents", incidentsIn(func(second int) call {
			for _, s := range spans {
				if s.from <= second && second < s.to {
					return s.call
				}
			}
			return call{}
		}), want)
	}
}

func TestABriefAndHarmlessRiseOfWhatHappensAnywayIsNoIncident(t *testing.T) {
	retried := call{tries: append(refused(503, ms), ok(100*ms)...)}
	// In five seconds of six, every call is retried once. Perhaps that happened earlier too.
	flurry := func(length, earlier int) func(int) call {
		return func(second int) call {
			if second == earlier || second >= 200 && second < 200+length && second%6 != 0 {
				return retried
			}
			return call{}
		}
	}
	equal(t, "a flurry", incidentsIn(flurry(12, 50)), "")
	equal(t, "one that lasts", incidentsIn(flurry(30, 50)), "failures, 503, 200 to 230, 0 lost")
	equal(t, "the only failures", incidentsIn(flurry(12, -1)), "failures, 503, 200 to 212, 0 lost")

	stall := func(queued time.Duration) func(int) call {
		return func(second int) call {
			if second >= 60 && second < 66 {
				return call{queued: queued}
			}
			return call{}
		}
	}
	equal(t, "a mild queue", incidentsIn(stall(200*ms)), "")
	equal(t, "a stall", incidentsIn(stall(time.Second)), "latency, queueing in the client, 60 to 66, 0 lost")
}

// On these seeds the retries after one overflow keep the queue full for minutes.
func TestARetryStormIsNamedWhole(t *testing.T) {
	for _, seed := range []uint64{6, 198} {
		s := steadyRuns(5 * time.Minute)["full queue"](t, seed)
		if s.Calls.Failed < 500 || len(s.Incidents) == 0 || 10*s.Incidents[0].Lost < 9*s.Calls.Failed {
			t.Errorf("seed %d: %d calls failed, and the incidents are %+v", seed, s.Calls.Failed, s.Incidents)
		}
	}
}

func TestFailedCallsThatAreAllAlikeAreShownFromAllOverTheRun(t *testing.T) {
	r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 1}))
	for i := range 600 {
		r.call(call{due: time.Duration(i) * time.Second, tries: refused(503, ms)})
	}
	failed := r.finish().Timeline.Failed
	if first, last := failed[0].Due, failed[len(failed)-1].Due; last-first < 5*time.Minute {
		t.Errorf("the rows are from %s to %s of ten minutes", first, last)
	}
}
