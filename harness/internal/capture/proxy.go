package capture

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// A proxy forwards every request to the one target, and queues those that are attempts.
type proxy struct {
	relay  *remote.Relay
	faults *faults // nil for none
	queue  *queue
	other  atomic.Int64 // requests that were no attempts
}

func newProxy(c Config, q *queue) (p *proxy, err error) {
	p = &proxy{relay: c.Relay, queue: q}
	if c.Faults != nil {
		p.faults, err = startFaults(c)
	}
	return p, err
}

func (p *proxy) close() {
	if p.faults != nil {
		p.faults.stop()
	}
}

var (
	silent = log.New(io.Discard, "", 0)
	// forwardingHeaders are the application's own, which a ReverseProxy would take out.
	forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}
)

func (p *proxy) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	if in.Method == http.MethodConnect {
		refuse(w, nil, wire.NewRefusal(405, "probe capture makes no tunnels: give it to the application as its base URL."))
		return
	}
	to, spoken, err := p.relay.Route(in)
	x := &exchange{request: in, wire: spoken}
	if spoken != nil && in.Method == http.MethodPost {
		x.readBody()
		p.queue.begin(x)
		defer p.end(x, gateway.Abandoned, hungUp) // unless it has ended otherwise
	} else {
		x.finished = true
		p.other.Add(1)
		_ = http.NewResponseController(w).EnableFullDuplex() // every connection here is HTTP/1
	}
	if err != nil {
		p.refuse(w, x, wire.NewRefusal(403, "probe capture: "+err.Error()))
		return
	}
	if p.faults != nil && !x.finished && p.inject(w, x) {
		return
	}

	var dial dial
	w.Header()["Date"], w.Header()["Content-Type"] = nil, nil // or the server would add its own
	forward := httputil.ReverseProxy{
		Transport: p.relay, BufferPool: &buffers, ErrorLog: silent,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out = r.Out.WithContext(httptrace.WithClientTrace(in.Context(), dial.trace()))
			r.Out.URL, r.Out.Host = to, ""
			for _, name := range forwardingHeaders {
				r.Out.Header[name] = in.Header[name]
			}
			if x.body != nil && len(x.body) <= mostRead {
				r.Out.Body = io.NopCloser(bytes.NewReader(x.body)) // of this type, it goes in one write with its head
			}
		},
		ModifyResponse: func(r *http.Response) error {
			if !x.finished && r.StatusCode != http.StatusSwitchingProtocols {
				x.status, x.header, x.connect = r.StatusCode, r.Header, dial.took
				r.Body = &replyTap{r.Body, p, x}
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { p.fail(w, x, &dial, err) },
	}
	forward.ServeHTTP(w, in)
}

const hungUp = "the application hung up before the whole reply came"

// readBody keeps the request's body, or the start of a large one, and leaves all of it to be read again.
func (x *exchange) readBody() {
	in := x.request
	body := bytes.NewBuffer(make([]byte, 0, min(max(in.ContentLength, 0), 64<<10)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(in.Body, mostRead+1)); err != nil {
		panic(http.ErrAbortHandler)
	}
	x.body = body.Bytes()
	if len(x.body) > mostRead {
		in.Body = io.NopCloser(io.MultiReader(body, in.Body))
	}
}

func (p *proxy) end(x *exchange, fault gateway.Fault, message string) {
	if !x.finished {
		x.fault, x.message = fault, message
		p.queue.end(x)
	}
}

// fail passes a broken connection on as one. Where there was none, it tells the application why.
func (p *proxy) fail(w http.ResponseWriter, x *exchange, d *dial, err error) {
	fault, message := p.relay.Explain(err, d.connected)
	x.unsent = !d.connected
	if x.request.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
	p.end(x, fault, message)
	if d.connected {
		panic(http.ErrAbortHandler)
	}
	refuse(w, x.wire, wire.NewRefusal(http.StatusBadGateway, "probe capture: "+message))
}

// refuse answers in the target's place.
func (p *proxy) refuse(w http.ResponseWriter, x *exchange, r *wire.Refusal) {
	x.status, x.unsent = r.Status, true
	p.end(x, "", r.Message)
	refuse(w, x.wire, r)
}

func refuse(w http.ResponseWriter, spoken *wire.Wire, r *wire.Refusal) {
	body, status := cmp.Or(spoken, wire.Vercel).AppendRefusal(nil, r)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // nobody may be there
}

// A replyTap copies a reply as it passes. The exchange ends before the last bytes go on, and so before any call
// that waited for them can begin.
type replyTap struct {
	io.ReadCloser
	proxy *proxy
	x     *exchange
}

func (t *replyTap) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	x := t.x
	if len(x.reply) <= mostRead && !x.finished {
		x.reply = append(x.reply, p[:n]...)
	}
	switch {
	case errors.Is(err, io.EOF):
		t.proxy.end(x, "", "")
	case err != nil && x.request.Context().Err() == nil:
		fault, message := t.proxy.relay.Explain(err, true)
		t.proxy.end(x, fault, message)
	}
	return n, err
}

// A dial is how an exchange got its connection to the target.
type dial struct {
	connected bool
	took      time.Duration // zero for one that was open
}

func (d *dial) trace() *httptrace.ClientTrace {
	began := time.Now()
	return &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		d.connected = true
		if !got.Reused {
			d.took = time.Since(began)
		}
	}}
}

type bufferPool struct{ pool sync.Pool }

type buffer = [32 << 10]byte

var buffers = bufferPool{sync.Pool{New: func() any { return new(buffer) }}}

func (b *bufferPool) Get() []byte  { return b.pool.Get().(*buffer)[:] }
func (b *bufferPool) Put(p []byte) { b.pool.Put((*buffer)(p)) }
