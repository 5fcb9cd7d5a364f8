package harness_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/fit"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
)

// wantAlike holds a prediction against the server itself.
func wantAlike(t *testing.T, c harness.Config, s testservers.Server, file string) {
	t.Helper()
	want, got := actual(t, c, s), predicted(t, c, file)
	g, w := got.Calls, want.Calls
	near := func(got, want figure.Figure) bool { return math.Abs(float64(got/want)-1) <= 0.1 }
	times := near(g.Latency.P50, w.Latency.P50) && near(g.Latency.P95, w.Latency.P95)
	if !times || math.Abs(float64(g.Success.Value-w.Success.Value)) > 0.02 || got.Unfounded {
		t.Errorf("p50 is %v for %v, p95 %v for %v and success %v for %v, with %q extrapolated",
			g.Latency.P50, w.Latency.P50, g.Latency.P95, w.Latency.P95, g.Success.Value, w.Success.Value, got.Extrapolated)
	}
}

func TestRetriesWaitAsLongAsTheTargetAsks(t *testing.T) {
	limited, down := testservers.SlidingWindow, testservers.Outages
	limited.Limit.RetryAfter, down.OutageRetryAfter = 5, 3
	for name, server := range map[string]testservers.Server{"at a limit": limited, "in an outage": down} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fitted := fittedTo(t, loadOf("parity", poisson(20, 2*time.Minute), client.Options{Retry: "none"}), server)
			c := loadOf("parity", poisson(12, 2*time.Minute), client.Options{Retry: "ai-sdk"})
			want, got := actual(t, c, server).Calls.Latency.P95, predicted(t, c, fitted).Calls.Latency.P95
			if math.Abs(float64(got/want)-1) > 0.1 {
				t.Errorf("p95 is %v for %v", got, want)
			}
		})
	}
}

func TestLimitInFlightThatLetsABurstThrough(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Base: 400 * time.Millisecond, Jitter: 0.2, Workers: 4, Room: -1, Racy: true}
	_, file := surveyed(t, server, 30)
	for _, load := range []harness.Load{{Iterations: 30}, poisson(5, 4*time.Minute)} {
		wantAlike(t, loadOf("parity", load, client.Options{Retry: "none"}), server, file)
	}
}

// connecting gives each attempt some microseconds to connect, so that no two arrive at one instant.
type connecting struct {
	gateway.Gateway
	sent time.Duration
}

func (c *connecting) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	c.sent++
	connect := c.sent % 50 * time.Microsecond
	return c.Gateway.Send(a, func(reply *gateway.Reply) {
		reply.Connect = connect
		done(reply)
	})
}

// Only the first of a burst show a cold start at a queue. Taken for a long tail, they would block workers at any time.
func TestColdStartAtAQueue(t *testing.T) {
	t.Parallel()
	server, capacity := testservers.Draw(201)
	c := harness.Config{Seed: 1, Load: harness.Load{Rate: 40}}.Against(func(l *loop.Loop) gateway.Gateway {
		return &connecting{Gateway: server.Virtual(l)}
	})
	result, _, err := watchedSurvey(t.Context(), t, c, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	file := profileFile(t, result)
	if found := strings.Join(result.Profile.Measured, " "); !strings.Contains(found, "cold start of the target takes 2.2") {
		t.Errorf("a cold start takes %v, and it found %q", server.ColdStart, found)
	}
	wantAlike(t, loadOf("parity", poisson(0.75*capacity, 10*time.Minute), client.Options{}), server, file)
}

// A server that works on eight at a time, in step, is fitted well enough for a steady rate but not for a burst.
func TestBurstsThatTheProfileMisses(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Base: 200 * time.Millisecond, PerQuestion: 20 * time.Millisecond, Batch: 8}
	_, file := surveyed(t, server, 20)
	burst := loadOf("parity", harness.Load{Iterations: 14}, client.Options{})
	want, got := actual(t, burst, server).Calls.Latency.P50, predicted(t, burst, file)
	missed := math.Abs(float64(got.Calls.Latency.P50/want)-1) > 0.1
	if !missed || !got.Unfounded || !strings.HasPrefix(got.Cover, "this run with") {
		t.Errorf("p50 is %v for %v, with %+v", got.Calls.Latency.P50, want, got.Gaps)
	}
	if got = predicted(t, loadOf("parity", poisson(10, 2*time.Minute), client.Options{}), file); got.Unfounded {
		t.Errorf("at a steady rate: %q", got.Extrapolated)
	}
}

// A short survey gives up soon, and what it cuts off the tail of a slow target does not hang.
func TestTimeoutInsideTheTail(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Base: 1500 * time.Millisecond, Tail: 0.3}
	c := harness.Config{Seed: 2, Load: harness.Load{Rate: 20, Duration: time.Minute}}.Against(server.Virtual)
	result, _, err := watchedSurvey(t.Context(), t, c, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	c = loadOf("parity", poisson(4, 2*time.Minute), client.Options{Retry: "none", Timeout: 20 * time.Second})
	wantAlike(t, c, server, profileFile(t, result))
}

// A server may read a burst's connections in any order, so that some of the first wait for a worker.
func TestBurstServedOutOfOrderIsNoColdStart(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Workers: 4, Base: 200 * time.Millisecond, Jitter: 0.005}
	c := harness.Config{Seed: 1, Load: harness.Load{Rate: 20, Duration: time.Minute}}
	c = c.Against(func(l *loop.Loop) gateway.Gateway { return &overtaken{Gateway: server.Virtual(l), loop: l} })
	result, _, err := watchedSurvey(t.Context(), t, c, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	wantAlike(t, loadOf("parity", harness.Load{Iterations: 20}, client.Options{}), server, profileFile(t, result))
}

// overtaken holds back the second to fifth of the first burst for a moment.
type overtaken struct {
	gateway.Gateway
	loop     *loop.Loop
	last     time.Duration
	together int
}

func (o *overtaken) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	follows := o.last > 0 && o.last == o.loop.Now()
	o.last = o.loop.Now()
	if !follows || o.together == 4 {
		return o.Gateway.Send(a, done)
	}
	o.together++
	o.loop.After(time.Millisecond, func() { o.Gateway.Send(a, done) })
	return func() (unsent bool) { return false }
}

func TestColdStartThatCameOnlyAtFirst(t *testing.T) {
	t.Parallel()
	server := testservers.ScaleToZero
	server.KeepWarm = time.Hour
	c := loadOf("parity", harness.Load{Iterations: 200, Concurrency: 1}, client.Options{})
	file := fittedTo(t, c, server)
	c.Load.Iterations = 10
	wantAlike(t, c, server, file)
}

// Two bursts that queue behind workers are a bunch of late attempts too, with a rest in the middle.
func TestBurstsAtAQueueAreNoStall(t *testing.T) {
	t.Parallel()
	sample, c := &fit.Sample{}, loadOf("parity", harness.Load{Rate: 2, Duration: 3 * time.Minute}, client.Options{})
	c.Sink = eventFunc(func(e record.Event) {
		if e.Attempt != nil && e.Attempt.Request > 100 && e.Attempt.Request <= 164 {
			a := *e.Attempt
			burst, place := time.Duration(a.Request-101)/32, time.Duration(a.Request-101)%32
			a.Start = 55*time.Second + burst*10*time.Second + place*time.Microsecond
			a.End = a.Start + (1+place/2)*100*time.Millisecond // two workers
			e.Attempt = &a
		}
		sample.Add(e)
	})
	result, err := sample.Fit(t.Context(), actual(t, c, testservers.Server{Base: 100 * time.Millisecond, Jitter: 0.05}))
	if err != nil {
		t.Fatal(err)
	}
	if found := strings.Join(result.Profile.Measured, " "); !strings.Contains(found, "works on 2") || strings.Contains(found, "stall") {
		t.Errorf("it found %q", found)
	}
}

func TestBucketThatTheSurveyNeverDrained(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Base: 100 * time.Millisecond, Jitter: 0.1}
	server.Limit = testservers.Limit{Count: 450, Per: time.Minute, Burst: 450}
	_, file := surveyed(t, server, 10)
	c := loadOf("parity", harness.Load{Rate: 9, Duration: 10 * time.Minute}, client.Options{Retry: "none"})
	want, got := actual(t, c, server), predicted(t, c, file)
	if want.Calls.Success.Value > 0.95 || got.Calls.Success.Value < 1 || !got.Unfounded {
		t.Errorf("success is %v for %v, with %q extrapolated", got.Calls.Success, want.Calls.Success, got.Extrapolated)
	}
	c.Load.Rate, c.Load.Duration = 5, 5*time.Minute
	wantAlike(t, c, server, file)
}

func TestTargetThatBillsFewerTokens(t *testing.T) {
	t.Parallel()
	server := testservers.Server{Base: 100 * time.Millisecond, PerThousandTokens: time.Second, Jitter: 0.1, BillsText: true}
	c := loadOf("parity", poisson(5, time.Minute), client.Options{})
	for i := range 10 {
		c.Scenario.Inputs = append(c.Scenario.Inputs, strings.Repeat("some words ", 1+10*i))
	}
	file := fittedTo(t, c, server)
	wantAlike(t, c, server, file)
	if want, got := actual(t, c, server).Cost, predicted(t, c, file).Cost; math.Abs(float64(got/want)-1) > 0.05 {
		t.Errorf("the cost is %v for %v", got, want)
	}
}

// When about one call in twenty is retried, p95 is either an attempt's time or a retry's, and no survey can say which.
func TestPercentileAtTheEdgeOfTheRetriedCalls(t *testing.T) {
	c := loadOf("parity", poisson(5, 20*time.Minute), client.Options{Retry: "ai-sdk"})
	c.Require = []string{"calls.p95<1s"}
	for share, want := range map[float64]stats.Verdict{0.02: stats.Yes, 0.05: stats.CannotTell, 0.1: stats.No} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			server := testservers.Server{Base: 100 * time.Millisecond, Jitter: 0.1, FailShare: share}
			_, file := surveyed(t, server, 10)
			got := predicted(t, c, file)
			warned := strings.Contains(strings.Join(got.Warnings, " "), "cannot tell p95")
			if gate := got.Gates[0]; gate.Verdict != want || warned != (want == stats.CannotTell) {
				t.Errorf("got %+v, with the warnings %q", gate, got.Warnings)
			}
		})
	}
}

// A comparison is no surer than its profile: of a percentile at that edge, or of failures too rare to have shown.
func TestComparisonAllowsForTheLuckOfItsSurvey(t *testing.T) {
	for name, c := range map[string]struct {
		failShare float64
		seed      uint64
		retry     string
		want      compare.Judgement
	}{
		"about a twentieth":   {0.042, 2, "typesafe-sdk", compare.Inconclusive},
		"far more retried":    {0.12, 0, "typesafe-sdk", compare.Better},
		"far fewer retried":   {0.01, 0, "typesafe-sdk", compare.Equivalent},
		"no failure was seen": {0, 0, "none", compare.Inconclusive},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testservers.Server{Seed: c.seed, Base: 100 * time.Millisecond, Jitter: 0.1, FailShare: c.failShare}
			_, file := surveyed(t, server, 4)
			var variants []harness.Variant
			for _, retry := range []string{"ai-sdk", c.retry} {
				config := loadOf("parity", poisson(1.5, 30*time.Minute), client.Options{Retry: retry})
				config.Simulate, config.Mock.Profile = true, file
				settings := []compare.Setting{{Flag: "retry", Value: retry}}
				variants = append(variants, harness.Variant{Config: config, Settings: settings})
			}
			got, err := harness.Compare(t.Context(), harness.CompareConfig{Rounds: 5, Variants: variants})
			if got == nil {
				t.Fatal(err)
			}
			asks := strings.Contains(got.Finding, "longer survey")
			if got.Variants[1].Verdict != c.want || asks != (c.want == compare.Inconclusive) {
				t.Errorf("it is %s: %s", got.Variants[1].Verdict, got.Finding)
			}
		})
	}
}

// changing is one server until a time, and then another.
type changing struct {
	loop          *loop.Loop
	at            time.Duration
	before, after gateway.Gateway
}

func (c changing) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	if c.loop.Now() < c.at {
		return c.before.Send(a, done)
	}
	return c.after.Send(a, done)
}

// With one attempt in twenty slow, p95 varies so much by chance that it alone would excuse any miss.
func TestCheckCatchesATailThatGrew(t *testing.T) {
	t.Parallel()
	before := testservers.Server{Base: 100 * time.Millisecond, Jitter: 0.1, SlowShare: 0.045, SlowTimes: 2}
	after := before
	after.SlowShare = 0.15
	c := harness.Config{Seed: 1, Load: harness.Load{Rate: 15}}.Against(func(l *loop.Loop) gateway.Gateway {
		return changing{l, 255 * time.Second, before.Virtual(l), after.Virtual(l)}
	})
	result, _, err := watchedSurvey(t.Context(), t, c, func(int) {})
	if err != nil || !slices.Contains(result.Profile.Range.Doubts, "the profile missed the measured p95") {
		t.Errorf("got %+v with the doubts %q: %v", result.Check, result.Profile.Range.Doubts, err)
	}
}

// A starved machine stops probe for a time, and a server beside it too. That is no stall or queue of the target's.
func TestStallsOfProbeItselfAreNotFitted(t *testing.T) {
	for stall, doubted := range map[time.Duration]bool{600 * time.Millisecond: false, 3500 * time.Millisecond: true} {
		t.Run(stall.String(), func(t *testing.T) {
			t.Parallel()
			const every = 5 * time.Second
			delay := func(at time.Duration) time.Duration { return max(stall-at%every, 0) }
			sample, late := &fit.Sample{}, map[int64]time.Duration{}
			c := loadOf("parity", poisson(10, 2*time.Minute), client.Options{})
			c.Sink = eventFunc(func(e record.Event) {
				if e.Attempt != nil {
					a := *e.Attempt
					late[a.Request] = delay(a.Start)
					a.Start, a.End = a.Start+late[a.Request], a.End+late[a.Request]
					a.End += delay(a.End)
					e.Attempt = &a
				} else if e.Call != nil {
					call := *e.Call
					call.Late = late[call.Request]
					e.Call = &call
				}
				sample.Add(e)
			})
			summary := actual(t, c, testservers.Server{Base: 200 * time.Millisecond, Jitter: 0.1})
			result, err := sample.Fit(t.Context(), summary)
			if err != nil {
				t.Fatal(err)
			}
			p := result.Profile
			plain := p.Faults == nil && p.Latency.Load == nil && p.Latency.Sigma < 0.07
			if doubted != strings.Contains(strings.Join(p.Range.Doubts, " "), "ran late") || !doubted && !plain {
				t.Errorf("it found %q, with the doubts %q", p.Measured, p.Range.Doubts)
			}
		})
	}
}

// The mock's own profile has a step in its load curve, and refuses one attempt in 25,000 by chance.
func TestRareErrorsAreNoLimit(t *testing.T) {
	t.Parallel()
	c := harness.Config{Seed: 1, Simulate: true, Load: harness.Load{Rate: 130, Duration: 3 * time.Minute}}
	c.Mock.Faults = []string{"errors: {status: 529, rate: 0.05%}"}
	result, _, err := watchedSurvey(t.Context(), t, c, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	found := strings.Join(result.Profile.Measured, " ")
	if !strings.Contains(found, "get a 529") || !strings.Contains(found, "at 16, 3") || result.Profile.Range.Doubts != nil {
		t.Errorf("it found %q, with the doubts %q", found, result.Profile.Range.Doubts)
	}
}

// The rate holds for when requests reach the target, whatever held some of them back.
func TestSurveyKeepsToItsRateWhenHeldBack(t *testing.T) {
	wantRate := func(t *testing.T, attempts []record.Attempt, rate int) {
		var arrivals []time.Duration
		for _, a := range attempts {
			arrivals = append(arrivals, a.Start+a.Connect)
		}
		slices.Sort(arrivals)
		for i := rate; i < len(arrivals); i++ {
			if arrivals[i]-arrivals[i-rate] < time.Second {
				t.Fatalf("%d attempts came from %v to %v", rate+1, arrivals[i-rate], arrivals[i])
			}
		}
	}
	t.Run("by a new connection", func(t *testing.T) {
		t.Parallel()
		c := harness.Config{Simulate: true, Load: harness.Load{Rate: 2, Duration: time.Minute}}
		c.Mock.Faults = []string{"slow_connect: {time: 300ms}", "reset: {rate: 20%}"}
		_, attempts, _ := watchedSurvey(t.Context(), t, c, func(int) {})
		wantRate(t, attempts, 2)
	})
	t.Run("by a stall", func(t *testing.T) {
		t.Parallel()
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		var attempts []record.Attempt
		c := harness.Config{Load: harness.Load{Rate: 1}}
		c.Target.Target = testservers.Server{Base: time.Millisecond}.Listen(t)
		c.Sink = eventFunc(func(e record.Event) {
			if e.IterationStart != nil && attempts == nil {
				time.Sleep(400 * time.Millisecond) // the stall
			}
			if e.Attempt != nil {
				attempts = append(attempts, *e.Attempt)
			}
			if len(attempts) == 2 {
				interrupt()
			}
		})
		plan, err := harness.PrepareSurvey(c, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = plan.Run(ctx) // it is interrupted
		wantRate(t, attempts, 1)
	})
}
