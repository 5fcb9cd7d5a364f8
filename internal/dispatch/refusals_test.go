package dispatch_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
)

func TestARefusedKeyIsToldFromRefusedRequests(t *testing.T) {
	var (
		badKey   = gateway.Reply{Status: 401}
		noCredit = gateway.Reply{Status: 402}
		noKey    = gateway.Reply{Status: 403, Message: "Must supply an API key!"}
		firewall = gateway.Reply{Status: 403, Message: "Attention Required!"}
		quoting  = gateway.Reply{Status: 403, Message: "Blocked: cat ~/.ssh/key", NotJSON: true}
		busy     = gateway.Reply{Status: 402, HasRetryAfter: true, RetryAfter: time.Second}
	)
	const states, forEver = 200, 200
	for name, c := range map[string]struct {
		refusal   gateway.Reply
		from, to  int // the states that are refused
		inFlight  int
		callsEach int
		stopsAt   int // attempts; 0 for never
	}{
		"a bad key":                             {badKey, 0, forEver, 1, 1, 1},
		"a bad key, 8 at a time":                {badKey, 0, forEver, 8, 1, 8},
		"no credit":                             {noCredit, 0, forEver, 1, 1, 1},
		"no key":                                {noKey, 0, forEver, 1, 1, 1},
		"a key that is revoked":                 {badKey, 10, forEver, 1, 1, 13},
		"a firewall that blocks all":            {firewall, 0, forEver, 1, 1, 5},
		"a firewall that blocks all, 8 at once": {firewall, 0, forEver, 8, 1, 12},
		"a firewall that comes to block all":    {firewall, 10, forEver, 1, 1, 30},
		"a 402 that never passes":               {busy, 0, forEver, 1, 1, 20},
		"a stray 401":                           {badKey, 10, 11, 1, 1, 0},
		"a stray 401 that comes back first":     {badKey, 0, 1, 8, 1, 0},
		"the first state is blocked":            {firewall, 0, 1, 1, 1, 0},
		"by a page that quotes it":              {quoting, 0, 1, 1, 1, 0},
		"and asked about many times":            {firewall, 0, 1, 1, 30, 0},
		"blocked states that come back first":   {firewall, 0, 60, 0, 1, 0},
		"a row of blocked states":               {firewall, 10, 25, 1, 1, 0},
		"a 402 that passes":                     {busy, 0, 6, 1, 1, 0},
	} {
		r := newRig(t, client.Options{Retry: "ai-sdk-outer", NoBatching: true, MaxInFlight: &c.inFlight}, 0)
		r.script = func(n int) (gateway.Reply, time.Duration) {
			if state := n / c.callsEach; state >= c.from && state < c.to {
				return c.refusal, 10 * ms
			}
			return gateway.Reply{Status: 200}, 100 * ms
		}
		for i := range states * c.callsEach {
			r.askAt(0, r.call(strconv.Itoa(i/c.callsEach), 1))
		}
		r.loop.Run()
		got, want := fmt.Sprint(len(r.sent), r.stops), fmt.Sprint(c.stopsAt, []record.Stop{record.KeyRefused})
		if c.stopsAt == 0 {
			want = fmt.Sprint(states*c.callsEach, []record.Stop{})
		}
		if got != want || slices.ContainsFunc(r.attempts, func(a record.Attempt) bool { return a.Number > 1 }) {
			t.Errorf("%s: attempts and stops %s, want %s and no retry", name, got, want)
		}
	}
}
