package server

import (
	"bufio"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/nowait"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway/internal/model"
)

// A conn is one client's connection. fasthttp's own server cannot tell that a
// client has hung up, so fasthttp only parses here. While the model has an
// attempt, the goroutine that read it watches the socket, and another sends the reply.
type conn struct {
	server *Server
	socket *net.TCPConn
	file   *nowait.File  // the socket
	closed chan struct{} // by Server.Close
	reader *bufio.Reader
	opened time.Duration
	busy   atomic.Bool // from a request's first byte to its reply's last

	reading  bool      // a request has begun to arrive
	deadline time.Time // for the rest of it; zero until a read has to wait

	// The request in hand. The loop has these from admitFunc until it signals settled.
	wire        *wire.Wire // nil if it is no attempt
	luck        uint64
	longContext bool
	allow       string // the methods that its path takes
	last        bool   // the connection ends with this reply
	headOnly    bool
	reserved    int // of the server's budget for bodies
	x           *model.Exchange
	finished    chan struct{} // wakes the goroutine that replies; nil until there is one
	settled     chan struct{}

	admitFunc, finishFunc func() // made once
}

const maxHeaderSize = 8 << 10

func newConn(s *Server, socket *net.TCPConn) (*conn, error) {
	file, err := nowait.Open(socket)
	c := &conn{server: s, socket: socket, file: file, opened: s.loop.Now()}
	c.closed, c.settled = make(chan struct{}), make(chan struct{}, 1)
	c.admitFunc, c.finishFunc = func() { s.model().Admit(c.x, c.luck) }, c.finish
	return c, err
}

func (c *conn) serve() {
	defer func() {
		c.socket.Close()
		if c.finished != nil {
			close(c.finished)
		}
	}()
	c.reader = bufio.NewReaderSize(c, maxHeaderSize)
	for {
		_, err := c.reader.Peek(1)
		if c.x != nil {
			c.settle(err != nil)
			c.x = nil
		}
		if err != nil {
			return
		}
		if c.last {
			// Closing with input unread would reset the connection, and the client could lose the reply.
			_, _ = io.Copy(io.Discard, c.reader)
			return
		}
		c.busy.Store(true)
		c.handle()
	}
}

// settle waits for the attempt in hand to end, and abandons it if there is nobody to answer.
func (c *conn) settle(hungUp bool) {
	x := c.x
	if !hungUp {
		select {
		case <-c.settled:
			return
		case <-c.closed:
		}
	}
	c.server.loop.Post(func() { c.abandon(x) })
	<-c.settled
}

func (c *conn) handle() {
	c.reading = true
	req := fasthttp.AcquireRequest()
	request, page, refusal := c.readRequest(req)
	fasthttp.ReleaseRequest(req)
	c.reading = false
	if !c.deadline.IsZero() {
		c.deadline = time.Time{}
		_ = c.socket.SetReadDeadline(c.deadline) // a closed socket shows in the next read
	}
	switch {
	case request != nil:
		c.x = &model.Exchange{Request: request, LongContext: c.longContext, Done: c.finishFunc}
		c.x.ConnectionAge = c.server.loop.Now() - c.opened
		c.server.loop.Post(c.admitFunc)
	case refusal != nil:
		c.release()
		c.send(&model.Exchange{Refusal: refusal})
	default:
		c.sendPage(page)
	}
}

// Read sets a deadline only for a request that has come in part, which is rare.
func (c *conn) Read(p []byte) (int, error) {
	if c.reading && c.deadline.IsZero() {
		c.deadline = time.Now().Add(c.server.timeout)
		_ = c.socket.SetReadDeadline(c.deadline)
	}
	return c.file.Read(p)
}

// finish hands the reply over, since the loop must not wait for a client. The
// goroutine is kept for the next reply: growing a new one's stack costs a microsecond.
func (c *conn) finish() {
	if c.finished == nil {
		c.finished = make(chan struct{}, 1)
		c.server.serving.Go(c.reply)
	}
	c.finished <- struct{}{}
}

func (c *conn) reply() {
	for range c.finished {
		c.send(c.x)
		c.release()
		c.settled <- struct{}{}
	}
}

// abandon runs on the loop, where it cannot race with the attempt's end.
func (c *conn) abandon(x *model.Exchange) {
	if x.Abandon() {
		c.server.countOutcome(abandoned, x)
		c.release()
		c.settled <- struct{}{}
	}
}

// rest follows every reply. After the last, the client has a second to close its side.
func (c *conn) rest() {
	c.busy.Store(false)
	if c.last || c.server.draining.Load() {
		c.last = true
		_ = c.socket.CloseWrite()
		_ = c.socket.SetReadDeadline(time.Now().Add(time.Second))
	}
}

func (c *conn) close() {
	c.socket.Close()
	close(c.closed)
}

func (c *conn) closeIfIdle() {
	if !c.busy.Load() {
		c.socket.Close()
	}
}
