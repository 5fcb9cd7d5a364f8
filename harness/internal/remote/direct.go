package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// A directPool speaks HTTP/1.1 straight to the target. It is the tuned path:
// the loop itself writes requests to idle connections, and wakes no goroutine to do so.
type directPool struct {
	*Transport
	address string
	tls     *tls.Config // nil for plain HTTP
	head    []byte      // of every request, up to the value of Content-Length
	idling  idling
	open    atomic.Int64 // connections, those being made included

	// These belong to the loop.
	idle          []*connection // the most recently used last
	outbox        []outgoing
	flushFunc     func() // made once
	body, message []byte
}

type outgoing struct {
	*exchange
	fresh bool
}

func newDirectPool(t *Transport) *directPool {
	e := t.endpoint
	p := &directPool{Transport: t, address: e.address()}
	p.flushFunc = p.flush
	if e.url.Scheme == "https" {
		p.tls = e.tls.Clone()
		p.tls.ServerName, p.tls.NextProtos = e.url.Hostname(), []string{"http/1.1"}
	}
	head := new(bytes.Buffer)
	fmt.Fprintf(head, "POST %s HTTP/1.1\r\nHost: %s\r\n", e.url.RequestURI(), cmp.Or(e.host, e.url.Host))
	_ = e.header.Write(head) // a buffer takes every write
	p.head = append(head.Bytes(), "Content-Length: "...)
	return p
}

// send leaves the write until the replies in hand have been dealt with. Writes
// cost less in a row than between other work, and the wait counts as Lag.
func (p *directPool) send(x *exchange, fresh bool) {
	x.abort = p.flushFunc
	p.outbox = append(p.outbox, outgoing{x, fresh})
	if len(p.outbox) == 1 {
		p.loop.Post(p.flushFunc)
	}
}

// flush starts an attempt that is being cancelled too, as a client's would have gone out at once.
func (p *directPool) flush() {
	for _, o := range p.outbox {
		p.start(o.exchange, o.fresh)
		if o.ended {
			o.abort()
		}
	}
	clear(p.outbox)
	p.outbox = p.outbox[:0]
}

func (p *directPool) start(x *exchange, fresh bool) {
	p.encode(x.Attempt)
	now := p.now()
	if x.Held != nil && !x.ended {
		*x.Held = now - x.begun
	}
	for len(p.idle) > 1 && now >= p.idle[0].keepUntil { // those that a burst left behind
		p.idle[0].abort()
		p.idle[0], p.idle = nil, p.idle[1:]
	}
	for !fresh && len(p.idle) > 0 {
		last := len(p.idle) - 1
		c := p.idle[last]
		p.idle[last], p.idle = nil, p.idle[:last]
		x.abort = c.abort
		if now >= c.keepUntil {
			c.abort()
		} else if c.start(x, p.message, now) {
			return
		}
	}
	ctx, cancel := context.WithCancel(p.ctx)
	x.abort = cancel
	x.connecting.Store(true)
	message := bytes.Clone(p.message)
	p.goroutines.Go(func() { p.sendCold(ctx, cancel, x, message) })
}

// encode leaves the request in p.message.
func (p *directPool) encode(a gateway.Attempt) {
	p.body = p.endpoint.Wire.AppendRequest(p.body[:0], a.Request)
	m := strconv.AppendInt(append(p.message[:0], p.head...), int64(len(p.body)), 10)
	if p.endpoint.mock && a.Luck != 0 {
		m = strconv.AppendUint(append(m, "\r\n"+wire.LuckHeader+": "...), a.Luck, 16)
	}
	p.message = append(append(m, "\r\n\r\n"...), p.body...)
}

// sendCold connects and sends at once, without waiting for a turn of the loop.
func (p *directPool) sendCold(ctx context.Context, cancel func(), x *exchange, message []byte) {
	defer cancel()
	began := p.now()
	c, err := p.dial(ctx)
	x.reply.Lag, x.reply.Connect = began-x.begun, max(p.now()-began, 1)
	if err != nil {
		p.fail(x, dialFault(err), err)
		return
	}
	// From here on, to cancel is to close. The loop learns that before any reply.
	p.loop.Post(func() {
		x.abort = c.abort
		if x.ended {
			c.abort()
		}
	})
	if x.connected() {
		c.current.Store(x)
		c.write(message)
	}
	// The handshake has grown this goroutine's stack, so a new one does the waiting.
	p.goroutines.Go(c.serve)
}

func (p *directPool) warm(ctx context.Context) (release func(), err error) {
	c, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	p.goroutines.Go(c.serve)
	return func() { p.idle = append(p.idle, c) }, nil
}

// Keep-alive probes would cost four system calls a connection, and hide what an application meets.
var dialer = net.Dialer{KeepAlive: -1}

func (p *directPool) dial(ctx context.Context) (*connection, error) {
	open := p.open.Add(1)
	if p.MaxConnections > 0 && open > p.MaxConnections {
		p.open.Add(-1)
		return nil, syscall.EMFILE
	}
	c, err := p.connect(ctx)
	if err != nil {
		p.open.Add(-1)
	}
	return c, err
}

func (p *directPool) connect(ctx context.Context) (*connection, error) {
	ctx, cancel := p.connecting(ctx)
	defer cancel()
	began := p.now()
	tcp, err := dialer.DialContext(ctx, "tcp", p.address)
	if err != nil {
		return nil, err
	}
	roundTrip := p.now() - began
	s, err := newSocket(tcp.(*net.TCPConn))
	var stream net.Conn = s
	if err == nil && p.tls != nil {
		secure := tls.Client(s, p.tls)
		stream, err = secure, secure.HandshakeContext(ctx)
	}
	if err != nil {
		_ = tcp.Close()
		return nil, err
	}
	return newConnection(p, s, stream, roundTrip), nil
}
