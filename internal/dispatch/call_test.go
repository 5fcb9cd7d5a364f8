package dispatch_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func answering(answers ...jev.Answer) func(int) (gateway.Reply, time.Duration) {
	return func(int) (gateway.Reply, time.Duration) {
		return gateway.Reply{Status: 200, Answers: answers}, 100 * ms
	}
}

func TestInvalidAnswerFailsOnlyItsOwnCall(t *testing.T) {
	r := newRig(t, client.Options{}, 0)
	bad := jev.Answer{Invalid: "the probability is 1.2"}
	r.script = answering(wire.BooleanAnswer(0.1), bad, wire.BooleanAnswer(0.9), wire.BooleanAnswer(0.8), bad)
	a, b, c := r.call(`{}`, 2), r.call(`{}`, 1), r.call(`{}`, 2)
	a.Labels, b.Labels, c.Labels, c.Spare = []int{0, 0}, []int{1}, []int{0, 1}, 1
	r.askAt(0, a, b, c)
	r.loop.Run()

	if got := r.calls[0]; got.Outcome != record.Failed || got.Cause != record.InvalidAnswer || len(got.Answers) != 0 {
		t.Errorf("the call with the invalid answer: %+v", got)
	}
	for id, want := range map[int64][]record.Answer{
		1: {{Question: "q0", Pick: 1, Label: 1, Value: 0.9}},
		2: {{Question: "q0", Pick: 1, Label: 0, Value: 0.8}},
	} {
		if diff := cmp.Diff(want, r.calls[id].Answers); diff != "" {
			t.Errorf("call %d (-want +got):\n%s", id, diff)
		}
	}
}

func TestMembersFailTogetherThoughTheFirstCancelsTheRest(t *testing.T) {
	r := newRig(t, client.Options{Retry: "none"}, 0)
	r.script = statuses(503)
	a, b := r.call(`{}`, 1), r.call(`{}`, 1)
	a.Done = func(*dispatch.Result) { b.Cancel() }
	b.Done = func(*dispatch.Result) { t.Error("Done ran after Cancel") }
	r.askAt(0, a, b)
	r.loop.Run()
	if got := r.calls[1]; got.Outcome != record.Failed || got.Cause != "503" {
		t.Errorf("the second member: %+v", got)
	}
}

func TestPartsSayWhereTheTimeWent(t *testing.T) {
	r := newRig(t, client.Options{Window: 5 * ms, MaxInFlight: new(1)}, 0)
	r.script = func(n int) (gateway.Reply, time.Duration) {
		return []gateway.Reply{{Status: 200}, {Status: 429, Lag: ms, Connect: 30 * ms}, {Status: 200}}[n], 100 * ms
	}
	r.askAt(0, r.call(`1`, 1), r.call(`2`, 1))
	r.loop.Run()
	want := record.Parts{Late: ms, BatchWait: 5 * ms, LimitWait: 100 * ms, Connect: 30 * ms, Wire: 169 * ms, Backoff: 2 * time.Second}
	if got := r.calls[1]; got.Parts != want || got.Outcome != record.OK || got.Attempts != 2 {
		t.Errorf("got %+v, want parts %+v", got, want)
	}
}

func TestCancelledSiblingsAreNotSentForNothing(t *testing.T) {
	r := newRig(t, client.Options{MaxInFlight: new(1)}, 0)
	a, b, c := r.call(`1`, 1), r.call(`2`, 1), r.call(`3`, 1)
	r.askAt(0, a, b, c)
	r.loop.At(10*ms, func() { a.Cancel(); b.Cancel() })
	r.loop.Run()
	if len(r.sent) != 2 || r.sent[1].State != c.State || r.sent[1].start != 10*ms {
		t.Errorf("attempts began at %v", r.starts())
	}
}

func TestEveryCallEndsOnceAndTheLimitHolds(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		instant := func(name string) time.Duration { return time.Duration(rapid.IntRange(0, 400).Draw(rt, name)) * ms }
		limit := rapid.IntRange(1, 4).Draw(rt, "limit")
		r := newRig(t, client.Options{
			Retry: rapid.SampledFrom(dispatch.Presets()).Draw(rt, "preset"), Window: instant("window") / 10, MaxQuestions: 4,
			MaxInFlight: &limit, Timeout: 300 * ms,
		}, 0)
		r.script = func(int) (gateway.Reply, time.Duration) {
			if n := len(r.sent) + 1 - len(r.attempts); n > limit {
				rt.Errorf("%d attempts in flight", n)
			}
			replies := []gateway.Reply{{Status: 200}, {Status: 503}, {Status: 400}, {Fault: gateway.Stale}, {Fault: gateway.Broken}}
			return rapid.SampledFrom(replies).Draw(rt, "reply"), instant("latency")
		}
		n := rapid.IntRange(1, 20).Draw(rt, "calls")
		for range n {
			c, at := r.call(fmt.Sprint(rapid.IntRange(0, 2).Draw(rt, "state")), rapid.IntRange(0, 5).Draw(rt, "questions")), instant("at")
			r.askAt(at, c)
			if rapid.Bool().Draw(rt, "cancel") {
				r.loop.At(at+instant("after"), c.Cancel)
			}
		}
		r.loop.Run()
		if len(r.calls) != n || len(r.attempts) != len(r.sent) || !r.client.Idle() {
			rt.Errorf("%d of %d calls and %d of %d attempts ended", len(r.calls), n, len(r.attempts), len(r.sent))
		}
	})
}
