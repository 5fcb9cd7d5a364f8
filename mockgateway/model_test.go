package mockgateway

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/jev"
)

func manyQuestions(n int) jev.Questions {
	questions := make(jev.Questions, n)
	for i := range questions {
		questions[i] = jev.Named{ID: strconv.Itoa(i), Question: even.Question}
	}
	return questions
}

func TestProfilesGiveThePublishedTimes(t *testing.T) {
	longSimulation(t)
	for _, c := range []struct {
		profile           string
		atOnce, questions int
		p50, p95          time.Duration
	}{
		{"direct", 1, 1, 186 * ms, 266 * ms},
		{"direct", 64, 1, 359 * ms, 0},
		{"vercel", 1, 1, 467 * ms, 693 * ms},
		{"vercel-free", 1, 1, 467 * ms, 693 * ms},
		{"vercel-burst", 1, 1, 467 * ms, 0},
		{"vercel-burst", 50, 1, 1230 * ms, 0},
		{"openrouter", 1, 4, 426 * ms, 0},
		{"openrouter", 1, 124, 436 * ms, 0},
		{"openrouter", 1, 800, 985 * ms, 0},
		{"self-hosted", 1, 1, 17 * ms, 0},
		{"self-hosted", 1, 50, 519 * ms, 0},
		{"outage", 1, 1, 186 * ms, 266 * ms},
	} {
		trial, questions := newTrial(builtInProfile(c.profile), 1), manyQuestions(c.questions)
		for i := range max(3000/c.questions, 300) {
			trial.send(time.Duration(i/c.atOnce)*time.Hour, gateway.Attempt{Request: request(i, questions...)})
		}
		results := trial.run()
		checkNear(t, c.profile+" p50", quantile(results, 0.5), c.p50, 0.04)
		if c.p95 > 0 {
			checkNear(t, c.profile+" p95", quantile(results, 0.95), c.p95, 0.04)
		}
	}
}

// burst makes 50 calls at once with the AI SDK's retries, and returns the sorted times of those that succeeded.
func burst(p *Profile, seed uint64) (times []time.Duration) {
	t := newTrial(p, seed)
	var try func(r *jev.Request, waits []time.Duration)
	try = func(r *jev.Request, waits []time.Duration) {
		t.model.Send(gateway.Attempt{Request: r}, func(reply *gateway.Reply) {
			if reply.OK() {
				times = append(times, t.loop.Now())
			} else if len(waits) > 0 {
				t.loop.After(waits[0], func() { try(r, waits[1:]) })
			}
		})
	}
	for i := range 50 {
		t.loop.At(time.Duration(i)*2*ms, func() { try(request(i), []time.Duration{2 * time.Second, 4 * time.Second}) })
	}
	t.run()
	return times
}

func TestVercelBurstResemblesTheMeasuredBurst(t *testing.T) {
	const seeds = 300
	var bursts [][]time.Duration
	p := builtInProfile("vercel-burst")
	for seed := range uint64(seeds) {
		bursts = append(bursts, burst(p, seed))
	}
	within := func(d, low, high time.Duration) bool { return d >= low*ms && d <= high*ms }
	for _, c := range []struct {
		what  string
		least float64
		holds func([]time.Duration) bool
	}{
		{"47 to 49 return", 0.65, func(b []time.Duration) bool { return len(b) >= 47 && len(b) <= 49 }},
		{"even the first is slow", 0.95, func(b []time.Duration) bool { return b[0] > 800*ms }},
		{"the median is 1.1 to 1.4 s", 0.9, func(b []time.Duration) bool { return within(b[len(b)/2], 1100, 1400) }},
		{"the maximum is 6.9 to 7.8 s", 0.9, func(b []time.Duration) bool { return within(slices.Max(b), 6900, 7800) }},
	} {
		share := float64(count(bursts, c.holds)) / seeds
		if t.Logf("%s: %.2f", c.what, share); share < c.least {
			t.Errorf("%s in only %.0f%% of the seeds", c.what, 100*share)
		}
	}
}

func TestLuckFixesTheDrawsWhateverTheOrder(t *testing.T) {
	p := parsed("latency: {median: 100ms, sigma: 0.5}\nfaults: [errors: {rate: 0.5}]")
	var attempts []gateway.Attempt
	for i := range 20 {
		attempts = append(attempts, gateway.Attempt{Request: request(i), Luck: uint64(1000 + i)})
	}
	forward := ask(p, 1, attempts...)
	slices.Reverse(attempts)
	backward := ask(p, 1, attempts...)
	slices.Reverse(backward)
	if a, b := transcript(forward), transcript(backward); a != b {
		t.Errorf("forward %s\nbackward %s", a, b)
	}
}

func TestCancelFreesTheLoad(t *testing.T) {
	trial := newTrial(parsed("latency: {median: 100ms, load: [{in_flight: 3, median: 300ms}]}"), 1)
	first := trial.send(0, gateway.Attempt{Request: request(0)})
	second := trial.send(0, gateway.Attempt{Request: request(1)})
	trial.loop.At(10*ms, func() { first.cancel(); first.cancel() })
	trial.loop.At(500*ms, func() { second.cancel() }) // after its end
	for i := range 4 {
		trial.send(time.Second, gateway.Attempt{Request: request(i)})
	}
	if got, want := transcript(trial.run()), "[none 200@200ms 200@1.1s 200@1.2s 200@1.3s 200@1.3s]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsageAndTokenLimits(t *testing.T) {
	if got := every(&Profile{}, 0, 1)[0].Usage; got != (gateway.Usage{Input: 276, Output: 20}) {
		t.Errorf("an even-or-odd call used %+v", got)
	}
	words := func(tokens int) string { return strings.Repeat("word ", tokens*49/50) }
	long := jev.Named{ID: "long", Question: must.Get(jev.NewQuestion(jev.Boolean, words(20_000)))}
	for _, c := range []struct {
		state     int
		questions jev.Questions
		status    int
	}{
		{32_000, jev.Questions{even}, 200},
		{33_000, jev.Questions{even}, 400},
		{13_000, jev.Questions{long}, 400},
		{5000, jev.Questions{long, long, long}, 200},
		{6000, jev.Questions{long, long, long}, 400},
		{1, manyQuestions(1000), 200},
	} {
		r := &jev.Request{State: jev.TextState(words(c.state)), Questions: c.questions}
		if got := ask(&Profile{}, 1, gateway.Attempt{Request: r})[0]; got.Status != c.status {
			t.Errorf("a state of %d tokens and %d questions: status %d, want %d", c.state, len(c.questions), got.Status, c.status)
		}
	}
}
