package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
)

var errNoHTTP2 = errors.New("the target does not speak HTTP/2")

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
	var written atomic.Bool
	request := p.request(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { written.Store(true) }}), x)
	began := p.now()
	conn, cold, err := p.reserve(ctx, fresh)
	if x.reply.Lag = began - x.begun; cold {
		x.reply.Connect = max(p.now()-began, 1)
	}
	if err != nil {
		p.fail(x, dialFault(err), err)
		return
	}
	if !x.connected() {
		conn.Release()
		p.release(conn)
		return
	}
	response, err := conn.RoundTrip(request)
	if err != nil {
		p.fail(x, roundTripFault(err, cold, written.Load()), err)
		return
	}
	body, err := readBody(response)
	came := time.Now()
	if p.endpoint.http2 && response.ProtoMajor != 2 {
		p.fail(x, gateway.BadResponse, errNoHTTP2)
		_ = conn.Close()
		return
	}
	p.release(conn)

	r := p.readers.Get().(*replyReader)
	r.read(x, response.StatusCode, response.Header.Get, response.Header.Get("Content-Encoding"), body, err)
	p.readers.Put(r)
	p.loop.PostSince(came, func() { p.deliver(x) })
}

func (p *standardPool) request(ctx context.Context, x *exchange) *http.Request {
	e := p.endpoint
	body := e.Wire.AppendRequest(nil, x.Request)
	request := &http.Request{
		Method: http.MethodPost, URL: e.url, Header: e.header.Clone(),
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
	}
	return request.WithContext(ctx)
}

func readBody(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errInterrupted, err)
	case len(body) > maxBody:
		return nil, fasthttp.ErrBodyTooLarge
	}
	return body, nil
}

// roundTripFault classifies a failure before the response's headers. Package http gives these errors no types.
func roundTripFault(err error, cold, written bool) gateway.Fault {
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case refusedTLS(err):
		return gateway.Untrusted
	case !cold && (!written || says("server closed idle connection")), says("graceful shutdown GOAWAY"), says("REFUSED_STREAM"):
		return gateway.Stale // the target did not take the request
	case says("malformed"), says("headers exceeded"), says("larger than advertised limit"):
		return gateway.BadResponse
	}
	return gateway.Broken
}
