package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/internal/setting"
)

var errNoHTTP2 = errors.New("the target does not speak HTTP/2")

// A streamPool shares HTTP/2 connections among attempts, and opens more rather than make one wait for a stream.
type streamPool struct {
	*Transport
	mu      sync.Mutex
	conns   []*streamConn
	dialing *sharedDial // the latest, while it lasts
	streams int         // how many the last new connection allowed; 0 before the first
}

// A streamConn counts its own reservations. Those of package http deadlock when the target lowers its limit.
type streamConn struct {
	*http.ClientConn
	reserved  int // streams that are promised and not yet open
	opened    int
	keepUntil time.Duration
	retired   bool // the target has refused a stream on it
}

type sharedDial struct {
	waiting int
	done    chan struct{}
	err     error
}

func (p *streamPool) reserve(ctx context.Context, _ bool) (*lease, error) {
	for cold := false; ; cold = true {
		stream, dial := p.streamOrDial(cold)
		if stream != nil {
			return stream, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-dial.done:
		}
		if dial.err != nil {
			return nil, dial.err
		}
	}
}

// streamOrDial reserves a stream, or else returns a dial that should bring one.
func (p *streamPool) streamOrDial(cold bool) (*lease, *sharedDial) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns = slices.DeleteFunc(p.conns, p.closeIfSpent)
	for _, c := range p.conns {
		if !c.retired && c.Available() > c.reserved {
			return p.lend(c, cold), nil
		}
	}
	if p.dialing == nil || p.dialing.waiting == p.streams {
		dial := &sharedDial{done: make(chan struct{})}
		p.dialing = dial
		p.goroutines.Go(func() { p.dial(dial) })
	}
	p.dialing.waiting++
	return nil, p.dialing
}

func (p *streamPool) closeIfSpent(c *streamConn) bool {
	unwanted := c.retired || p.now() >= c.keepUntil
	if unwanted && c.reserved == 0 && c.InFlight() == 0 {
		go c.Close() // with TLS, this may wait
		return true
	}
	return c.Err() != nil
}

// lend promises a stream. Its lease gives the promise up once, when the stream opens or ends.
func (p *streamPool) lend(c *streamConn, cold bool) *lease {
	l, reserved := &lease{conn: c.ClientConn, cold: cold}, 1
	c.reserved++
	l.wrote = func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		c.reserved, reserved = c.reserved-reserved, 0
		l.follows.Store(c.opened > 0)
		c.opened++
	}
	l.end = func(keepUntil time.Duration) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if reserved > 0 {
			l.follows.Store(c.opened > 0)
		}
		c.reserved, reserved = c.reserved-reserved, 0
		c.keepUntil, c.retired = keepUntil, c.retired || keepUntil == never
	}
	return l
}

func (p *streamPool) dial(d *sharedDial) {
	conn, streams, err := p.greet()
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.conns = append(p.conns, &streamConn{ClientConn: conn, keepUntil: p.now() + usualIdle})
		p.streams = streams
	}
	if p.dialing == d {
		p.dialing = nil
	}
	d.err = err
	close(d.done)
}

// greet connects, and waits to be told how many streams the target allows.
func (p *streamPool) greet() (conn *http.ClientConn, streams int, err error) {
	ctx, cancel := p.connecting(p.ctx)
	defer cancel()
	g, protocol := &greeting{over: make(chan struct{})}, "h2"
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{TLSHandshakeDone: func(s tls.ConnectionState, _ error) {
		protocol = s.NegotiatedProtocol
		g.counting.Store(protocol == "h2")
	}})
	g.counting.Store(p.endpoint.url.Scheme == "http")
	conn, err = p.dialStandard(ctx, g.dial)
	if err != nil {
		return nil, 0, err
	}
	if protocol == "h2" {
		select {
		case <-g.over:
		case <-ctx.Done():
		}
	}
	streams = conn.Available()
	switch {
	case protocol != "h2":
		err = errNoHTTP2
	case ctx.Err() != nil:
		err = ctx.Err()
	case streams == 0:
		err = fmt.Errorf("it opened no HTTP/2 stream; if it speaks only HTTP/1.1, leave out %s", setting.HTTP2)
	default:
		return conn, streams, nil
	}
	_ = conn.Close()
	return nil, 0, err
}

// A greeting is a socket that tells when the target's SETTINGS are in force, which package http does not.
// A client's first write is its preface. With no request to send, its second acknowledges those settings.
type greeting struct {
	*socket
	counting atomic.Bool // TLS has been set up
	writes   atomic.Int64
	once     sync.Once
	over     chan struct{}
}

func (g *greeting) dial(ctx context.Context, network, address string) (net.Conn, error) {
	tcp, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	g.socket, err = newSocket(tcp.(*net.TCPConn))
	g.gathers = true // or package http would make two system calls for each request
	return g, err
}

func (g *greeting) Write(data []byte) (int, error) {
	if g.counting.Load() && g.writes.Add(1) == 2 {
		g.end()
	}
	return g.socket.Write(data)
}

func (g *greeting) Close() error {
	g.end()
	return g.socket.Close()
}

func (g *greeting) end() { g.once.Do(func() { close(g.over) }) }
