package dispatch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

const ms = time.Millisecond

// millis is a time as the vectors give it.
type millis int64

func inMillis(d time.Duration) millis    { return millis(d / ms) }
func (m millis) duration() time.Duration { return time.Duration(m) * ms }

// A rig is a client on the virtual clock, with a scripted gateway and a transcript of both.
type rig struct {
	dispatch.Observer
	t        *testing.T
	settings dispatch.Settings
	results  map[int64]dispatch.Result
	packedIn map[int64]*jev.Request
	loop     *loop.Loop
	client   *dispatch.Client
	// script gives the nth attempt's reply, from 0, and how long it takes.
	script   func(n int) (gateway.Reply, time.Duration)
	sent     []*exchange
	calls    map[int64]record.Call
	attempts []record.Attempt
	stops    []record.Stop
}

type exchange struct {
	gateway.Attempt
	start, end time.Duration
	result     string
}

func newRig(t *testing.T, o client.Options, maxCost float64) *rig {
	t.Helper()
	settings, err := dispatch.Resolve(o, "")
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, loop: loop.NewVirtual(), calls: map[int64]record.Call{}, results: map[int64]dispatch.Result{}, script: statuses()}
	r.packedIn = map[int64]*jev.Request{}
	r.Observer, r.settings = record.Observer(r), settings
	r.client = dispatch.New(r.loop, r, r, dispatch.Config{Settings: settings, Model: "jev-latest", MaxCost: maxCost})
	r.client.OnStop = func(refusal *gateway.Reply) {
		why := record.KeyRefused
		if refusal == nil {
			why = record.SpendCap
		}
		r.stops = append(r.stops, why)
	}
	return r
}

// statuses answers with these statuses and then with 200, each after 100 ms.
func statuses(list ...int) func(int) (gateway.Reply, time.Duration) {
	return func(n int) (gateway.Reply, time.Duration) {
		if n < len(list) {
			return gateway.Reply{Status: list[n]}, 100 * ms
		}
		return gateway.Reply{Status: 200}, 100 * ms
	}
}

func (r *rig) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	reply, latency := r.script(len(r.sent))
	if n := len(a.Questions); reply.OK() && reply.Answers == nil {
		reply.Usage = gateway.Usage{Input: 200 + 10*n, Output: n}
		for i := range n {
			reply.Answers = append(reply.Answers, wire.BooleanAnswer(float64(i)/100))
		}
	}
	e := &exchange{Attempt: a, start: r.loop.Now()}
	r.sent = append(r.sent, e)
	timer := r.loop.After(latency, func() {
		e.end, e.result = r.loop.Now(), reply.Cause()
		done(&reply)
	})
	return func() bool {
		e.end, e.result = r.loop.Now(), "aborted"
		timer.Stop()
		return false
	}
}

func (r *rig) CallEnded(c *dispatch.Call, result *dispatch.Result) {
	r.results[c.ID], r.packedIn[c.ID] = *result, c.PackedIn()
	r.Observer.CallEnded(c, result)
}

func (r *rig) Add(e record.Event) {
	if e = e.Clone(); e.Attempt != nil {
		r.attempts = append(r.attempts, *e.Attempt)
	}
	if e.Call == nil {
		return
	}
	c := *e.Call
	if _, twice := r.calls[c.ID]; twice {
		r.t.Errorf("call %d ended twice", c.ID)
	}
	r.calls[c.ID] = c
	parts := []time.Duration{c.Late, c.BatchWait, c.LimitWait, c.Connect, c.Wire, c.Backoff}
	var sum time.Duration
	for _, part := range parts {
		sum += part
	}
	if sum != c.End-c.Due || slices.Min(parts) < 0 {
		r.t.Errorf("call %d took %v, but its parts are %+v", c.ID, c.End-c.Due, c.Parts)
	}
}

// call is a call of n boolean questions, q0 and on, about a state.
func (r *rig) call(state string, n int) *dispatch.Call {
	s, err := jev.ParseState([]byte(state))
	if err != nil {
		r.t.Fatal(err)
	}
	q, err := jev.NewQuestion(jev.Boolean, "Is it so?")
	if err != nil {
		r.t.Fatal(err)
	}
	c := &dispatch.Call{State: s}
	for i := range n {
		c.Questions = append(c.Questions, jev.Named{ID: fmt.Sprint("q", i), Question: q})
	}
	return c
}

// askAt asks the calls in one turn.
func (r *rig) askAt(at time.Duration, calls ...*dispatch.Call) {
	r.loop.At(at, func() {
		for _, c := range calls {
			c.Due = at
			r.client.Ask(c)
		}
	})
}

func (r *rig) starts() (starts []millis) {
	for _, e := range r.sent {
		starts = append(starts, inMillis(e.start))
	}
	return starts
}
