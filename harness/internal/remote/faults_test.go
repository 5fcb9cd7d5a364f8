package remote_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
)

func wantFault(t *testing.T, reply *gateway.Reply, fault gateway.Fault, message string) {
	t.Helper()
	if reply.Fault != fault || !strings.Contains(reply.Message, message) {
		t.Errorf("got %+v, want %q with %q", reply, fault, message)
	}
}

var wholeResponse = fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(answer), answer)

func TestRawResponses(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		fault gateway.Fault
	}{
		"ended by closing":  {"HTTP/1.0 200 OK\r\n\r\n" + answer, ""},
		"after early hints": {"HTTP/1.1 103 Early Hints\r\n\r\n" + wholeResponse, ""},
		"with more behind":  {wholeResponse + "HTTP/1.1 500 Oops\r\n\r\n", ""},
		"nothing":           {"", gateway.Broken},
		"cut in headers":    {"HTTP/1.1 200 OK\r\nContent-Type: a", gateway.Broken},
		"cut in the body":   {wholeResponse[:len(wholeResponse)-5], gateway.Broken},
		"cut in a chunk":    {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n20\r\n{", gateway.Broken},
		"cut after a chunk": {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n", gateway.Broken},
		"not HTTP":          {"SSH-2.0-OpenSSH_9.6\r\n\r\n", gateway.BadResponse},
		"endless headers":   {"HTTP/1.1 200 OK\r\nX: " + strings.Repeat("x", 70_000) + "\r\n\r\n", gateway.BadResponse},
	} {
		for _, route := range []route{routes[0], routes[1], routes[4]} {
			t.Run(name+"/"+route.name, func(t *testing.T) {
				s := route.serve(t, func(w http.ResponseWriter, _ *http.Request) { hijack(w, c.text).Close() })
				if reply := s.rig(t).send(parity()); reply.Fault != c.fault || reply.OK() != (c.fault == "") || s.requests.Load() != 1 {
					t.Errorf("got %+v after %d requests, want %q", reply, s.requests.Load(), c.fault)
				}
			})
		}
	}
}

func TestDroppedRequestIsNotStale(t *testing.T) {
	drop := func(t *testing.T, route route, how func(http.ResponseWriter)) {
		var served atomic.Int64
		s := route.serve(t, func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1) == 2 {
				how(w)
			} else {
				answerHandler(w, r)
			}
		})
		r := s.rig(t)
		// Both in one turn, so that the connection has no time to idle.
		replies := make(chan *gateway.Reply, 1)
		r.loop.Post(func() {
			r.transport.Send(parity(), func(*gateway.Reply) { r.transport.Send(parity(), func(reply *gateway.Reply) { replies <- reply }) })
		})
		wantFault(t, await(t, replies), gateway.Broken, "the connection broke")
		if r.wantOK(); s.requests.Load() != 3 {
			t.Errorf("3 attempts made %d requests", s.requests.Load())
		}
	}
	eachRoute(t, func(t *testing.T, route route) {
		drop(t, route, func(http.ResponseWriter) { panic(http.ErrAbortHandler) })
	})
	drop(t, route{}, func(w http.ResponseWriter) {
		conn := hijack(w, "").(*net.TCPConn)
		_ = conn.SetLinger(0)
		conn.Close()
	})
}

func TestTargetThatIsDown(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		s := route.serve(t, answerHandler)
		s.Close()
		wantFault(t, s.rig(t).send(parity()), gateway.Unreachable, "connecting to ")

		tr := remote.New(loop.NewVirtual(), must.Get(remote.Resolve(s.options)))
		defer tr.Close()
		if err := tr.Preconnect(t.Context(), 1000); err == nil || !strings.HasPrefix(err.Error(), "preconnect: connecting to ") {
			t.Errorf("preconnecting: %v", err)
		}
	})
}

func TestRefusedTLS(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		s, want := route.serve(t, answerHandler), "PEM file with ca"
		if s.options.CA = ""; !route.tls {
			s.options.Target, want = strings.Replace(s.options.Target, "http:", "https:", 1), "does not speak TLS"
		}
		if wantFault(t, s.rig(t).send(parity()), gateway.Untrusted, want); s.requests.Load() != 0 {
			t.Error("the request was sent")
		}
	})
}

func TestTargetThatNegotiatesNoProtocolIsSentNothing(t *testing.T) {
	s := route{tls: true, protocols: []string{}}.serve(t, answerHandler)
	s.options.HTTP2 = true
	if reply := s.rig(t).send(parity()); !strings.Contains(reply.Message, "leave out http2") || s.requests.Load() != 0 {
		t.Errorf("got %+v after %d requests", reply, s.requests.Load())
	}
}

func TestTargetWithoutHTTP2(t *testing.T) {
	s := route{tls: true}.serve(t, answerHandler)
	s.options.HTTP2 = true
	if reply := s.rig(t).send(parity()); reply.OK() || !strings.Contains(reply.Message, "leave out http2") {
		t.Errorf("got %+v", reply)
	}
}

func TestProxyRefuses(t *testing.T) {
	s := route{tls: true, proxy: true}.serve(t, answerHandler)
	proxy := tunnelTo(t, s.Listener.Addr().String(), 0)
	t.Setenv("HTTPS_PROXY", "http://ann:wrong-password@"+proxy)
	wantFault(t, s.rig(t).send(parity()), gateway.Unreachable, "through the proxy "+proxy+": it answered 407 (Proxy Authentication Required)")
}

func TestPlainRequestIsHandedToAProxy(t *testing.T) {
	proxy := route{}.serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI == "http://"+proxiedHost+"/v1/evaluate" && r.Header.Get("Proxy-Authorization") == "Basic dTpw" {
			answerHandler(w, r)
		}
	})
	t.Setenv("HTTP_PROXY", "http://u:p@"+proxy.Listener.Addr().String())
	proxy.options.Target = "http://" + proxiedHost + "/v1/evaluate"
	proxy.rig(t).wantOK()
}

func TestSOCKSProxy(t *testing.T) {
	for _, route := range routes[4:] {
		s := route.serve(t, answerHandler)
		listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		go func() {
			near := must.Get(listener.Accept())
			defer near.Close()
			for _, step := range [][2]string{
				{"\x05\x01\x00", "\x05\x00"},
				{"\x05\x01\x00\x03\x0c" + proxiedHost + "\x01\xbb", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"},
			} {
				if got, _ := io.ReadAll(io.LimitReader(near, int64(len(step[0])))); string(got) != step[0] {
					return
				}
				_, _ = io.WriteString(near, step[1])
			}
			far := must.Get(net.Dial("tcp", s.Listener.Addr().String()))
			go func() { _, _ = io.Copy(far, near); far.Close() }()
			_, _ = io.Copy(near, far)
		}()
		t.Setenv("HTTPS_PROXY", "socks5://"+listener.Addr().String())
		s.rig(t).wantOK()
	}
}
