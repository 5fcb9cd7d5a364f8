package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

const mostHead = 1 << 20 // bytes of a request's or a reply's line and headers

// A link is a connection of the application's and its twin to the target, which is opened anew if the target
// closes it while idle. One goroutine sends requests on, and watches for a hang-up meanwhile; another passes
// replies back.
type link struct {
	*proxy
	app  *net.TCPConn
	head io.LimitedReader // of app
	in   *bufio.Reader    // of head

	target  net.Conn // nil until a request needs it
	out     *bufio.Writer
	sent    chan *exchange // to the goroutine that passes replies back
	replied chan struct{}  // from it, after each; closed when it has ended
	awaited bool           // a request has been sent, and is not known to have had its reply

	idle     atomic.Bool // the target has no request; whichever goroutine clears this decides what becomes of it
	hungUp   atomic.Bool // the application has gone
	upgraded bool        // what follows the last reply is not HTTP
}

func (l *link) serve(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { l.app.Close() })()
	defer l.close()
	for {
		l.head.N = mostHead
		if _, err := l.in.Peek(1); err != nil || !l.awaitReply() {
			return
		}
		if l.upgraded {
			l.head.N = math.MaxInt64
			_, _ = io.Copy(l.target, l.in) // either side may end it
			return
		}
		in, err := http.ReadRequest(l.in)
		if err != nil {
			l.refuse(&exchange{finished: true}, wire.NewRefusal(400, "probe capture: this is not plain HTTP/1.1"))
			return
		}
		l.head.N = math.MaxInt64
		if l.draining.Load() || !l.handle(ctx, in) {
			return
		}
	}
}

// awaitReply reports whether the last request has had its reply, so that another can follow.
func (l *link) awaitReply() bool {
	if !l.awaited {
		return true
	}
	l.awaited = false
	_, ok := <-l.replied
	return ok
}

func (l *link) close() {
	l.hungUp.Store(true)
	if l.target != nil {
		l.target.Close()
		for range l.replied { //nolint:revive // until its goroutine has ended
		}
	}
	// To close with input unread would reset the connection, and the application could lose its reply.
	l.stopWriting()
	_, _ = io.Copy(io.Discard, l.app)
	l.app.Close()
}

// stopWriting gives the application a second to close its side.
func (l *link) stopWriting() {
	_ = l.app.CloseWrite() // it may have gone
	_ = l.app.SetReadDeadline(time.Now().Add(time.Second))
}

// fail ends an exchange that had no whole reply.
func (l *link) fail(x *exchange, err error, connected bool) (message string) {
	fault, message := l.relay.Explain(err, connected)
	if l.hungUp.Load() {
		fault, message = gateway.Abandoned, "the application hung up before the whole reply came"
	}
	l.end(x, fault, message)
	return message
}

// handle reports whether the link can go on.
func (l *link) handle(ctx context.Context, in *http.Request) bool {
	l.busy.Add(1)
	defer l.busy.Add(-1)
	to, spoken, forbidden := l.relay.Route(in)
	x := &exchange{request: in, wire: spoken}
	if spoken == nil || in.Method != http.MethodPost {
		x.finished = true
		l.other.Add(1)
	} else {
		if err := l.readBody(x); err != nil {
			return false
		}
		l.queue.begin(x)
	}
	switch {
	case in.Method == http.MethodConnect:
		return l.refuse(x, wire.NewRefusal(405, "probe capture makes no tunnels: make it the application's base URL"))
	case forbidden != nil:
		return l.refuse(x, wire.NewRefusal(403, "probe capture: "+forbidden.Error()))
	case l.faults != nil && x.body != nil:
		dealt, goOn := l.inject(ctx, x)
		if dealt {
			return goOn
		}
	}
	if !l.idle.CompareAndSwap(true, false) && !l.connect(ctx, x) {
		return false
	}
	l.busy.Add(1)
	l.awaited = true
	l.sent <- x
	return l.send(x.request, to, x.body)
}

// readBody keeps an attempt's body, or the start of a large one.
func (l *link) readBody(x *exchange) (err error) {
	in := x.request
	if in.Header["Expect"] != nil {
		_, _ = io.WriteString(l.app, "HTTP/1.1 100 Continue\r\n\r\n") // the read tells of a failure
	}
	if in.ContentLength < 0 || in.ContentLength > mostRead {
		x.body, err = io.ReadAll(io.LimitReader(in.Body, mostRead+1))
		return err
	}
	x.body = make([]byte, in.ContentLength)
	_, err = io.ReadFull(in.Body, x.body)
	return err
}

// watch gives a context that ends if the application hangs up. Nothing may be read from it until stop.
func (l *link) watch(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(parent)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if _, err := l.in.Peek(1); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			l.hungUp.Store(true)
			cancel()
		}
	}()
	return ctx, func() {
		_ = l.app.SetReadDeadline(time.Now())
		<-done
		_ = l.app.SetReadDeadline(time.Time{})
		cancel()
	}
}

func (l *link) connect(ctx context.Context, x *exchange) bool {
	if l.target != nil {
		<-l.replied // its goroutine has ended
	}
	began := time.Now()
	watched, stop := l.watch(ctx)
	target, err := l.relay.Dial(watched)
	stop()
	if err != nil {
		x.unsent = true
		return l.refuse(&exchange{wire: x.wire, finished: true},
			wire.NewRefusal(http.StatusBadGateway, "probe capture: "+l.fail(x, err, false)))
	}
	x.connect = time.Since(began)
	l.target, l.out = target, bufio.NewWriter(target)
	l.sent, l.replied = make(chan *exchange, 1), make(chan struct{}, 1)
	go func() {
		defer context.AfterFunc(ctx, func() { target.Close() })()
		l.passReplies()
	}()
	return true
}

// send writes a request, of whose body so much has been read. It reports false if the application cut that short.
func (l *link) send(in *http.Request, to *url.URL, read []byte) bool {
	// The writer keeps its first error. What the target sent before that still passes, and then the link ends.
	for _, part := range [...]string{in.Method, " ", to.RequestURI(), " ", in.Proto, "\r\nHost: ", to.Host, "\r\n"} {
		_, _ = l.out.WriteString(part)
	}
	_ = in.Header.Write(l.out)
	var body io.Writer = l.out
	if in.ContentLength < 0 {
		_, _ = l.out.WriteString("Transfer-Encoding: chunked\r\n")
		body = httputil.NewChunkedWriter(l.out)
	}
	_, _ = l.out.WriteString("\r\n")
	_, _ = body.Write(read)
	_ = l.out.Flush()
	if in.ContentLength != int64(len(read)) {
		if _, err := io.Copy(flushing{body, l.out}, in.Body); err != nil {
			return false
		}
	}
	if in.ContentLength < 0 {
		_, _ = l.out.WriteString("0\r\n")
		_ = in.Trailer.Write(l.out)
		_, _ = l.out.WriteString("\r\n")
		_ = l.out.Flush()
	}
	return true
}

// flushing passes a body on as it comes. It takes all, so that a target that stops reading can still reply.
type flushing struct {
	body io.Writer
	out  *bufio.Writer
}

func (f flushing) Write(p []byte) (int, error) {
	_, _ = f.body.Write(p)
	_ = f.out.Flush()
	return len(p), nil
}

// refuse answers in the target's place, and reports whether the link can go on.
func (l *link) refuse(x *exchange, r *wire.Refusal) bool {
	body, status := cmp.Or(x.wire, wire.Vercel).AppendRefusal(nil, r)
	x.status, x.unsent = status, true
	l.end(x, "", r.Message)
	return l.answer(x, "application/json", body, len(body))
}

// answer writes a reply with x's status and headers, which says that it has so many bytes.
func (l *link) answer(x *exchange, contentType string, body []byte, length int) bool {
	whole := x.body != nil && len(x.body) <= mostRead // the request has been read to its end
	reply := http.Response{
		StatusCode: x.status, ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{"Content-Type": {contentType}},
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(length), Close: !whole || x.request.Close,
	}
	reply.Header["Retry-After"] = x.header["Retry-After"]
	var message bytes.Buffer
	short := reply.Write(&message)
	_, err := message.WriteTo(l.app)
	return cmp.Or(short, err) == nil && !reply.Close
}
