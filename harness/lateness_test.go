package harness_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// probe is held up for longer than an attempt may take. The sleeps stand for its work, and order nothing.
const (
	patience = 700 * time.Millisecond
	holdUp   = time.Second
)

func askEven(t *testing.T) *scenarios.Ask {
	t.Helper()
	q, err := jev.NewQuestion(jev.Boolean, "Is n even?")
	if err != nil {
		t.Fatal(err)
	}
	return &scenarios.Ask{Questions: jev.Questions{{ID: "even", Question: q}}}
}

// slowStep holds the loop up once, after it has called begin.
func slowStep(begin func()) *scenarios.Step {
	work := sync.OnceFunc(func() { begin(); time.Sleep(holdUp) })
	return &scenarios.Step{Run: scenarios.Func(func(scenarios.Scope) (any, error) { work(); return 0, nil })}
}

// wantOwnLateness checks that the hold-up was probe's in every figure.
func wantOwnLateness(t *testing.T, s *reports.Summary, advice string) {
	t.Helper()
	const half = figure.Figure(holdUp/time.Millisecond) / 2
	if s.Calls.OK != s.Calls.Total || s.Attempts.Total != s.Calls.Total {
		t.Errorf("%d of %d calls ok, after the attempts %v", s.Calls.OK, s.Calls.Total, s.Attempts.ByStatus)
	}
	if late := s.Generator.Late.Max; late < half || !s.Generator.Distorts {
		t.Errorf("probe was at most %v ms late", late)
	}
	if s.Attempts.Cold.Max > half || s.Attempts.Warm.Max > half || s.Calls.Parts.Wire > half/2 || s.Calls.Parts.LimitWait > half/4 {
		t.Errorf("attempts took up to %v and %v ms; the mean call is %+v", s.Attempts.Cold.Max, s.Attempts.Warm.Max, s.Calls.Parts)
	}
	if len(s.Warnings) == 0 || !strings.HasPrefix(s.Warnings[0], "The generator ran late") || !strings.Contains(s.Warnings[0], advice) {
		t.Errorf("warnings: %q", s.Warnings)
	}
}

func TestAReplyThatWaitsForABusyLoopIsLate(t *testing.T) {
	t.Parallel()
	came, working := make(chan struct{}), make(chan struct{})
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 0 {
			<-came
		} else {
			close(came)
			<-working
		}
		return false
	})
	root := &scenarios.Chain{Steps: []scenarios.Node{askEven(t), slowStep(func() { close(working) })}}
	s := run(t, harness.Config{
		Scenario: scenarios.Options{Root: root}, Target: server.Options,
		Load: harness.Load{Iterations: 2, Deadline: patience}, Client: client.Options{Timeout: patience},
	})
	wantOwnLateness(t, s, "")
}

func TestACallThatWaitsForABusyLoopIsLate(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]scenarios.Node{
		"to be written": askEven(t),
		"after a wait":  &scenarios.Chain{Steps: []scenarios.Node{&scenarios.Wait{For: time.Millisecond}, askEven(t)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			branches := []scenarios.Branch{{Name: "ask", Node: first}, {Name: "work", Node: slowStep(func() {})}}
			s := run(t, harness.Config{
				Scenario: scenarios.Options{Root: &scenarios.Parallel{Branches: branches}}, Target: newParityServer(t, nil).Options,
				Load: harness.Load{Iterations: 1}, Client: client.Options{NoBatching: true, Timeout: patience},
			})
			wantOwnLateness(t, s, "")
		})
	}
}

type lastCall struct{ record.Call }

func (c *lastCall) Add(e record.Event) {
	if e.Call != nil {
		c.Call = *e.Call
	}
}

func TestATargetThatHangsStillTimesOutBehindABusyLoop(t *testing.T) {
	t.Parallel()
	server := newParityServer(t, func(_ http.ResponseWriter, r *http.Request, _ int) bool { <-r.Context().Done(); return true })
	work := &scenarios.Chain{Steps: []scenarios.Node{&scenarios.Wait{For: patience / 2}, slowStep(func() {})}}
	root := &scenarios.Parallel{Branches: []scenarios.Branch{{Name: "ask", Node: askEven(t)}, {Name: "work", Node: work}}}
	var call lastCall
	_, _ = harness.Run(t.Context(), harness.Config{
		Scenario: scenarios.Options{Root: root}, Target: server.Options, Sink: &call,
		Load: harness.Load{Iterations: 1}, Client: client.Options{Retry: "none", Timeout: patience},
	})
	if call.Cause != "timeout" || call.Connect+call.Wire != patience {
		t.Errorf("the target had %v, and the call is %+v", patience, call.Call)
	}
}
