package remote

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"
)

// A proxiedPool holds HTTP/1.1 connections through a proxy.
type proxiedPool struct {
	*Transport
	mu   sync.Mutex
	idle []idleConn // the newest last
}

type idleConn struct {
	*http.ClientConn
	until time.Duration
}

func (p *proxiedPool) reserve(ctx context.Context, fresh bool) (*lease, error) {
	if !fresh {
		conn := p.takeIdle()
		if conn != nil {
			return p.lend(conn, false), nil
		}
	}
	ctx, cancel := p.connecting(ctx)
	defer cancel()
	conn, err := p.dialStandard(ctx, dialer.DialContext)
	if err != nil {
		return nil, err
	}
	if conn.Available() == 0 {
		_ = conn.Close()
		return nil, io.EOF
	}
	return p.lend(conn, true), nil
}

func (p *proxiedPool) takeIdle() *http.ClientConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		conn := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if p.now() < conn.until && conn.Available() > 0 {
			return conn.ClientConn
		}
		go conn.Close() // with TLS, this may wait
	}
	return nil
}

func (p *proxiedPool) lend(conn *http.ClientConn, cold bool) *lease {
	return &lease{conn: conn, cold: cold, wrote: func() {}, end: func(keepUntil time.Duration) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, idleConn{conn, keepUntil})
	}}
}
