package remote_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/transport"
)

const (
	answer = `{"model":"jev-1","answers":{"even":{"type":"boolean","probability":0.9}},"usage":{"inputTokens":276}}`
	// proxiedHost is reserved and resolves nowhere. Only the tests' own proxy knows it.
	proxiedHost = "gateway.test"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "AI_GATEWAY_API_KEY", "TYPESAFE_API_KEY"} {
		os.Unsetenv(name)
	}
	m.Run()
}

func writeFile(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func parity() gateway.Attempt {
	questions := jev.Questions{{ID: "even", Question: must.Get(jev.NewQuestion(jev.Boolean, "Even?"))}}
	return gateway.Attempt{Request: &jev.Request{Model: "m", State: jev.State{JSON: `{"n":2}`}, Questions: questions}, Luck: 0xabc}
}

// A rig is a transport and its loop, driven from a test's goroutine.
type rig struct {
	t         testing.TB
	loop      *loop.Loop
	transport *remote.Transport
}

func newRig(t testing.TB, e *remote.Endpoint, preconnect int) *rig {
	l := must.Get(loop.NewReal())
	r := &rig{t, l, remote.New(l, e)}
	if err := r.transport.Preconnect(t.Context(), preconnect); err != nil {
		t.Error(err)
	}
	stopped := make(chan struct{})
	go func() { l.Run(); close(stopped) }()
	t.Cleanup(func() { l.Post(l.Stop); <-stopped; r.transport.Close() })
	return r
}

func (r *rig) start(a gateway.Attempt) (replies chan *gateway.Reply, cancel func()) {
	replies = make(chan *gateway.Reply, 1)
	var abort gateway.Cancel
	r.loop.Post(func() { abort = r.transport.Send(a, func(reply *gateway.Reply) { replies <- reply }) })
	return replies, func() { r.loop.Post(func() { abort() }) }
}

func (r *rig) send(a gateway.Attempt) *gateway.Reply {
	r.t.Helper()
	replies, _ := r.start(a)
	return await(r.t, replies)
}

func (r *rig) wantOK() *gateway.Reply {
	r.t.Helper()
	reply := r.send(parity())
	if !reply.OK() || reply.Answers[0].Value != 0.9 {
		r.t.Fatalf("got %+v, want the answer", reply)
	}
	return reply
}

func await[T any](t testing.TB, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return v
}

func answerHandler(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }

// A route is one way to reach a server.
type route struct {
	name              string
	tls, http2, proxy bool
	protocols         []string // that the server offers over TLS; nil for its own
}

var routes = []route{
	{name: "plain"}, {name: "tls", tls: true}, {name: "http2", tls: true, http2: true}, {name: "plain http2", http2: true},
	{name: "proxy", tls: true, proxy: true}, {name: "proxy http2", tls: true, http2: true, proxy: true},
}

func eachRoute(t *testing.T, test func(*testing.T, route)) {
	for _, r := range routes {
		t.Run(r.name, func(t *testing.T) { test(t, r) })
	}
}

type server struct {
	*httptest.Server
	options               transport.Options
	requests, connections atomic.Int64
}

func (s *server) rig(t testing.TB) *rig { return newRig(t, must.Get(remote.Resolve(s.options)), 0) }

func (r route) serve(t testing.TB, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		s.requests.Add(1)
		must.Get(httputil.DumpRequest(request, true)) // reads the body, and leaves it readable
		handler(w, request)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	s.options.HTTP2 = r.http2
	if r.tls {
		certificate, authority := privateCertificate()
		s.TLS, s.EnableHTTP2, s.options.CA = &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: r.protocols}, r.http2, writeFile(t, authority)
		s.StartTLS()
	} else {
		s.Config.Protocols = new(http.Protocols)
		s.Config.Protocols.SetHTTP1(true)
		s.Config.Protocols.SetUnencryptedHTTP2(true)
		s.Start()
	}
	t.Cleanup(s.Close)
	s.options.Target = s.URL + "/v1/evaluate"
	if r.proxy {
		t.Setenv("HTTPS_PROXY", "http://ann:proxy-password@"+tunnelTo(t, s.Listener.Addr().String(), 0))
		s.options.Target = "https://" + proxiedHost + "/v1/evaluate"
	}
	return s
}

func privateCertificate() (certificate tls.Certificate, authority string) {
	key := must.Get(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{DNSNames: []string{proxiedHost}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der := must.Get(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// tunnelTo starts a proxy that takes proxiedHost to be at address, and a delay away.
func tunnelTo(t testing.TB, address string, delay time.Duration) string {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != proxiedHost+":443" || r.Header.Get("Proxy-Authorization") != "Basic YW5uOnByb3h5LXBhc3N3b3Jk" || r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		time.Sleep(delay)
		far, err := net.Dial("tcp", address)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		near := hijack(w, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
		near.Close()
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String()
}

// hijack takes over an HTTP/1.1 connection and writes text to it.
func hijack(w http.ResponseWriter, text string) net.Conn {
	conn, _, err := http.NewResponseController(w).Hijack()
	_, _ = io.WriteString(must.Get(conn, err), text)
	return conn
}
