package reports_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func TestFastErrorsDoNotFlatterLatency(t *testing.T) {
	r := newRig()
	for i := range 10000 {
		if i%10 < 7 {
			r.call(call{tries: refused(429, ms)})
		} else {
			r.call(call{tries: ok(500 * ms)})
		}
	}
	s := r.finish()
	near(t, "p50", s.Calls.Latency.P50, 500, 0)
	near(t, "the failures' p50", s.Calls.FailedLatency.P50, 1, 0)
	near(t, "success", s.Calls.Success.Value, 0.3, 0)
	near(t, "throughput", s.Rate.CallsOK, 3000/0.5, 0)
}

func TestATimeoutKeepsItsLatency(t *testing.T) {
	r := newRig()
	r.call(call{tries: []try{{took: 2 * time.Second, status: 200, fault: gateway.Timeout}}})
	s := r.finish()
	near(t, "its latency", s.Calls.FailedLatency.Max, 2000, 0)
	equal(t, "its cause", s.Failures[0], summary.Failure{Cause: "timeout", Calls: 1, Iterations: 1, Node: "$"})
	equal(t, "attempts under 200", s.Attempts.ByStatus["200"], 0)
}

func TestARecoveredCallIsOneSuccess(t *testing.T) {
	r := newRig()
	r.call(call{due: 5 * ms, late: ms, tries: []try{{took: 10 * ms, status: 429}, {wait: 2000 * ms, took: 100 * ms, connect: 30 * ms, status: 200}}})
	s := r.finish()
	equal(t, "ok, failed, requests, attempts, 429s", [5]int64{s.Calls.OK, s.Calls.Failed, s.Requests.Total, s.Attempts.Total, s.Attempts.ByStatus["429"]}, [5]int64{1, 0, 1, 2, 1})
	near(t, "latency", s.Calls.Latency.P50, 2111, 0)
	equal(t, "parts", s.Calls.Parts, summary.Parts{Late: 1, Connect: 30, Wire: 80, Backoff: 2000})
	near(t, "first-try success", s.Calls.FirstTry.Value, 0, 0)
	want := []summary.Segment{
		{Kind: summary.Waiting, Start: 5 * ms, End: 6 * ms}, {Kind: summary.FailedAttempt, Start: 6 * ms, End: 16 * ms, Cause: "429"},
		{Kind: summary.BackingOff, Start: 16 * ms, End: 2016 * ms}, {Kind: summary.Answered, Start: 2016 * ms, End: 2116 * ms},
	}
	if diff := cmp.Diff(want, s.Timeline.Rows[0].Segments); diff != "" {
		t.Error(diff)
	}
}

func TestCountsAddUpInARunThatWasCutShort(t *testing.T) {
	r := newRig()
	r.call(call{tries: ok(ms)})
	r.call(call{tries: refused(500, ms)})
	r.call(call{tries: refused(503, ms), open: true})
	r.start(0)
	r.drop(0)
	s := r.Summary("The last line was cut off.")
	it, c := s.Iterations, s.Calls
	equal(t, "iterations", [5]int64{it.Total, it.OK, it.Failed, it.Dropped, it.Unfinished}, [5]int64{5, 1, 1, 1, 2})
	equal(t, "calls", [4]int64{c.Total, c.OK, c.Failed, c.Unfinished}, [4]int64{3, 1, 1, 1})
	equal(t, "live counts", r.Counts(), summary.Counts{Started: 5, Ended: 3, Failed: 1, Dropped: 1, CallsOK: 1, CallsFailed: 1, CallsInFlight: 1, Attempts: 3, InputTokens: 300, Cost: 0.0000126})
	equal(t, "complete", s.Complete, false)
	says(t, s.Warnings, "cut short", true)
	says(t, s.Warnings, "last line", true)
	equal(t, "complete, with an end", r.finish().Complete, true)
}

func TestAnEndWithoutAStartIsPointedOut(t *testing.T) {
	r := newRig()
	r.Add(record.Event{Call: &record.Call{Outcome: record.OK}})
	s := r.finish()
	equal(t, "total, ok, unfinished", [3]int64{s.Calls.Total, s.Calls.OK, s.Calls.Unfinished}, [3]int64{1, 1, 0})
	says(t, s.Warnings, "lines are missing or repeated", true)
}

func TestWarmupCountsOnlyInTheCost(t *testing.T) {
	r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 10, Warmup: time.Second}))
	// Merged shards interleave warm-up with the rest.
	for _, due := range []time.Duration{0, 900, 1000, 950, 1100} {
		c := call{due: due * ms, tries: ok(100 * ms), answers: []record.Answer{boolean(0.9, 1)}}
		if due < 1000 {
			c.tries, c.answers = append(refused(503, ms), ok(5*time.Second)...), []record.Answer{boolean(0.9, 0)}
		}
		r.call(c)
	}
	s := r.finish()
	equal(t, "counts", [6]int64{s.Iterations.Total, s.Iterations.Warmup, s.Calls.Total, s.Attempts.Total, s.Quality["even"].Wrong, s.Nodes[0].Visits}, [6]int64{2, 3, 2, 2, 0, 2})
	near(t, "max", s.Calls.Latency.Max, 100, 0)
	near(t, "wall time", s.Wall, 200, 0)
	near(t, "cost", s.Cost, 1500*0.042e-6, 1e-15)
	near(t, "the node's cost", s.Nodes[0].Cost, 1500*0.042e-6, 1e-15)
	near(t, "cost for 1,000 calls", s.CostPer1000, 300*0.042e-3, 1e-15)
	equal(t, "rows", len(s.Timeline.Rows), 2)
}

func TestOnlyTheTargetsFailuresCountAgainstIt(t *testing.T) {
	r := newRig()
	r.call(call{tries: append([]try{{fault: gateway.Stale}}, ok(ms)...)})
	r.call(call{tries: refused(503, ms)})
	r.call(call{tries: []try{{fault: gateway.Abandoned}}})
	r.call(call{tries: []try{{fault: gateway.Exhausted}}})
	s := r.finish()
	near(t, "failure rate", s.Attempts.FailureRate.Value, 0.5, 0)
	near(t, "attempts for a request", s.Attempts.PerRequest, 1, 0)
	equal(t, "attempts", s.Attempts.Total, 5)
	says(t, s.Warnings[:1], "ulimit -n", true)
}

func TestRetryTail(t *testing.T) {
	for name, c := range map[string]struct {
		fast, slow, retried int
		retriedTakes        time.Duration
		want                float64
	}{
		"two of five":        {90, 8, 2, 900 * ms, 0.4},
		"none":               {90, 8, 2, 200 * ms, 0},
		"tied":               {90, 8, 2, 500 * ms, 0.2},
		"tied, and rounded":  {9000, 800, 200, 500 * ms, 0.2},
		"beside a huge rest": {9000, 900, 100, 900 * ms, 0.2},
	} {
		r := newRig()
		for i := range c.fast + c.slow + c.retried {
			switch {
			case i < c.fast:
				r.call(call{tries: ok(100 * ms)})
			case i < c.fast+c.slow:
				r.call(call{tries: ok(500 * ms)})
			default:
				r.call(call{tries: append(refused(503, 0), ok(c.retriedTakes)...)})
			}
		}
		near(t, name, r.finish().RetryTail.SlowestRetried, c.want, 1e-9)
	}
}

func TestDroppedIterationsGiveBothRates(t *testing.T) {
	r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 100}))
	for i := range time.Duration(1001) {
		if i%4 == 1 {
			r.drop(10 * i * ms)
		} else {
			r.call(call{due: 10 * i * ms, tries: ok(ms)})
		}
	}
	says(t, r.finish().Warnings, "cap on unfinished ones was hit: 100/s was asked and 75/s achieved", true)
}

func TestLatenessComesFirstWhenItDistorts(t *testing.T) {
	s := interruptedSummary(t)
	near(t, "the rate held", s.Rate.Achieved, 800, 0.01) // each millisecond of the schedule took 1.25
	says(t, s.Warnings[:1], "held 800/s of the 1,000/s asked", true)

	for _, c := range []call{{late: 3 * ms, tries: ok(time.Second)}, {late: ms / 2, tries: ok(ms / 10)}} {
		r := newRig()
		r.call(c)
		equal(t, "slight lateness distorts", r.finish().Generator.Distorts, false)
	}
}

func TestSaysWhenTheClientsOwnLimitMadeTheLatency(t *testing.T) {
	// One slot and 100 ms a call, with one due every 10 ms: call i waits 90i ms.
	queue := func(calls time.Duration, changes ...func(*record.Run)) *rig {
		one := func(run *record.Run) { run.Client.MaxInFlight, run.MaxCost = 1, 1 }
		r := newRig(append([]func(*record.Run){loaded(record.Load{Shape: shape.OpenLoop, Rate: 100}), one}, changes...)...)
		for i := range calls {
			r.call(call{due: 10 * i * ms, queued: 90 * i * ms, tries: ok(100 * ms)})
		}
		return r
	}
	finds := func(s *reports.Summary, phrase string, want bool) {
		t.Helper()
		says(t, []string{s.Finding}, phrase, want)
	}
	finds(queue(21).finish(), "Calls spent 90% of their time behind max-in-flight 1, queued in the client, and 10/s succeeded of the 100/s asked.", true)
	finds(queue(21, loaded(record.Load{Shape: shape.Burst})).finish(), "behind max-in-flight 1, queued in the client.", true)
	finds(queue(3).finish(), "queued", false) // 90 ms of 190

	finds(queue(21).Summary(), "queued", false) // cut short, so the spend cap may be the cause
	capped := queue(21)
	capped.Add(record.Event{End: &record.End{At: capped.last, Held: 20}})
	finds(capped.Summary(), "queued", false)
}

func TestSaysWhenBatchingHadNothingToMerge(t *testing.T) {
	for _, c := range []struct {
		oneCall bool
		states  []int
		want    bool
	}{{true, []int{0, 0}, true}, {true, []int{1, 2}, true}, {true, []int{1, 2, 1}, false}, {false, []int{0, 0}, false}} {
		r := newRig(func(run *record.Run) { run.Scenario.OneCall = c.oneCall })
		for _, state := range c.states {
			r.call(call{tries: ok(ms), state: state})
		}
		says(t, r.finish().Notes, "no two calls shared a state, so batching had nothing to merge", c.want)
	}
}

func TestWarnsOfACacheAndOfTwoModels(t *testing.T) {
	for again, suspect := range map[time.Duration]bool{ms: true, 150 * ms: false} {
		r := newRig()
		for i := range 60 {
			t := try{took: 200 * ms, status: 200, model: "jev-1.13"}
			if i >= 20 {
				t.took = again
			}
			if i == 59 && suspect {
				t.model = "jev-1.14"
			}
			r.call(call{tries: []try{t}, state: 1 + i%20})
		}
		warnings := r.finish().Warnings
		says(t, warnings, "seems to cache", suspect)
		says(t, warnings, "jev-1.13 ×59, jev-1.14 ×1", suspect)
	}
}

func TestColdWarmAndProviderTimesStandApart(t *testing.T) {
	r := newRig()
	r.call(call{tries: []try{{took: 500 * ms, status: 200, connect: 90 * ms, provider: 300 * ms}}})
	r.call(call{tries: ok(400 * ms)})
	r.call(call{tries: refused(503, ms)})
	a := r.finish().Attempts
	equal(t, "warm, cold, set-up, provider, gateway", [5]figure.Figure{a.Warm.Min, a.Cold.Min, a.Connect.Min, a.Provider.Min, a.Gateway.Min}, [5]figure.Figure{400, 500, 90, 300, 110})
}

func TestALongRunHasBoundedPlots(t *testing.T) {
	const calls = 20000
	r := newRig()
	for i := range time.Duration(calls) {
		r.call(call{due: i * 100 * ms, tries: ok(10*ms + i*ms/100)})
	}
	s := r.finish()
	equal(t, "rows", len(s.Timeline.Rows), 200)
	near(t, "the middle row", figure.Figure(s.Timeline.Rows[100].Call), calls/2, calls/10)
	for _, row := range s.Timeline.Rows {
		equal(t, "a row's only span", row.Segments[0], summary.Segment{Kind: summary.Answered, Start: row.Due, End: row.End})
	}
	equal(t, "step", s.Series.Step, 16*time.Second)
	var ended int64
	for i, p := range s.Series.Points {
		if ended += p.OK; i < calls/160 {
			equal(t, "due in a step", p.Due, 160)
			want := 10 + float64(160*i+79)/100
			near(t, "a step's median", p.P50, want, want/100)
		}
	}
	equal(t, "calls in all steps", ended, calls)
}

func TestTheOrderOfEventsDoesNotMatter(t *testing.T) {
	const calls = 5000
	summary := func(order []int) string {
		r := newRig(asking(even, owner, anger))
		for _, i := range order {
			state := luck.Key(i % 700)
			c := call{due: time.Duration(i) * ms, state: 1 + i%700, tries: ok(time.Duration(1e9 * luck.Key(i).Uniform())),
				answers: []record.Answer{draw(even, state, 1), draw(owner, state, 2), draw(anger, state, 1)}}
			if i%3 == 0 {
				c.tries = append(refused(503, ms), c.tries[:i%2]...)
			}
			r.next = int64(i)
			r.call(c)
		}
		return render(t, reports.WriteJSON, r.finish())
	}
	if diff := cmp.Diff(summary(rand.New(rand.NewPCG(1, 1)).Perm(calls)), summary(rand.New(rand.NewPCG(2, 2)).Perm(calls))); diff != "" {
		t.Error(diff)
	}
}

func TestADamagedRecordIsStillReported(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		number := func() int64 { return []int64{0, 1, 2, -1, 700, 1e9, math.MaxInt64, math.MinInt64}[random.IntN(8)] }
		instant := func() time.Duration { return time.Duration(number()) }
		outcome := func() record.Outcome {
			return []record.Outcome{record.OK, record.OK, record.Failed, record.Cancelled, record.Dropped, "?"}[random.IntN(6)]
		}
		r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Warmup: time.Duration(seed % 2)}))
		for range 1 + seed {
			start := record.CallStart{ID: number(), Iteration: number(), Node: []string{"$", "", "x"}[random.IntN(3)], Due: instant()}
			r.Add([]record.Event{
				{IterationStart: &record.IterationStart{ID: number(), Due: instant()}},
				{CallStart: &start},
				{Attempt: &record.Attempt{Number: int(number()), Calls: []int64{number()}, Start: instant(), End: instant(), Status: int(number())}},
				{Call: &record.Call{CallStart: start, End: instant(), Outcome: outcome(), State: int(number()), Attempts: int(number()),
					Answers: []record.Answer{boolean(float64(number()), int(number()))}}},
				{Node: &record.Node{Path: start.Node, Start: instant(), End: instant(), Outcome: outcome()}},
				{Iteration: &record.Iteration{ID: number(), Due: instant(), End: instant(), Outcome: outcome()}},
			}[random.IntN(6)])
		}
		s := r.Summary()
		gate.Check(s, gates(t, s, "calls.p95<1s", "calls.success>0.5", "iterations.p50<1s"))
		says(t, []string{render(t, reports.WriteText, s)}, "cut short", true)
		equal(t, "the JSON is valid", json.Valid([]byte(render(t, reports.WriteJSON, s))), true)
	}
}

func TestAKilledRunSaysWhyItsSuccessIsLow(t *testing.T) {
	r := newRig()
	for range 6 {
		r.call(call{tries: ok(ms)})
	}
	for range 4 {
		r.call(call{open: true})
	}
	s := r.Summary()
	says(t, []string{s.Finding}, "; none failed, but the run ended with 4 unfinished.", true)
	near(t, "the cost of 1,000 calls of 300 tokens", s.CostPer1000, 300*0.042/1000, 1e-12)
	near(t, "requests for each call", s.Requests.PerCall, 1, 0)
}

func TestAFaultIsGivenAsAReason(t *testing.T) {
	for fault, want := range map[gateway.Fault]string{gateway.Broken: "because the connection broke", gateway.Untrusted: "because no trusted TLS connection"} {
		r := newRig()
		r.call(call{tries: []try{{took: ms, fault: fault}}})
		r.call(call{tries: []try{{took: ms, fault: fault}}})
		says(t, []string{r.Summary().Finding}, "failed, "+want, true)
		r.call(call{tries: refused(503, ms)})
		says(t, []string{r.Summary().Finding}, "failed, most often "+want, true)
	}
}
