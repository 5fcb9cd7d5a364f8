package remote

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
)

// A standardPool speaks HTTP/2, or goes through a proxy, with package http. It
// holds single connections, since an http.Transport's own pool resends in silence.
type standardPool struct {
	*Transport
	dialer *http.Transport
	jobs   chan func() // to the goroutines that are idle

	mu sync.Mutex
	// usable holds the idle HTTP/1.1 connections, or all the HTTP/2 ones. The newest is last.
	usable  []*http.ClientConn
	dialing *sharedDial // the HTTP/2 connection that attempts are waiting for
}

type sharedDial struct {
	done chan struct{}
	err  error
}

func newStandardPool(t *Transport) *standardPool {
	e := t.endpoint
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!e.http2)
	protocols.SetHTTP2(e.http2)
	protocols.SetUnencryptedHTTP2(e.http2)
	dial := dialer.DialContext
	if e.http2 {
		dial = dialGathering
	}
	secure := e.tls.Clone()
	// Found out before anything is sent and billed, unless a proxy's own handshake shares the settings.
	if e.http2 && secure != nil && (e.proxy == nil || e.proxy.Scheme != "https") {
		secure.VerifyConnection = func(state tls.ConnectionState) error {
			if state.NegotiatedProtocol != "h2" {
				return errNoHTTP2
			}
			return nil
		}
	}
	return &standardPool{Transport: t, jobs: make(chan func()), dialer: &http.Transport{
		Proxy: http.ProxyURL(e.proxy), DialContext: dial, TLSClientConfig: secure, Protocols: protocols,
		DisableCompression: true, MaxResponseHeaderBytes: maxHeaders,
	}}
}

// dialGathering is for HTTP/2, where package http would make two system calls for each request.
func dialGathering(ctx context.Context, network, address string) (net.Conn, error) {
	tcp, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	s, err := newSocket(tcp.(*net.TCPConn))
	s.gathers = true
	return s, err
}

// reserve returns a connection with room for one request. It is cold if the caller had to wait for it.
func (p *standardPool) reserve(ctx context.Context, fresh bool) (conn *http.ClientConn, cold bool, err error) {
	if p.endpoint.http2 {
		return p.reserveStream(ctx)
	}
	if !fresh {
		p.mu.Lock()
		for conn == nil && len(p.usable) > 0 {
			last := len(p.usable) - 1
			if p.usable[last].Reserve() == nil {
				conn = p.usable[last]
			}
			p.usable = slices.Delete(p.usable, last, last+1)
		}
		p.mu.Unlock()
	}
	if conn != nil {
		return conn, false, nil
	}
	conn, err = p.dial(ctx)
	return conn, true, err
}

// reserveStream dials one connection at a time, so that a burst shares it.
func (p *standardPool) reserveStream(ctx context.Context) (conn *http.ClientConn, cold bool, err error) {
	for ; ; cold = true {
		conn, d, first := p.streamOrDial()
		if conn != nil {
			return conn, cold, nil
		}
		if first {
			conn, err = p.dial(ctx)
			p.mu.Lock()
			if p.dialing = nil; err == nil {
				p.usable = append(p.usable, conn)
			} else if ctx.Err() == nil { // otherwise another attempt dials
				d.err = err
			}
			p.mu.Unlock()
			close(d.done)
			return conn, true, err
		}
		select {
		case <-ctx.Done():
			return nil, true, ctx.Err()
		case <-d.done:
			if d.err != nil {
				return nil, true, d.err
			}
		}
	}
}

// streamOrDial reserves a stream, or else returns the dial to wait for. The first to get a dial must make it.
func (p *standardPool) streamOrDial() (conn *http.ClientConn, d *sharedDial, first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.usable = slices.DeleteFunc(p.usable, func(c *http.ClientConn) bool { return c.Err() != nil })
	for _, conn := range p.usable {
		if conn.Reserve() == nil {
			return conn, nil, false
		}
	}
	if first = p.dialing == nil; first {
		p.dialing = &sharedDial{done: make(chan struct{})}
	}
	return nil, p.dialing, first
}

// dial returns a new connection with one request reserved.
func (p *standardPool) dial(ctx context.Context) (*http.ClientConn, error) {
	conn, err := p.dialer.NewClientConn(ctx, p.endpoint.url.Scheme, p.endpoint.address())
	if err != nil {
		return nil, err
	}
	forget := context.AfterFunc(p.ctx, func() { _ = conn.Close() })
	conn.SetStateHook(func(conn *http.ClientConn) {
		if conn.Err() != nil {
			forget()
		}
	})
	if conn.Reserve() != nil {
		_ = conn.Close()
		return nil, io.EOF
	}
	return conn, nil
}

// release takes back a connection whose exchange is over.
func (p *standardPool) release(conn *http.ClientConn) {
	if !p.endpoint.http2 {
		p.mu.Lock()
		p.usable = append(p.usable, conn)
		p.mu.Unlock()
	}
}

func (p *standardPool) warm(ctx context.Context) (release func(), err error) {
	conn, _, err := p.reserve(ctx, true)
	if err != nil {
		return nil, err
	}
	return func() {
		conn.Release()
		p.release(conn)
	}, nil
}
