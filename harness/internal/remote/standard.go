package remote

import (
	"bytes"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
)

// A standardPool speaks HTTP/2, or goes through a proxy, with package http. It uses single connections,
// since an http.Transport's own pool resends and backs off in silence, and cannot connect ahead.
type standardPool struct {
	*Transport
	// reserve finds room for one request; over HTTP/1.1, on a new connection if fresh is set.
	reserve func(ctx context.Context, fresh bool) (*lease, error)
	jobs    chan func() // to the goroutines that are idle
}

// A lease is room on a connection for one request.
type lease struct {
	conn    *http.ClientConn
	cold    bool        // the caller had to wait for the connection
	follows atomic.Bool // other streams came before it
	wrote   func()      // tells the pool that the request's headers have gone
	end     func(keepUntil time.Duration)
}

// The ends of the time for which a connection may be kept.
const (
	never     time.Duration = math.MinInt64
	untilUsed time.Duration = math.MaxInt64
)

func newStandardPool(t *Transport) *standardPool {
	p := &standardPool{Transport: t, reserve: (&proxiedPool{Transport: t}).reserve, jobs: make(chan func())}
	if t.endpoint.http2 {
		p.reserve = (&streamPool{Transport: t}).reserve
	}
	return p
}

// standard is package http's way to the endpoint.
func (e *Endpoint) standard() *http.Transport {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(!e.http2)
	protocols.SetHTTP2(e.http2)
	protocols.SetUnencryptedHTTP2(e.http2)
	return &http.Transport{
		Proxy: http.ProxyURL(e.proxy), TLSClientConfig: e.tls.Clone(), Protocols: protocols,
		DisableCompression: true, MaxResponseHeaderBytes: maxHeaders,
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10}, // what a stream holds before it is read
	}
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// dialStandard returns a connection that closes with the transport.
func (t *Transport) dialStandard(ctx context.Context, dial dialFunc) (*http.ClientConn, error) {
	way := t.endpoint.standard()
	way.DialContext = dial
	conn, err := way.NewClientConn(ctx, t.endpoint.url.Scheme, t.endpoint.address())
	if err != nil {
		return nil, err
	}
	forget := context.AfterFunc(t.ctx, func() { _ = conn.Close() })
	conn.SetStateHook(func(conn *http.ClientConn) {
		if conn.Err() != nil {
			forget()
		}
	})
	return conn, nil
}

func (p *standardPool) warm(ctx context.Context) (release func(), err error) {
	l, err := p.reserve(ctx, true)
	if err != nil {
		return nil, err
	}
	return func() { l.end(untilUsed) }, nil
}

func (p *standardPool) send(x *exchange, fresh bool) {
	ctx, cancel := context.WithCancel(p.ctx)
	x.abort = cancel
	x.connecting.Store(true)
	job := func() {
		defer cancel()
		p.exchange(ctx, x, fresh)
	}
	select {
	case p.jobs <- job:
	default:
		p.goroutines.Go(func() { p.work(job) })
	}
}

// work stays for more jobs, since growing a new goroutine's stack costs several microseconds.
func (p *standardPool) work(job func()) {
	// Package http starts a goroutine for each request too, and Go sizes a new stack by the average of
	// those in use. This raises that average to what such a goroutine needs.
	var room [8 << 10]byte
	defer runtime.KeepAlive(&room)
	for {
		job()
		select {
		case job = <-p.jobs:
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *standardPool) exchange(ctx context.Context, x *exchange, fresh bool) {
	e := p.endpoint
	body := e.Wire.AppendRequest(make([]byte, 0, 512), x.Request)
	request := &http.Request{
		Method: http.MethodPost, URL: e.url, Host: e.host, Header: e.header,
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
	}
	began := p.now()
	l, err := p.reserve(ctx, fresh)
	x.reply.Lag = began - x.begun
	if err != nil || l.cold {
		x.reply.Connect = max(p.now()-began, 1)
	}
	if err != nil {
		p.fail(x, dialFault(err), err)
		return
	}
	if !x.connected() {
		l.end(p.now() + usualIdle)
		return
	}
	var written atomic.Bool
	trace := &httptrace.ClientTrace{WroteHeaders: func() { written.Store(true); l.wrote() }}
	response, err := l.conn.RoundTrip(request.WithContext(httptrace.WithClientTrace(ctx, trace)))
	switch {
	case err == nil:
		p.receive(x, l, response)
	case ctx.Err() != nil || !notTaken(err, written.Load()):
		l.end(p.now() + usualIdle)
		p.fail(x, roundTripFault(err), err)
	default:
		l.end(never)
		fault := gateway.Stale
		if fresh && l.cold && !l.follows.Load() { // a new connection took nothing, so resending gets nowhere
			fault = gateway.Unreachable
		}
		p.fail(x, fault, errNotTaken)
	}
}

func (p *standardPool) receive(x *exchange, l *lease, response *http.Response) {
	r := p.readers.Get().(*replyReader)
	defer r.release()
	var err error
	size := sizeOf(response.Header)
	if size > usualSize {
		err = r.hold(size)
	}
	if err == nil {
		err = r.readBody(response.Body, response.ContentLength)
	}
	_ = response.Body.Close()
	came := time.Now()
	l.end(p.now() + keepFor(response.Header.Get("Keep-Alive")))
	r.read(x, response.StatusCode, response.Header.Get, err)
	p.loop.PostSince(came, func() { p.deliver(x) })
}

// sizeOf is about the memory that headers take.
func sizeOf(header http.Header) (size int) {
	const overhead = 64
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + overhead
		}
	}
	return size
}

// says looks in the text of an error from package http, which gives most of them no type.
func says(err error, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(err.Error(), word) })
}

// notTaken reports whether the target is sure to have done nothing with a request.
func notTaken(err error, written bool) bool {
	refused := says(err, "server closed idle connection", "graceful shutdown GOAWAY", "REFUSED_STREAM")
	return !refusedTLS(err) && (refused || !written)
}

// roundTripFault classifies a failure between a request and its response's headers.
func roundTripFault(err error) gateway.Fault {
	switch {
	case refusedTLS(err):
		return gateway.Untrusted
	case says(err, "malformed", "headers exceeded", "larger than advertised limit"):
		return gateway.BadResponse
	}
	return gateway.Broken
}
