package mockgateway

import (
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

func withFaults(faults string) *Profile {
	return parsed("latency: {median: 100ms, error: 10ms}\nfaults: [" + faults + "]")
}

func ended(cause string) func(*result) bool {
	return func(r *result) bool { return r.Cause() == cause }
}

func invalid(r *result) bool { return r.OK() && r.Answers[0].Invalid != "" }

func TestInjectedRates(t *testing.T) {
	longSimulation(t)
	const n = 100_000
	r := request(0)
	for _, c := range []struct {
		fault string
		rate  float64
		is    func(*result) bool
	}{
		{"errors: {rate: 34%}", 0.34, ended("503")},
		{"errors: {status: 529, rate: 0.001}", 0.001, ended("529")},
		{"errors: {rate: 0.1, per_thousand_tokens: 0.5}", 0.1 + 0.5*0.276, ended("503")},
		{"errors: {rate: 0.1, per_thousand_tokens: 0.5, max: 0.15}", 0.15, ended("503")},
		{"hang: {rate: 0.25%}", 0.0025, func(r *result) bool { return r.OK() && r.took == 300*time.Second+100*ms }},
		{"reset: {rate: 0.02}", 0.02, ended("connection")},
		{"cut_off: {rate: 0.03}", 0.03, ended("connection")},
		{"not_json: {rate: 0.04}", 0.04, ended("bad response")},
		{"missing_answer: {rate: 0.05}", 0.05, invalid},
		{"out_of_range: {rate: 0.06}", 0.06, invalid},
		{"errors: {rate: 0.5}, reset: {rate: 0.5}", 0.25, ended("connection")},
	} {
		trial := newTrial(withFaults(c.fault), 1)
		sent, got := 0, 0
		var next func()
		next = func() {
			start := trial.loop.Now()
			trial.model.Send(gateway.Attempt{Request: r}, func(reply *gateway.Reply) {
				if c.is(&result{Reply: reply, took: trial.loop.Now() - start}) {
					got++
				}
				if sent++; sent < n {
					next()
				}
			})
		}
		next()
		trial.run()
		checkRate(t, c.fault, got, n, c.rate)
	}
}

func TestErrorsInStreaks(t *testing.T) {
	const streaks, each = 1000, 10
	results := every(withFaults("errors: {rate: 0.2, streak: 10s}"), time.Second, streaks*each)
	bad := 0
	for i := range streaks {
		switch count(results[i*each:][:each], ended("503")) {
		case 0:
		case each:
			bad++
		default:
			t.Fatalf("stretch %d failed in part", i)
		}
	}
	checkRate(t, "bad stretches", bad, streaks, 0.2)
}

func TestErrorsGrowWithLoad(t *testing.T) {
	p := parsed("latency: {median: 100ms}\nfaults: [errors: {per_in_flight: 0.02}]")
	const n = 5000
	if got := count(every(p, time.Second, n), ended("503")); got != 0 {
		t.Errorf("%d lone attempts failed", got)
	}
	checkRate(t, "with 10 others in flight", count(every(p, 9500*time.Microsecond, n), ended("503")), n, 0.2)
}

func TestFaultTranscripts(t *testing.T) {
	for _, c := range []struct {
		faults string
		gap    time.Duration
		want   string
	}{
		{"outage: {from: 1s, for: 2s}", time.Second, "200@100ms 503@1.01s 503@2.01s 200@3.1s"},
		{"outage: {status: 529, from: 1s}", time.Second, "200@100ms 529@1.01s 529@2.01s"},
		{"hang: {rate: 1, time: 5s, for: 1s}", time.Second, "200@5.1s 200@1.1s"},
		{"reset: {rate: 1, from: 1s}", time.Second, "200@100ms connection@1.01s"},
		{"rate_limit: {requests: 2, per: 1m}", 10 * time.Second, "200@100ms 200@10.1s 429@20.01s+10s 200@30.1s 429@40.01s+20s"},
		{"rate_limit: {requests: 1, per: 1m, no_retry_after: 1}", 0, "200@100ms 429@10ms"},
		{"rate_limit: {tokens: 600}", 0, "200@100ms 200@100ms 429@10ms+1s"},
		{"rate_limit: {tokens: 100}", 2 * time.Second, "200@100ms 429@2.01s+1s 200@4.1s"},
		{"capacity: {slots: 2, queue: 3}", 0, "200@100ms 200@100ms 200@200ms 200@200ms 200@300ms 503@10ms"},
		{"capacity: {slots: 1, queue: 0, status: 529}", 60 * ms, "200@100ms 529@70ms 200@220ms"},
		{"capacity: {slots: 1, queue: 1}, outage: {for: 1ms}", ms, "503@10ms 200@101ms 503@12ms"},
		{"slow_connect: {time: 50ms}", 100 * ms, "200@150ms 200@250ms 200@300ms 200@400ms"},
	} {
		if got := transcript(every(withFaults(c.faults), c.gap, len(strings.Fields(c.want)))); got != "["+c.want+"]" {
			t.Errorf("%s:\n got %s\nwant [%s]", c.faults, got, c.want)
		}
	}
}

func TestRateLimitPassesItsRate(t *testing.T) {
	results := every(builtInProfile("vercel-free"), time.Second, 6000)
	if got := count(results, ended("200")); got != 4+500 {
		t.Errorf("%d passed in 100 minutes at 5 a minute", got)
	}
	checkRate(t, "Retry-After", count(results, func(r *result) bool { return r.HasRetryAfter }), 6000-504, 0.5)
}

func TestCancelLeavesTheQueue(t *testing.T) {
	trial := newTrial(withFaults("capacity: {slots: 1, queue: 2}"), 1)
	for i := range 3 {
		trial.send(0, gateway.Attempt{Request: request(i)})
	}
	trial.loop.At(10*ms, func() { trial.results[1].cancel() })
	trial.loop.At(20*ms, func() { trial.results[0].cancel() })
	for i := range 3 {
		trial.send(30*ms, gateway.Attempt{Request: request(i)})
	}
	if got, want := transcript(trial.run()), "[none none 200@120ms 200@220ms 200@320ms 503@40ms]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCacheKnowsAStateOnceItIsAnswered(t *testing.T) {
	trial := newTrial(withFaults("cache: {}"), 1)
	trial.send(0, gateway.Attempt{Request: request(1)})
	trial.send(50*ms, gateway.Attempt{Request: request(1)})
	trial.send(200*ms, gateway.Attempt{Request: request(1, team)})
	trial.send(200*ms, gateway.Attempt{Request: request(2)})
	if got, want := transcript(trial.run()), "[200@100ms 200@150ms 200@201ms 200@300ms]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOneBadAnswerLeavesTheOthers(t *testing.T) {
	for _, fault := range []string{"missing_answer: {rate: 1}", "out_of_range: {rate: 1}"} {
		for _, r := range every(withFaults(fault), 0, 30, even, team, urgency) {
			if got := count(r.Answers, func(a jev.Answer) bool { return a.Invalid != "" }); got != 1 {
				t.Fatalf("%s: %d invalid answers", fault, got)
			}
		}
	}
}
