package dispatch_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

func TestHedges(t *testing.T) {
	type step struct {
		reply gateway.Reply
		takes time.Duration
	}
	ok, busy := gateway.Reply{Status: 200}, gateway.Reply{Status: 503}
	cold := gateway.Reply{Status: 200, Connect: 90 * ms}
	for _, c := range []struct {
		name    string
		slots   int
		maxCost float64
		script  []step
		want    string
		retries int64
	}{
		{"a quick answer needs none", 0, 0, []step{{ok, 199 * ms}}, "0-199 200", 0},
		{"the hedge wins", 0, 0, []step{{ok, time.Hour}, {cold, 100 * ms}}, "0-300 abandoned, hedge 200-300 200", 0},
		{"the first wins", 0, 0, []step{{cold, 250 * ms}, {ok, 100 * ms}}, "hedge 200-250 abandoned, 0-250 200", 0},
		{"a failure waits for the other", 0, 0, []step{{busy, 250 * ms}, {ok, 100 * ms}}, "0-250 503, hedge 200-300 200", 0},
		{"both fail as one attempt", 0, 0, []step{{ok, time.Hour}, {busy, 10 * ms}, {ok, 100 * ms}},
			"hedge 200-210 503, 0-1000 timeout, 3000-3100 200", 1},
		{"it replaces a stale attempt", 0, 0, []step{{gateway.Reply{Fault: gateway.Stale}, 250 * ms}, {ok, 100 * ms}},
			"0-250 stale, 200-300 200", 0},
		{"no slot", 1, 0, []step{{ok, 500 * ms}}, "0-500 200", 0},
		{"no money", 0, 2e-5, []step{{ok, 500 * ms}}, "0-500 200", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, client.Options{Hedge: 200 * ms, Timeout: time.Second, MaxInFlight: &c.slots}, c.maxCost)
			r.script = func(n int) (gateway.Reply, time.Duration) { return c.script[n].reply, c.script[n].takes }
			r.askAt(0, r.call(`"a"`, 1))
			r.loop.Run()

			var got []string
			var billed float64
			fold := reports.NewFold()
			for _, a := range r.attempts {
				kind := map[bool]string{true: "hedge "}[a.Hedge]
				got = append(got, fmt.Sprintf("%s%d-%d %s", kind, inMillis(a.Start), inMillis(a.End), a.Cause()))
				if a.Cause() == "abandoned" && a.InputTokens == 0 {
					t.Error("the loser was not billed")
				}
				billed += float64(a.InputTokens)
				fold.Add(record.Event{Attempt: &a})
			}
			if transcript := strings.Join(got, ", "); transcript != c.want {
				t.Errorf("got %s, want %s", transcript, c.want)
			}
			call := r.calls[0]
			if call.Outcome != record.OK || call.Attempts != int(1+c.retries) || call.InputTokens != billed {
				t.Errorf("the call is %+v, and its attempts were billed %v tokens", call, billed)
			}
			if requests := fold.Summary().Requests.Total; requests != 1 || fold.Counts().Retries != c.retries {
				t.Errorf("the figures have %d requests and %d retries", requests, fold.Counts().Retries)
			}
		})
	}
}

func TestCancellingACallGivesUpItsHedge(t *testing.T) {
	r := newRig(t, client.Options{Hedge: 50 * ms}, 0)
	early, late := r.call(`"a"`, 1), r.call(`"b"`, 1)
	r.askAt(0, early, late)
	r.loop.At(40*ms, early.Cancel)
	r.loop.At(60*ms, late.Cancel)
	r.loop.Run()
	if len(r.sent) != 3 || r.sent[1].result != "aborted" || r.sent[2].result != "aborted" {
		t.Errorf("attempts began at %v: %+v", r.starts(), r.attempts)
	}
}
