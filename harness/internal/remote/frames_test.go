package remote_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/transport"
)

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

// A peer is the server's end of an HTTP/2 connection, which a test drives frame by frame.
type peer struct {
	*http2.Framer
	conn   net.Conn
	number int64 // from 1
}

func (p *peer) headers(id uint32, last bool, fields ...string) {
	var block bytes.Buffer
	encoder := hpack.NewEncoder(&block)
	for i := 0; i < len(fields); i += 2 {
		_ = encoder.WriteField(hpack.HeaderField{Name: fields[i], Value: fields[i+1], Sensitive: true})
	}
	_ = p.WriteHeaders(http2.HeadersFrameParam{StreamID: id, BlockFragment: block.Bytes(), EndHeaders: true, EndStream: last})
}

func (p *peer) answer(id uint32) {
	p.headers(id, false, ":status", "200")
	_ = p.WriteData(id, true, []byte(answer))
}

// frames serves HTTP/2 without TLS, and calls take for each frame that it gets.
func frames(t *testing.T, take func(*peer, http2.Frame), settings ...http2.Setting) transport.Options {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	var count atomic.Int64
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			p := &peer{http2.NewFramer(conn, conn), conn, count.Add(1)}
			go func() {
				defer conn.Close()
				_ = p.WriteSettings(settings...)
				_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
				for f, err := p.ReadFrame(); err == nil; f, err = p.ReadFrame() {
					take(p, f)
				}
			}()
		}
	}()
	return transport.Options{Target: "http://" + listener.Addr().String() + "/v1/evaluate", HTTP2: true}
}

// onRequest calls respond at the end of each request.
func onRequest(respond func(p *peer, id uint32)) func(*peer, http2.Frame) {
	return func(p *peer, f http2.Frame) {
		if data, ok := f.(*http2.DataFrame); ok && data.StreamEnded() {
			respond(p, data.StreamID)
		}
	}
}

func rigOn(t *testing.T, o transport.Options) *rig {
	return newRig(t, must.Get(remote.Resolve(o)), 0)
}

func TestTargetThatRefusesEveryStreamFailsUnbilled(t *testing.T) {
	o := frames(t, onRequest(func(p *peer, id uint32) { _ = p.WriteRSTStream(id, http2.ErrCodeRefusedStream) }))
	for _, result := range burst(t, o, 10) {
		if result.Cause != "unreachable" || !strings.Contains(result.Message, "did not take") || result.Bill.Cost != 0 {
			t.Errorf("got %+v", result)
		}
	}
}

func TestTargetThatLowersItsLimitOnStreams(t *testing.T) {
	wantAllAnswered(t, burst(t, frames(t, onRequest(func(p *peer, id uint32) {
		_ = p.WriteSettings(http2.Setting{ID: http2.SettingMaxConcurrentStreams, Val: 2})
		p.answer(id)
	})), 300))
}

func TestResponsesInFrames(t *testing.T) {
	body, ok := []byte(answer), func(p *peer, id uint32, more ...string) {
		p.headers(id, false, append([]string{":status", "200"}, more...)...)
	}
	for name, c := range map[string]struct {
		respond    func(p *peer, id uint32)
		fault      gateway.Fault
		reconnects bool
	}{
		"hints, padding and trailers": {respond: func(p *peer, id uint32) {
			p.headers(id, false, ":status", "103")
			ok(p, id)
			_ = p.WriteDataPadded(id, false, body[:9], make([]byte, 50))
			_ = p.WriteRawFrame(0xfa, 0, id, []byte("of an unknown kind"))
			_ = p.WriteData(id, false, body[9:])
			p.headers(id, true, "checksum", "0")
		}},
		"reset after the end": {respond: func(p *peer, id uint32) { p.answer(id); _ = p.WriteRSTStream(id, http2.ErrCodeNo) }},
		"reset":               {fault: gateway.Broken, respond: func(p *peer, id uint32) { _ = p.WriteRSTStream(id, http2.ErrCodeInternal) }},
		"reset in the body":   {fault: gateway.Broken, respond: func(p *peer, id uint32) { ok(p, id); _ = p.WriteRSTStream(id, http2.ErrCodeNo) }},
		"too short":           {fault: gateway.Broken, respond: func(p *peer, id uint32) { ok(p, id, "content-length", "999"); _ = p.WriteData(id, true, body) }},
		"too long":            {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { ok(p, id, "content-length", "9"); _ = p.WriteData(id, true, body) }},
		"announced too large": {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { ok(p, id, "content-length", "999999999") }},
		"data first":          {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { _ = p.WriteData(id, true, body) }},
		"no status":           {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { p.headers(id, true, "a", "b") }},
		"only hints":          {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { p.headers(id, true, ":status", "103") }},
		"a bad name":          {fault: gateway.BadResponse, respond: func(p *peer, id uint32) { ok(p, id, "A b", "c") }},
		"closed":              {fault: gateway.Broken, reconnects: true, respond: func(p *peer, _ uint32) { p.conn.Close() }},
		"gone away before it": {fault: gateway.Stale, reconnects: true, respond: func(p *peer, _ uint32) { _ = p.WriteGoAway(0, http2.ErrCodeNo, nil) }},
		"gone away after it":  {reconnects: true, respond: func(p *peer, id uint32) { _ = p.WriteGoAway(id, http2.ErrCodeNo, nil); p.answer(id) }},
		"a push": {fault: gateway.BadResponse, reconnects: true, respond: func(p *peer, id uint32) {
			_ = p.WritePushPromise(http2.PushPromiseParam{StreamID: id, PromiseID: 2, EndHeaders: true})
		}},
		"too wide a window": {fault: gateway.BadResponse, reconnects: true, respond: func(p *peer, _ uint32) { _ = p.WriteWindowUpdate(0, 1<<31-1) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, frames(t, onRequest(func(p *peer, id uint32) {
				if p.number == 1 && id == 1 {
					c.respond(p, id)
				} else {
					p.answer(id)
				}
			})))
			if reply := r.send(parity()); reply.Fault != c.fault || reply.OK() != (c.fault == "") {
				t.Errorf("got %+v, want %q", reply, c.fault)
			}
			if next := r.wantOK(); (next.Connect > 0) != c.reconnects {
				t.Errorf("the next attempt took %v to connect", next.Connect)
			}
		})
	}
}

func TestPingsAndSettingsAreAcknowledged(t *testing.T) {
	acknowledged := 0
	rigOn(t, frames(t, func(p *peer, f http2.Frame) {
		switch f := f.(type) {
		case *http2.HeadersFrame:
			_ = p.WriteSettings(http2.Setting{ID: http2.SettingHeaderTableSize})
			_ = p.WritePing(false, [8]byte{7})
		case *http2.SettingsFrame:
			if f.IsAck() {
				acknowledged++
			}
		case *http2.PingFrame:
			if !f.IsAck() || f.Data != [8]byte{7} || acknowledged != 2 {
				t.Errorf("got %v after %d acknowledgements of settings", f, acknowledged)
			}
			p.answer(1)
		}
	})).wantOK()
}

func TestRequestKeepsToAWindowThatChanges(t *testing.T) {
	var got []byte
	want, allowed := wire.Vercel.AppendRequest(nil, parity().Request), 10
	window := func(size uint32) http2.Setting { return http2.Setting{ID: http2.SettingInitialWindowSize, Val: size} }
	rigOn(t, frames(t, func(p *peer, f http2.Frame) {
		data, ok := f.(*http2.DataFrame)
		if !ok {
			return
		}
		got = append(got, data.Data()...)
		switch {
		case len(got) > allowed || !bytes.HasPrefix(want, got) || data.StreamEnded() != (len(got) == len(want)):
			t.Errorf("with %d bytes allowed, got %s", allowed, got)
			p.conn.Close()
		case data.StreamEnded():
			p.answer(1)
		case len(got) == 10: // the window goes below zero, and then to 2
			allowed = 12
			_ = errors.Join(p.WriteSettings(window(4)), p.WriteWindowUpdate(1, 8))
		case len(got) == 12:
			allowed = 28
			_ = p.WriteSettings(window(20))
		default:
			allowed += 30
			_ = p.WriteWindowUpdate(1, 30)
		}
	}, window(10))).wantOK()
}

func TestEarlyResponseEndsTheRequest(t *testing.T) {
	reset := make(chan uint32, 1)
	rigOn(t, frames(t, func(p *peer, f http2.Frame) {
		switch f.(type) {
		case *http2.HeadersFrame:
			p.answer(1)
		case *http2.RSTStreamFrame:
			reset <- f.Header().StreamID
		}
	}, http2.Setting{ID: http2.SettingInitialWindowSize})).wantOK()
	await(t, reset)
}

func TestConnectionThatHasGoneSilentIsLeft(t *testing.T) {
	arrived := make(chan bool, 2)
	r := rigOn(t, frames(t, onRequest(func(p *peer, id uint32) {
		if p.number == 1 {
			arrived <- true
		} else {
			p.answer(id)
		}
	}), http2.Setting{ID: http2.SettingMaxConcurrentStreams, Val: 2}))
	for range 2 {
		_, cancel := r.start(parity())
		await(t, arrived)
		cancel()
	}
	r.wantOK()
}

func TestUnreadAcknowledgementsDoNotFillMemory(t *testing.T) {
	var pings bytes.Buffer
	for range 1000 {
		_ = http2.NewFramer(&pings, nil).WritePing(false, [8]byte{})
	}
	r := rigOn(t, frames(t, onRequest(func(p *peer, _ uint32) {
		for err := error(nil); err == nil; {
			_, err = p.conn.Write(pings.Bytes())
		}
	})))
	wantFault(t, r.send(parity()), gateway.BadResponse, "does not read them")
}

func TestLongHeadersAndManyLargeResponsesOnOneConnection(t *testing.T) {
	long := strings.Repeat("~", 40_000) // of several frames
	s := route{http2: true}.serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Long") == long {
			_, _ = io.WriteString(w, answer+strings.Repeat(" ", 3<<20))
		}
	})
	s.options.Headers = []string{"X-Long: " + long}
	r := s.rig(t)
	for range 7 { // more than the connection's window
		r.wantOK()
	}
	if got := s.connections.Load(); got != 1 {
		t.Errorf("they took %d connections", got)
	}
}

// A firewall that has forgotten a connection closes it when it is next used.
func TestConnectionThatWasForgottenWhileIdleIsStale(t *testing.T) {
	o := frames(t, onRequest(func(p *peer, id uint32) {
		if id == 1 {
			p.answer(id)
		} else {
			p.conn.Close()
		}
	}))
	// A long round trip leaves a busy machine the time to close within it.
	t.Setenv("HTTP_PROXY", "http://ann:proxy-password@"+tunnelTo(t, must.Get(url.Parse(o.Target)).Host, 200*time.Millisecond))
	o.Target = "http://" + proxiedHost + ":443/v1/evaluate"
	r := rigOn(t, o)
	for idle, want := range map[time.Duration]gateway.Fault{0: gateway.Broken, time.Second: gateway.Stale} {
		r.wantOK()
		time.Sleep(idle) // the idling that is under test
		if reply := r.send(parity()); reply.Fault != want {
			t.Errorf("after %v of idling, got %+v, want %q", idle, reply, want)
		}
	}
}
