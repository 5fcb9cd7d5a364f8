//go:build unix

package remote_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/need"
	"github.com/jevprobe/probe/transport"
)

// nginx puts a real server, speaking HTTP/2 over TLS, in front of upstream.
func nginx(t *testing.T, upstream, directives string) transport.Options {
	need.Program(t, "nginx")
	certificate, authority := privateCertificate()
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must.Get(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})
	ca, dir := writeFile(t, authority), t.TempDir()
	// It inherits the socket, so there is no port to race for and no start to wait for.
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener)
	defer listener.Close()
	socket := must.Get(listener.File())
	defer socket.Close()
	config := fmt.Sprintf(`daemon off; pid %[1]s/pid; error_log stderr error;
		events { worker_connections 4096; }
		http {
			access_log off; client_body_temp_path %[1]s; proxy_temp_path %[1]s;
			fastcgi_temp_path %[1]s; uwsgi_temp_path %[1]s; scgi_temp_path %[1]s;
			server {
				listen %s ssl http2; ssl_certificate %s; ssl_certificate_key %s; %s
				location / { proxy_pass %s; }
			}
		}`, dir, listener.Addr(), ca, writeFile(t, string(key)), directives, upstream)
	cmd := exec.Command("nginx", "-p", dir, "-e", "stderr", "-c", writeFile(t, config))
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = []string{"NGINX=3;"}, []*os.File{socket}, t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Signal(syscall.SIGTERM); _ = cmd.Wait() })
	return transport.Options{Target: "https://" + listener.Addr().String() + "/v1/evaluate", CA: ca, HTTP2: true}
}

// burst makes n calls at once, with no retries, and returns their results.
func burst(t *testing.T, o transport.Options, n int) (results []dispatch.Result) {
	r := newRig(t, must.Get(remote.Resolve(o)), 0)
	c := r.client(client.Options{Retry: "none", Timeout: 30 * time.Second})
	var pending []<-chan dispatch.Result
	for range n {
		pending = append(pending, r.ask(c))
	}
	for _, done := range pending {
		results = append(results, await(t, done))
	}
	return results
}

func wantAllAnswered(t *testing.T, results []dispatch.Result) {
	t.Helper()
	for _, result := range results {
		if !result.OK || result.Attempts != 1 || result.Bill.InputTokens != 276 {
			t.Fatalf("got %+v", result)
		}
	}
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

// frames serves HTTP/2 by hand, without TLS. It calls stream for each request.
func frames(t *testing.T, stream func(conn net.Conn, id []byte)) transport.Options {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	const headers, settings, preface = 1, 4, 24
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _ = conn.Write([]byte{0, 0, 0, settings, 0, 0, 0, 0, 0})
				_, err := io.CopyN(io.Discard, conn, preface)
				for head := make([]byte, 9); err == nil; {
					if _, err := io.ReadFull(conn, head); err != nil {
						return
					}
					_, err = io.CopyN(io.Discard, conn, int64(head[1])<<8|int64(head[2]))
					if head[3] == headers {
						stream(conn, head[5:])
					}
				}
			}()
		}
	}()
	return transport.Options{Target: "http://" + listener.Addr().String() + "/v1/evaluate", HTTP2: true}
}

func TestTargetThatRefusesEveryStreamFailsUnbilled(t *testing.T) {
	const reset, refused = 3, 7
	o := frames(t, func(conn net.Conn, id []byte) {
		_, _ = conn.Write(slices.Concat([]byte{0, 0, 4, reset, 0}, id, []byte{0, 0, 0, refused}))
	})
	for _, result := range burst(t, o, 10) {
		if result.Cause != "unreachable" || !strings.Contains(result.Message, "did not take") || result.Bill.Cost != 0 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestTargetThatLowersItsLimitOnStreams(t *testing.T) {
	const data, headers, settings, endHeaders, endStream, status200, maxStreams = 0, 1, 4, 4, 1, 0x88, 3
	wantAllAnswered(t, burst(t, frames(t, func(conn net.Conn, id []byte) {
		_, _ = conn.Write(slices.Concat(
			[]byte{0, 0, 6, settings, 0, 0, 0, 0, 0, 0, maxStreams, 0, 0, 0, 2},
			[]byte{0, 0, 1, headers, endHeaders}, id, []byte{status200},
			[]byte{0, 0, byte(len(answer)), data, endStream}, id, []byte(answer)))
	}), 300))
}
