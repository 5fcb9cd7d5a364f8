package dispatch_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/record"
)

type vectorReply struct {
	Status    int
	Fault     string
	LatencyMs millis
	Headers   map[string]string
}

type retryVector struct {
	Name    string
	Replies []vectorReply
	Expect  map[string]struct {
		AttemptMs, EarliestAttemptMs []millis
		Outcome                      record.Outcome
		DoneMs                       millis
	}
}

// replying gives the replies in turn, and the last for ever.
func replying(replies ...vectorReply) func(int) (gateway.Reply, time.Duration) {
	return func(n int) (gateway.Reply, time.Duration) {
		v := replies[min(n, len(replies)-1)]
		reply := gateway.Reply{Status: v.Status, Fault: gateway.Fault(strings.Replace(v.Fault, "not-json", string(gateway.BadResponse), 1))}
		if n, err := strconv.Atoi(v.Headers["retry-after-ms"]); err == nil {
			reply.RetryAfter, reply.HasRetryAfter = time.Duration(n)*ms, true
		} else if seconds, err := strconv.Atoi(v.Headers["retry-after"]); err == nil {
			reply.RetryAfter, reply.HasRetryAfter = time.Duration(seconds)*time.Second, true
		}
		return reply, cmp.Or(v.LatencyMs, 100).duration()
	}
}

// askOnce runs one call and returns when its attempts began, in milliseconds.
func askOnce(t *testing.T, o client.Options, luck uint64, replies ...vectorReply) (*rig, []millis) {
	t.Helper()
	r := newRig(t, o, 0)
	r.script = replying(replies...)
	c := r.call(`{}`, 1)
	c.Luck = luck
	r.askAt(0, c)
	r.loop.Run()
	return r, r.starts()
}

func TestRetryVectors(t *testing.T) {
	for _, v := range readVectors[retryVector](t, "retry.json") {
		for preset, want := range v.Expect {
			t.Run(v.Name+"/"+preset, func(t *testing.T) {
				r, starts := askOnce(t, client.Options{Retry: preset, Jitter: new(0.0)}, 0, v.Replies...)
				if got := r.calls[0]; !slices.Equal(starts, want.AttemptMs) || got.Outcome != want.Outcome || got.End != want.DoneMs.duration() {
					t.Errorf("attempts at %d, %s at %v; want %+v", starts, got.Outcome, got.End, want)
				}
				for luck := range uint64(20) {
					_, starts := askOnce(t, client.Options{Retry: preset}, luck, v.Replies...)
					for i, earliest := range want.EarliestAttemptMs {
						if starts[i] < earliest || starts[i] > want.AttemptMs[i] {
							t.Errorf("with jitter, attempts at %d; want %+v", starts, want)
						}
					}
				}
			})
		}
	}
}

func TestPresetsBeyondTheVectors(t *testing.T) {
	after := func(seconds string) vectorReply {
		return vectorReply{Status: 503, Headers: map[string]string{"retry-after": seconds}}
	}
	ok, typesafe := vectorReply{Status: 200}, client.Options{Retry: "typesafe-sdk", Jitter: new(0.0)}
	for name, c := range map[string]struct {
		options client.Options
		replies []vectorReply
		want    []millis
	}{
		"typesafe-sdk doubles from half a second": {typesafe, []vectorReply{{Status: 529}}, []millis{0, 600, 1700}},
		"typesafe-sdk does not retry 409":         {typesafe, []vectorReply{{Status: 409}}, []millis{0}},
		"typesafe-sdk obeys 60 s":                 {typesafe, []vectorReply{after("60"), ok}, []millis{0, 60100}},
		"typesafe-sdk ignores 61 s":               {typesafe, []vectorReply{after("61"), ok}, []millis{0, 600}},
		"typesafe-sdk retries its 10 s timeout":   {typesafe, []vectorReply{{Status: 200, LatencyMs: 11000}, ok}, []millis{0, 10500}},
		"none tries once":                         {client.Options{Retry: "none"}, []vectorReply{{Status: 503}}, []millis{0}},
		"parts can be overridden": {
			client.Options{Retry: "none", Attempts: 4, Backoff: new(10 * ms), MaxBackoff: 30 * ms}, []vectorReply{{Status: 503}}, []millis{0, 110, 230, 360},
		},
		"a stale attempt is resent at once, outside the budget": {client.Options{Retry: "none"}, []vectorReply{{Fault: "stale"}, ok}, []millis{0, 100}},
		"and again": {client.Options{Retry: "none"}, []vectorReply{{Fault: "stale"}, {Fault: "stale"}, ok}, []millis{0, 100, 200}},
	} {
		if _, got := askOnce(t, c.options, 0, c.replies...); !slices.Equal(got, c.want) {
			t.Errorf("%s: attempts at %d, want %d", name, got, c.want)
		}
	}
}

func TestJitterSpreadsWaitsOverAQuarter(t *testing.T) {
	var waits []millis
	for luck := range uint64(300) {
		_, starts := askOnce(t, client.Options{Retry: "typesafe-sdk"}, luck, vectorReply{Status: 503})
		waits = append(waits, starts[1]-100)
	}
	if lo, hi := slices.Min(waits), slices.Max(waits); lo < 375 || lo > 380 || hi < 495 || hi > 500 {
		t.Errorf("waits from %d to %d ms, want 375 to 500", lo, hi)
	}
}

func TestTimeoutIsAFailureWithItsOwnLatency(t *testing.T) {
	r, starts := askOnce(t, client.Options{Retry: "none", Timeout: 2 * time.Second}, 0, vectorReply{Status: 200, LatencyMs: 5000})
	if got := r.calls[0]; len(starts) != 1 || got.Cause != "timeout" || got.End != 2*time.Second {
		t.Errorf("%d attempts; %+v", len(starts), got)
	}
}

func TestNoWaitOutlastsTheDeadline(t *testing.T) {
	r := newRig(t, client.Options{}, 0)
	r.script = replying(vectorReply{Status: 429, Headers: map[string]string{"retry-after": "50"}})
	c := r.call(`{}`, 1)
	r.askAt(0, c)
	r.loop.At(time.Second, c.Expire)
	r.loop.Run()
	if got := r.calls[0]; len(r.sent) != 1 || got.Cause != record.Deadline || got.End != time.Second {
		t.Errorf("%d attempts; %+v", len(r.sent), got)
	}
}

func TestPolicyBounds(t *testing.T) {
	for preset, want := range map[string]struct {
		attempts int
		span     time.Duration
	}{"ai-sdk": {3, 6 * time.Second}, "ai-sdk-outer": {15, 75 * time.Second}, "huncho": {5, 6 * time.Second}, "none": {1, 0}} {
		s, err := dispatch.Resolve(client.Options{Retry: preset}, "")
		if err != nil || s.Attempts != want.attempts || dispatch.Span(s) != want.span {
			t.Errorf("%s: %d attempts over %v (%v), want %v", preset, s.Attempts, dispatch.Span(s), err, want)
		}
	}
}

func TestALateRetryIsLatenessAndNotBackoff(t *testing.T) {
	r := newRig(t, client.Options{Backoff: new(ms)}, 0)
	var err error
	if r.loop, err = loop.NewReal(); err != nil { // whose timers are always a little late
		t.Fatal(err)
	}
	r.client, r.script = dispatch.New(r.loop, r, r, dispatch.Config{Settings: r.settings}), statuses(503)
	call := r.call(`"s"`, 1)
	call.Done = func(*dispatch.Result) { r.loop.Stop() }
	r.askAt(0, call)
	r.loop.Run()
	if got := r.calls[0]; got.Attempts != 2 || got.Backoff != ms {
		t.Errorf("%d attempts with %+v, want 2 with 1ms of backoff", got.Attempts, got.Parts)
	}
}

func TestStaleAttemptsAreNotResentForEver(t *testing.T) {
	if _, got := askOnce(t, client.Options{Retry: "none"}, 0, vectorReply{Fault: "stale"}); len(got) != 101 {
		t.Errorf("%d attempts", len(got))
	}
}

// What no installed SDK can show in a short test. The values are from the libraries' sources, and Node's.
func TestPresetsOnHangsCutOffsAndPastDates(t *testing.T) {
	hang, cut := gateway.Reply{Fault: gateway.Timeout}, gateway.Reply{Status: 200, Fault: gateway.Broken, Unreadable: true}
	past := gateway.Reply{Status: 429, HasRetryAfter: true, RetryAfter: -time.Hour}
	for _, c := range []struct {
		preset string
		first  gateway.Reply
		want   []millis
	}{
		{"ai-sdk", hang, []millis{0, 302_000}}, {"huncho", hang, []millis{0, 300_400}}, {"jevchain", hang, []millis{0, 10_250}},
		{"huncho", cut, []millis{0}}, {"jevchain", cut, []millis{0, 250}},
		{"huncho", past, []millis{0, 400}}, {"jevchain", past, []millis{0, 0}},
	} {
		r, replies := newRig(t, client.Options{Retry: c.preset, Jitter: new(0.0)}, 0), []gateway.Reply{c.first, {Status: 200}}
		r.script = func(int) (gateway.Reply, time.Duration) {
			reply := replies[0]
			replies = replies[1:]
			if reply.Fault == gateway.Timeout {
				return gateway.Reply{Status: 200}, time.Hour
			}
			return reply, 0
		}
		r.askAt(0, r.call(`{}`, 1))
		r.loop.Run()
		if got := r.starts(); !slices.Equal(got, c.want) {
			t.Errorf("%s after %+v: attempts at %d, want %d", c.preset, c.first, got, c.want)
		}
	}
}
