package server

import (
	"cmp"
	"strconv"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway/internal/model"
)

// A response is a reply's parts, and the buffers that it is built in.
type response struct {
	status      int
	contentType string
	headers     []byte // whole lines
	body        []byte
	message     []byte
}

var responses = sync.Pool{New: func() any { return new(response) }}

func newResponse() *response {
	r := responses.Get().(*response)
	r.status, r.contentType, r.headers, r.body = 200, "application/json", r.headers[:0], r.body[:0]
	return r
}

func (c *conn) sendPage(page []byte) {
	r := newResponse()
	r.body = append(r.body, page...)
	c.deliver(r, "")
}

// send writes the reply that the exchange ended with.
func (c *conn) send(x *model.Exchange) {
	r, w, id := newResponse(), cmp.Or(c.wire, wire.Vercel), c.server.serial.Add(1)
	r.body, r.status = x.AppendBody(r.body, w, wire.Stamp{ID: id, Time: time.Now()})
	if x.Damage == model.NotJSON {
		r.contentType = "text/html"
	}
	if w.IDHeader != "" {
		r.headers = append(r.headers, w.IDHeader...)
		r.number(": req_mock", int64(id))
	}
	if r.status == fasthttp.StatusOK {
		r.headers = append(r.headers, gateway.MockHeader+": 1\r\n"...)
	}
	if r.status == fasthttp.StatusMethodNotAllowed {
		r.headers = append(r.headers, "Allow: "+c.allow+"\r\n"...)
	}
	if x.Reply.HasRetryAfter {
		r.number("Retry-After: ", int64(x.Reply.RetryAfter/time.Second))
	}
	if c.wire != nil {
		c.server.countOutcome(outcomeOf(r.status, x.Damage), x)
	}
	c.deliver(r, x.Damage)
}

func (r *response) number(prefix string, n int64) {
	r.headers = append(strconv.AppendInt(append(r.headers, prefix...), n, 10), "\r\n"...)
}

func (c *conn) deliver(r *response, d model.Damage) {
	defer responses.Put(r)
	r.number("Content-Length: ", int64(len(r.body)))
	c.last = c.last || c.server.draining.Load()
	if c.last {
		r.headers = append(r.headers, "Connection: close\r\n"...)
	}
	switch {
	case d == model.Reset:
		_ = c.socket.SetLinger(0)
		c.socket.Close()
		c.last = true
		return
	case d == model.CutOff:
		r.body, c.last = r.body[:len(r.body)/2], true
	case c.headOnly:
		r.body = r.body[:0]
	}
	m := strconv.AppendInt(append(r.message[:0], "HTTP/1.1 "...), int64(r.status), 10)
	m = append(append(m, ' '), fasthttp.StatusMessage(r.status)...)
	m = fasthttp.AppendHTTPDate(append(m, "\r\nDate: "...), time.Now())
	m = append(append(m, "\r\nContent-Type: "...), r.contentType...)
	m = append(append(m, "\r\n"...), r.headers...)
	r.message = append(append(m, "\r\n"...), r.body...)
	c.write(r.message)
	c.rest()
}

// write closes the connection of a client that is gone or does not read.
func (c *conn) write(p []byte) {
	n, err := c.file.WriteSome(p)
	if err == nil && n < len(p) {
		_ = c.socket.SetWriteDeadline(time.Now().Add(c.server.timeout))
		_, err = c.socket.Write(p[n:])
		_ = c.socket.SetWriteDeadline(time.Time{})
	}
	if err != nil {
		c.socket.Close()
		c.last = true
	}
}
