package mockgateway

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

const ms = time.Millisecond

var (
	even    = jev.Named{ID: "even", Question: must.Get(jev.NewQuestion(jev.Boolean, "Is the number even?"))}
	team    = jev.Named{ID: "team", Question: must.Get(jev.NewQuestion(jev.Choice, "Which team?", "billing", "technical", "other"))}
	urgency = jev.Named{ID: "urgency", Question: must.Get(jev.NewQuestion(jev.Score, "How urgent?", "never", "later", "soon", "now"))}
)

func request(n int, questions ...jev.Named) *jev.Request {
	if questions == nil {
		questions = jev.Questions{even}
	}
	text := fmt.Sprintf(`{"n":%d}`, n)
	return &jev.Request{Model: wire.Vercel.Model, State: jev.State{JSON: text, Canonical: text}, Questions: questions}
}

func parsed(text string) *Profile { return must.Get(profile.Parse("test.yaml", []byte(text))) }

func builtInProfile(name string) *Profile { return must.Get(Options{Profile: name}.Resolve("")) }

// A trial sends attempts to a model on the virtual clock.
type trial struct {
	loop    *loop.Loop
	model   gateway.Gateway
	results []*result
}

type result struct {
	*gateway.Reply
	sent, took time.Duration
	cancel     gateway.Cancel
}

func newTrial(p *Profile, seed uint64) *trial {
	l := loop.NewVirtual()
	return &trial{loop: l, model: New(l, p, seed, nil)}
}

func (t *trial) send(at time.Duration, a gateway.Attempt) *result {
	r := &result{sent: at}
	t.results = append(t.results, r)
	t.loop.At(at, func() {
		r.cancel = t.model.Send(a, func(reply *gateway.Reply) { r.Reply, r.took = reply, t.loop.Now()-at })
	})
	return r
}

func (t *trial) run() []*result {
	t.loop.Run()
	return t.results
}

// every sends n attempts on distinct states, a gap apart.
func every(p *Profile, gap time.Duration, n int, questions ...jev.Named) []*result {
	t := newTrial(p, 1)
	for i := range n {
		t.send(time.Duration(i)*gap, gateway.Attempt{Request: request(i, questions...)})
	}
	return t.run()
}

func transcript(results []*result) string {
	var lines []string
	for _, r := range results {
		switch {
		case r.Reply == nil:
			lines = append(lines, "none")
		case r.HasRetryAfter:
			lines = append(lines, fmt.Sprintf("%s@%v+%v", r.Cause(), r.sent+r.took, r.RetryAfter))
		default:
			lines = append(lines, fmt.Sprintf("%s@%v", r.Cause(), r.sent+r.took))
		}
	}
	return fmt.Sprint(lines)
}

func quantile(results []*result, q float64) time.Duration {
	var times []time.Duration
	for _, r := range results {
		if r.OK() {
			times = append(times, r.took)
		}
	}
	slices.Sort(times)
	return times[int(q*float64(len(times)-1))]
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// checkRate fails if got of n is outside the central 99.9% of the binomial distribution.
func checkRate(t *testing.T, what string, got, n int, p float64) {
	t.Helper()
	b := distuv.Binomial{N: float64(n), P: p}
	if b.CDF(float64(got)) < 0.0005 || b.CDF(float64(got-1)) > 0.9995 {
		t.Errorf("%s: %d of %d, want about %.0f", what, got, n, b.Mean())
	}
}

func checkNear(t *testing.T, what string, got, want time.Duration, tolerance float64) {
	t.Helper()
	if ratio := float64(got) / float64(want); ratio < 1-tolerance || ratio > 1+tolerance {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// longSimulation skips a test under -short, as the race detector's run has it: there it takes long and has nothing to find.
func longSimulation(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
}
