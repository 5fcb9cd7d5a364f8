package remote_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/sent"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/transport"
)

func TestExchange(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		seen := make(chan *http.Request, 2)
		s := route.serve(t, func(w http.ResponseWriter, r *http.Request) { seen <- r; answerHandler(w, r) })
		t.Setenv("MY_KEY", "sk-0123456789")
		s.options.KeyEnv, s.options.Headers = "MY_KEY", []string{"x-team: a", "X-Team:b", "User-Agent: mine", "host: inner.test"}
		s.options.Target += "?region=eu"
		r := s.rig(t)

		cold, warm := r.wantOK(), r.wantOK()
		if cold.Connect <= 0 || warm.Connect != 0 || s.connections.Load() != 1 {
			t.Errorf("connecting took %v, then %v, on %d connections", cold.Connect, warm.Connect, s.connections.Load())
		}
		if warm.Model != "jev-1" || warm.Usage.Input != 276 || warm.Lag < 0 {
			t.Errorf("got %+v", warm)
		}
		request := await(t, seen)
		if request.Method != "POST" || request.RequestURI != "/v1/evaluate?region=eu" || (request.ProtoMajor == 2) != route.http2 {
			t.Errorf("got %s %s %s", request.Method, request.RequestURI, request.Proto)
		}
		if request.Host != "inner.test" {
			t.Errorf("the host is %s", request.Host)
		}
		for name, want := range map[string]string{
			"Authorization": "Bearer sk-0123456789", "Content-Type": "application/json", "X-Team": "a,b", "User-Agent": "mine",
			wire.LuckHeader: "", "Proxy-Authorization": "",
		} {
			if got := strings.Join(request.Header.Values(name), ","); got != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
		if got, want := string(must.Get(io.ReadAll(request.Body))), `{"model":"m","state":{"n":2},"questions":{"even":{"type":"boolean","instructions":"Even?"}}}`; got != want {
			t.Errorf("the body is %s", got)
		}
	})
}

func TestMockGetsLuckAndNoKey(t *testing.T) {
	seen := make(chan http.Header, 1)
	s := route{}.serve(t, func(w http.ResponseWriter, r *http.Request) { seen <- r.Header; answerHandler(w, r) })
	t.Setenv("MY_KEY", "sk-0123456789")
	defer func() {
		if !sent.Anything() {
			t.Error("the request was not marked as sent")
		}
	}()
	newRig(t, must.Get(remote.ResolveMock(transport.Options{Target: "mock", KeyEnv: "MY_KEY"}, s.URL)), 0).wantOK()
	if header := await(t, seen); header.Get(wire.LuckHeader) != "abc" || header.Get("Authorization") != "" {
		t.Errorf("the mock got %v", header)
	}
}

func TestBurstIsAllInFlightAtOnce(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		n := 20
		if route.http2 {
			n = 300 // more than one connection's streams
		}
		for _, preconnect := range []int{0, n} {
			var arrived sync.WaitGroup
			arrived.Add(n)
			s := route.serve(t, func(w http.ResponseWriter, r *http.Request) { arrived.Done(); arrived.Wait(); answerHandler(w, r) })
			r := newRig(t, must.Get(remote.Resolve(s.options)), preconnect)
			if got := s.requests.Load(); got != 0 {
				t.Errorf("preconnecting sent %d requests", got)
			}
			var pending []chan *gateway.Reply
			for range n {
				replies, _ := r.start(parity())
				pending = append(pending, replies)
			}
			for _, replies := range pending {
				if reply := await(t, replies); !reply.OK() || preconnect > 0 && reply.Connect != 0 {
					t.Fatalf("with %d preconnected: %+v", preconnect, reply)
				}
			}
			if got := s.connections.Load(); route.http2 && got > 3 || !route.http2 && got != int64(n) {
				t.Errorf("%d attempts made %d connections", n, got)
			}
		}
	})
}

func TestFailureIsNeitherRetriedNorRedirected(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		for _, status := range []int{307, 302, 408, 421, 429, 503} {
			s := route.serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header()["Location"], w.Header()["retry-after"] = []string{"/v1/evaluate"}, []string{"3"}
				w.WriteHeader(status)
			})
			reply := s.rig(t).send(parity())
			if reply.Status != status || reply.Fault != "" || !reply.HasRetryAfter || reply.RetryAfter != 3*time.Second || s.requests.Load() != 1 {
				t.Errorf("status %d: %+v after %d requests", status, reply, s.requests.Load())
			}
		}
	})
}

func TestCancelReachesTheServer(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		events := make(chan string, 2)
		s := route.serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !bytes.Contains(must.Get(io.ReadAll(r.Body)), []byte("hang")) {
				answerHandler(w, r)
				return
			}
			events <- "arrived"
			<-r.Context().Done()
			events <- "gone"
		})
		r, hang := s.rig(t), parity()
		hang.State = jev.TextState("hang")
		for range 2 { // cold, then warm
			replies, cancel := r.start(hang)
			await(t, events)
			cancel()
			await(t, events)
			r.wantOK()
			if len(replies) > 0 {
				t.Errorf("a cancelled attempt got %+v", <-replies)
			}
		}
	})
}

func TestAttemptCancelledInItsOwnTurnIsStillSent(t *testing.T) {
	events := make(chan string, 2)
	s := route{}.serve(t, func(_ http.ResponseWriter, r *http.Request) {
		events <- "arrived"
		<-r.Context().Done()
		events <- "gone"
	})
	r := newRig(t, must.Get(remote.Resolve(s.options)), 1)
	r.loop.Post(func() {
		cancel := r.transport.Send(parity(), func(reply *gateway.Reply) { t.Errorf("a cancelled attempt got %+v", reply) })
		cancel()
	})
	await(t, events)
	await(t, events)
}

func TestCancelAtAnyMomentLeavesOthersAlone(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		r := route.serve(t, answerHandler).rig(t)
		for i := range 30 {
			r.loop.Post(func() {
				cancelled := false
				cancel := r.transport.Send(parity(), func(*gateway.Reply) {
					if cancelled {
						t.Error("a reply came after its cancel")
					}
				})
				r.loop.After(time.Duration(i*i)*time.Microsecond, func() { cancel(); cancelled = true })
			})
			r.wantOK()
		}
	})
}

func TestLargeRequest(t *testing.T) {
	eachRoute(t, func(t *testing.T, route route) {
		large, sizes := parity(), make(chan int, 2)
		large.State = jev.TextState(strings.Repeat("0123456789", 600_000))
		want := wire.Vercel.AppendRequest(nil, large.Request)
		r := route.serve(t, func(w http.ResponseWriter, r *http.Request) {
			if body := must.Get(io.ReadAll(r.Body)); bytes.Equal(body, want) {
				sizes <- len(body)
			}
			answerHandler(w, r)
		}).rig(t)
		r.wantOK()
		if reply := r.send(large); !reply.OK() || len(sizes) != 1 {
			t.Errorf("got %+v; the body came whole %d times", reply, len(sizes))
		}
		r.wantOK()
	})
}

func compress(encoding, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "deflate":
		w = zlib.NewWriter(&out)
	case "zstd":
		w = must.Get(zstd.NewWriter(&out))
	default:
		w = must.Get(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	}
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestResponses(t *testing.T) {
	huge := answer + strings.Repeat(" ", 4<<20)
	cases := []struct {
		name, encoding, body string
		status, padding      int
		cause, message       string
	}{
		{name: "gzip", encoding: "GZip", body: compress("gzip", answer)},
		{name: "deflate", encoding: "deflate", body: compress("deflate", answer)},
		{name: "zstd", encoding: "zstd", body: compress("zstd", answer)},
		{name: "long", body: answer + strings.Repeat(" ", 100_000)},
		{name: "long headers", body: answer, padding: 30_000},
		{name: "too large", body: huge, cause: "bad response", message: "larger than 4 MiB"},
		{name: "too large once inflated", encoding: "gzip", body: compress("gzip", huge), cause: "bad response", message: "larger than 4 MiB"},
		{name: "too large a failure", status: 503, body: huge, cause: "503", message: "larger than 4 MiB"},
		{name: "not gzip", encoding: "gzip", body: answer, cause: "bad response", message: "not valid gzip"},
		{name: "unknown encoding", encoding: "lzma", body: answer},
		{name: "twice", encoding: "deflate, gzip", body: compress("gzip", compress("deflate", answer))},
		{name: "not JSON", body: "Hello,\x1b[31m\n\n world", cause: "bad response", message: "not JSON: Hello,[31m world"},
	}
	for _, route := range []route{routes[0], routes[3]} {
		for _, c := range cases {
			reply := route.serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", c.encoding)
				w.Header().Set("X-Padding", strings.Repeat("x", c.padding))
				w.WriteHeader(max(c.status, 200))
				_, _ = io.WriteString(w, c.body)
			}).rig(t).send(parity())
			if reply.OK() != (c.cause == "") || !reply.OK() && reply.Cause() != c.cause || !strings.Contains(reply.Message, c.message) {
				t.Errorf("%s, %s: %+v", route.name, c.name, reply)
			}
		}
	}
}

func TestConnectionsAreNotUsedAfterIdlingAsLongAsNodeAllows(t *testing.T) {
	var again []func()
	for _, route := range routes {
		s := route.serve(t, answerHandler)
		used, preconnected := s.rig(t), newRig(t, must.Get(remote.Resolve(s.options)), 1)
		used.wantOK()
		again = append(again, func() {
			if cold, warm := used.wantOK(), preconnected.wantOK(); cold.Connect == 0 || warm.Connect != 0 {
				t.Errorf("%s: connecting took %v, and %v when preconnected", route.name, cold.Connect, warm.Connect)
			}
		})
	}
	time.Sleep(4100 * time.Millisecond) // the idling that is under test
	for _, check := range again {
		check()
	}
}
