package remote

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/transport"
)

// From outside, a close crosses a request only by chance. Here a connection
// has no reader until the request is written, so it always does.
func TestCloseThatCrossesARequestIsStale(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"answers":{}}`) }))
	accepted := make(chan net.Conn, 3)
	server.Config.ConnState = func(c net.Conn, state http.ConnState) {
		if state == http.StateNew {
			accepted <- c
		}
	}
	server.Start()
	defer server.Close()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	endpoint, err := ResolveMock(transport.Options{}, server.URL)
	check(err)
	l, err := loop.NewReal()
	check(err)
	tr := New(l, endpoint)
	defer tr.Close()
	pool := tr.pool.(*directPool)

	check(tr.Preconnect(t.Context(), 1)) // one that the resend must pass over
	<-accepted
	dead, err := pool.dial(t.Context())
	check(err)
	check((<-accepted).Close())
	if _, err := dead.socket.Read(make([]byte, 1)); err == nil {
		t.Fatal("the connection is open")
	}
	pool.idle = append(pool.idle, dead)

	attempt := gateway.Attempt{Request: &jev.Request{State: jev.TextState("s")}}
	var first, second gateway.Reply
	tr.Send(attempt, func(r *gateway.Reply) {
		first = *r
		tr.Send(attempt, func(r *gateway.Reply) { second = *r; l.Stop() })
	})
	l.Post(func() { go dead.serve() }) // after the write, which Send has posted
	l.Run()
	if first.Fault != gateway.Stale || !second.OK() || second.Connect == 0 {
		t.Errorf("got %+v and then %+v, want a stale attempt and then an answer on a new connection", first, second)
	}
}
