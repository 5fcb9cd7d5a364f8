package dispatch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func TestSpendCapHoldsWithAttemptsInFlight(t *testing.T) {
	const limit = 10_000 // tokens
	for name, c := range map[string]struct {
		latency  time.Duration
		perReply int // tokens that the target bills
		least    int // attempts that the cap should still have allowed
	}{
		"answered":  {100 * ms, 210, 45},
		"timed out": {time.Hour, 276, 25},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, client.Options{}, limit*0.042/1e6)
			r.script = func(int) (gateway.Reply, time.Duration) { return gateway.Reply{Status: 200}, c.latency }
			for i := range 500 {
				r.askAt(0, r.call(fmt.Sprint(i), 1))
			}
			r.loop.Run()
			if n := len(r.sent); n*c.perReply > limit || n < c.least {
				t.Errorf("%d attempts billed %d tokens", n, n*c.perReply)
			}
			if !slices.Equal(r.stops, []record.Stop{record.SpendCap}) {
				t.Errorf("stops: %v", r.stops)
			}
		})
	}
}

func TestCloseRecordsAttemptsInFlightAsBilled(t *testing.T) {
	r := newRig(t, client.Options{MaxInFlight: new(2)}, 0)
	r.askAt(0, r.call(`1`, 1), r.call(`2`, 1), r.call(`3`, 1))
	r.loop.At(10*ms, r.client.Close)
	r.loop.Run()
	if len(r.sent) != 2 || len(r.attempts) != 2 || len(r.calls) != 0 {
		t.Fatalf("%d sent, %d recorded, %d calls ended", len(r.sent), len(r.attempts), len(r.calls))
	}
	// 261 for the request, 1 for the state, 8 for the question and 2 for its nine characters.
	if a := r.attempts[0]; a.Fault != "abandoned" || !a.Estimated || a.InputTokens != 272 {
		t.Errorf("got %+v", a)
	}
}

func TestTargetThatBillsPastTheCapStopsTheClient(t *testing.T) {
	r := newRig(t, client.Options{}, gateway.ListPrice.Of(1000))
	r.script = func(int) (gateway.Reply, time.Duration) {
		return gateway.Reply{Status: 200, Answers: []jev.Answer{{}}, Usage: gateway.Usage{Input: 3000}}, ms
	}
	r.askAt(0, r.call(`1`, 1))
	r.loop.Run()
	if !slices.Equal(r.stops, []record.Stop{record.SpendCap}) || r.calls[0].Outcome != record.OK {
		t.Errorf("stops %v, call %+v", r.stops, r.calls[0])
	}
}

func TestAnErrorThatMayHideABillCountsAgainstTheCapOnly(t *testing.T) {
	// Each request claims 299 tokens: 261, 24 for the question and its two options, and its 14 bytes.
	for status, want := range map[int]int{504: 33, 500: 33, 408: 33, 503: 100, 529: 100, 429: 100, 400: 100} {
		r := newRig(t, client.Options{Retry: "none", NoBatching: true, MaxInFlight: new(1)}, gateway.ListPrice.Of(10_000))
		r.script = func(int) (gateway.Reply, time.Duration) { return gateway.Reply{Status: status}, ms }
		for range 100 {
			r.askAt(0, r.call(`1`, 1))
		}
		r.loop.Run()
		if len(r.sent) != want || r.attempts[0].InputTokens != 0 {
			t.Errorf("%d: %d attempts, want %d; the first is %+v", status, len(r.sent), want, r.attempts[0])
		}
	}
}

func TestATargetThatBillsAnErrorOnceIsTakenToHaveBilledItsLike(t *testing.T) {
	const limit, billed = 10_000, 280 // tokens
	for _, status := range []int{400, 422, 429, 503, 529} {
		r := newRig(t, client.Options{Retry: "none", NoBatching: true, MaxInFlight: new(1)}, gateway.ListPrice.Of(limit))
		r.script = func(n int) (gateway.Reply, time.Duration) {
			reply := gateway.Reply{Status: status}
			if n == 20 {
				reply.Usage.Input = billed
			}
			return reply, ms
		}
		for range 100 {
			r.askAt(0, r.call(`1`, 1))
		}
		r.loop.Run()
		if total := len(r.sent) * billed; total > limit || total < 0.9*limit {
			t.Errorf("%d: %d attempts billed %d tokens", status, len(r.sent), total)
		}
	}
}
