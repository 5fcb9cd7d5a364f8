//go:build linux

package remote_test

import (
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
)

// resending sends n attempts one after another, resends the stale ones as the client does, and counts the faults.
func resending(r *rig, n int) map[gateway.Fault]int {
	faults, done := map[gateway.Fault]int{}, make(chan bool)
	var send func(a gateway.Attempt, resend bool)
	send = func(a gateway.Attempt, resend bool) {
		r.transport.Send(a, func(reply *gateway.Reply) {
			faults[reply.Fault]++
			switch {
			case resend && reply.Connect == 0:
				r.t.Errorf("a resend went on an old connection: %+v", reply)
				close(done)
			case reply.Fault == gateway.Stale:
				send(a, true)
			case faults[""]+faults[gateway.Broken] < n:
				send(parity(), false)
			default:
				close(done)
			}
		})
	}
	r.loop.Post(func() { send(parity(), false) })
	await(r.t, done)
	return faults
}

func TestIdleConnectionsThatWereClosed(t *testing.T) {
	for _, route := range routes[:2] {
		s := route.serve(t, answerHandler)
		r := newRig(t, must.Get(remote.Resolve(s.options)), 3)
		for range 20 {
			r.wantOK()
			s.CloseClientConnections()
			if faults := resending(r, 1); faults[""] != 1 {
				t.Errorf("%s: %v", route.name, faults)
			}
		}
		if got := s.requests.Load(); got != 40 {
			t.Errorf("%s: 40 calls made %d requests", route.name, got)
		}
	}
}

func TestTargetThatClosesAfterEveryReplyWithoutNotice(t *testing.T) {
	s := route{}.serve(t, func(w http.ResponseWriter, _ *http.Request) { hijack(w, wholeResponse).Close() })
	r := s.rig(t)
	// The first such close can pass for a dropped request; those after one was seen cannot.
	resending(r, 20)
	if faults := resending(r, 200); faults[""] < 190 || s.requests.Load() > 220 {
		t.Errorf("%v in %d requests", faults, s.requests.Load())
	}
}

// The reader may not have seen a close that came with the reply. The next attempt must not pay for that.
func TestTargetThatClosesAfterSomeRepliesWithoutNotice(t *testing.T) {
	for _, route := range routes[:2] {
		var served atomic.Int64
		closed := make(chan bool, 1)
		s := route.serve(t, func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1)%4 != 0 {
				answerHandler(w, r)
				return
			}
			hijack(w, wholeResponse).Close()
			closed <- true
		})
		r := s.rig(t)
		for range 10 {
			if faults := resending(r, 4); faults[""] != 4 {
				t.Fatalf("%s: %v", route.name, faults)
			}
			await(t, closed)
		}
	}
}

func TestOutOfDescriptors(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		r := route.serve(t, answerHandler).rig(t)
		var limit syscall.Rlimit
		if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) }()
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}); err != nil {
			t.Fatal(err)
		}
		wantFault(t, r.send(parity()), gateway.Exhausted, "raise `ulimit -n`")
	})
}
