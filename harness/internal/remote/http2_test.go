//go:build unix

package remote_test

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/transport"
)

// nginx puts a real server, speaking HTTP/2 over TLS, in front of upstream.
func nginx(t *testing.T, upstream, directives string) transport.Options {
	certificate, authority := privateCertificate()
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must.Get(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})
	ca := writeFile(t, authority)
	address := testservers.Nginx(t, "", fmt.Sprintf("ssl http2; ssl_certificate %s; ssl_certificate_key %s; %s location / { proxy_pass %s; }",
		ca, writeFile(t, string(key)), directives, upstream))
	return transport.Options{Target: "https://" + address + "/v1/evaluate", CA: ca, HTTP2: true}
}

func TestBurstPastNginxsLimitOnStreamsIsAllInFlightAtOnce(t *testing.T) {
	for _, limit := range []int{1, 32, 100, 32, 32} {
		var arrived sync.WaitGroup
		n := min(limit*10, 150)
		arrived.Add(n)
		s := route{}.serve(t, func(w http.ResponseWriter, r *http.Request) { arrived.Done(); arrived.Wait(); answerHandler(w, r) })
		r := newRig(t, must.Get(remote.Resolve(nginx(t, s.URL, fmt.Sprintf("http2_max_concurrent_streams %d;", limit)))), 0)
		var pending []chan *gateway.Reply
		for range n {
			replies, _ := r.start(parity())
			pending = append(pending, replies)
		}
		for _, replies := range pending {
			if reply := await(t, replies); !reply.OK() { // not even stale
				t.Fatalf("with a limit of %d: %+v", limit, reply)
			}
		}
	}
}

func TestStreamsThatNginxRefusesOnGoingAwayAreResentAndNotBilled(t *testing.T) {
	for each, n := range map[int]int{50: 300, 5: 100, 1: 20} {
		s := route{}.serve(t, answerHandler)
		wantAllAnswered(t, burst(t, nginx(t, s.URL, fmt.Sprintf("keepalive_requests %d;", each)), n))
		if got := s.requests.Load(); got != int64(n) {
			t.Errorf("with %d to a connection, %d calls made %d requests", each, n, got)
		}
	}
}

func TestLargeRequestsPassNginxsWindows(t *testing.T) {
	large := parity()
	large.State = jev.TextState(strings.Repeat("0123456789", 50_000))
	want := wire.Vercel.AppendRequest(nil, large.Request)
	s := route{}.serve(t, func(w http.ResponseWriter, r *http.Request) {
		if bytes.Equal(must.Get(io.ReadAll(r.Body)), want) {
			answerHandler(w, r)
		}
	})
	r := newRig(t, must.Get(remote.Resolve(nginx(t, s.URL, "http2_body_preread_size 1k; client_body_buffer_size 1m;"))), 0)
	var pending []chan *gateway.Reply
	for i := range 8 {
		replies, cancel := r.start(large)
		if i%2 == 0 {
			cancel()
		} else {
			pending = append(pending, replies)
		}
	}
	for _, replies := range pending {
		if reply := await(t, replies); !reply.OK() {
			t.Errorf("got %+v", reply)
		}
	}
}
