package remote

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
)

// A connection carries one exchange at a time. Its goroutine is always
// reading, so it also sees the target close the connection while it is idle.
type connection struct {
	link
	pool *directPool
	in   *bufio.Reader
	body io.LimitedReader // here, to spare an allocation

	// current is the exchange under way, nil when idle, and closed at the end.
	current atomic.Pointer[exchange]
	// These pass between the loop and the goroutine along with current.
	sentAt, idleSince time.Duration
	keepUntil         time.Duration // if it stays idle
	finished          *exchange
	answered          bool       // it has carried a response
	starting          sync.Mutex // held from claiming the connection to the end of the write

	abort, deliver func() // made once, not for each exchange
}

var closed = new(exchange)

func newConnection(p *directPool, l link) *connection {
	c := &connection{
		link: l, pool: p, in: bufio.NewReaderSize(l.stream, 4096), idleSince: p.now(), keepUntil: untilUsed,
	}
	c.abort = func() {
		c.current.Store(closed)
		_ = l.socket.Close()
	}
	c.deliver = func() {
		if c.current.Load() == nil {
			p.idle = append(p.idle, c)
		}
		x := c.finished
		c.finished = nil
		p.deliver(x)
	}
	return c
}

// start sends x on an idle connection, unless that has closed meanwhile.
func (c *connection) start(x *exchange, message []byte, now time.Duration) bool {
	c.starting.Lock()
	defer c.starting.Unlock()
	c.sentAt, x.reply.Lag = now, now-x.begun
	if !c.current.CompareAndSwap(nil, x) {
		return false
	}
	c.write(message)
	return true
}

// write leaves a failure for the reader to meet, since a response may have come before it.
func (c *connection) write(message []byte) { _, _ = c.stream.Write(message) }

func (c *connection) serve() {
	defer context.AfterFunc(c.pool.ctx, c.abort)()
	defer c.pool.open.Add(-1)
	defer c.socket.Close()
	for {
		_, err := c.in.Peek(1)
		if err != nil {
			c.end(err)
			return
		}
		x := c.current.Load()
		if x == closed || x == nil && c.current.CompareAndSwap(nil, closed) {
			return // what comes unasked is a farewell, such as a 408
		}
		if x != nil && !c.receive(x) {
			return
		}
		runtime.Gosched() // a read now would find nothing; on a busy core, one after this may find the next response
	}
}

// end deals with a connection that closed with no byte of a response.
func (c *connection) end(err error) {
	c.starting.Lock()
	x := c.current.Swap(closed)
	c.starting.Unlock()
	switch {
	case x == closed:
	case x == nil:
		c.pool.idling.sawClose(c.pool.now() - c.idleSince)
	case x.reply.Connect == 0 && c.wasStale(err):
		c.pool.fail(x, gateway.Stale, err)
	default:
		c.pool.fail(x, readFault(err), err)
	}
}

// receive reads x's response, and reports whether the connection can carry another.
func (c *connection) receive(x *exchange) (reusable bool) {
	r := c.pool.borrowReader()
	defer r.release()
	in, err := c.readHeader(r)
	if err != nil {
		if c.current.Swap(closed) == x {
			c.pool.fail(x, readFault(err), err)
		}
		return false
	}
	err = c.readBody(r, in)
	header, came := &r.header, c.pool.now()
	peek := func(name string) string { return string(header.PeekCanonical([]byte(name))) }
	r.read(x, header.StatusCode(), peek, err)

	keep := keepFor(peek("Keep-Alive"))
	inStep := err == nil && in.Buffered()+c.in.Buffered() == 0 && !c.socket.behind()
	reusable = inStep && keep > 0 && !header.ConnectionClose() && header.StatusCode() >= 200
	next := closed
	if reusable {
		next = nil
	}
	if c.answered {
		c.pool.idling.sawReuse(c.sentAt - c.idleSince)
	}
	c.answered = true
	c.finished, c.idleSince = x, came
	c.keepUntil = c.idleSince + keep
	if !c.current.CompareAndSwap(x, next) {
		return false
	}
	c.pool.loop.PostSince(c.pool.epoch.Add(came), c.deliver)
	return reusable
}

// readHeader passes over interim responses, and returns the reader that has the body.
// Its errors have words of their own, since fasthttp's quote the headers.
func (c *connection) readHeader(r *replyReader) (*bufio.Reader, error) {
	const mostInterim = 100
	in := c.in
	for range mostInterim {
		err := r.header.Read(in)
		status := r.header.StatusCode()
		_, tooLong := errors.AsType[*fasthttp.ErrSmallBuffer](err)
		switch {
		case tooLong && in == c.in: // the headers are still unread
			const copies = 4 // the buffer, and the headers as parsed
			if err := r.hold(copies * maxHeaders); err != nil {
				return nil, err
			}
			in = bufio.NewReaderSize(in, maxHeaders)
		case tooLong:
			return nil, errLongHeaders
		case readFault(err) == gateway.BadResponse:
			return nil, errNotHTTP
		case err != nil, status/100 != 1, status == http.StatusSwitchingProtocols:
			return in, err
		}
	}
	return nil, errNotHTTP
}

var errNotHTTP = errors.New("the response is not valid HTTP/1.1")

// readBody does not leave the work to fasthttp, which takes all the memory that a length announces.
func (c *connection) readBody(r *replyReader, in *bufio.Reader) error {
	const chunked = -1
	status, length := r.header.StatusCode(), int64(r.header.ContentLength())
	if status/100 == 1 || status == http.StatusNoContent || status == http.StatusNotModified {
		length = 0
	}
	switch {
	case length >= 0:
		c.body = io.LimitedReader{R: in, N: length}
		return r.readBody(&c.body, length)
	case length != chunked:
		return r.readBody(in, 0)
	}
	if err := r.readBody(httputil.NewChunkedReader(in), 0); err != nil {
		return err
	}
	if r.header.ReadTrailer(in) != nil {
		return io.ErrUnexpectedEOF
	}
	return nil
}
