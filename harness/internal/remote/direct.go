package remote

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// A directPool speaks HTTP/1.1. The loop itself writes requests to idle connections, and wakes no goroutine to do so.
type directPool struct {
	*Transport
	head    []byte // of every request, up to the value of Content-Length
	idling  idling
	open    atomic.Int64 // connections, those being made included
	warming sync.Mutex

	// These belong to the loop.
	idle    []*connection // the most recently used last
	message []byte
}

func newDirectPool(t *Transport) *directPool {
	e := t.endpoint
	host, resource, header := cmp.Or(e.host, e.url.Host), e.url.RequestURI(), e.header
	if e.forwarded() {
		resource, header = "http://"+host+resource, e.proxyHeader()
		maps.Copy(header, e.header)
	}
	head := new(bytes.Buffer)
	fmt.Fprintf(head, "POST %s HTTP/1.1\r\nHost: %s\r\n", resource, host)
	_ = header.Write(head) // a buffer takes every write
	return &directPool{Transport: t, head: append(head.Bytes(), "Content-Length: "...)}
}

func (*directPool) flush() {}

func (p *directPool) start(x *exchange, body []byte, fresh bool, now time.Duration) {
	p.encode(x.Attempt, body)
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
func (p *directPool) encode(a gateway.Attempt, body []byte) {
	m := strconv.AppendInt(append(p.message[:0], p.head...), int64(len(body)), 10)
	if p.endpoint.mock && a.Luck != 0 {
		m = strconv.AppendUint(append(m, "\r\n"+wire.LuckHeader+": "...), a.Luck, 16)
	}
	p.message = append(append(m, "\r\n\r\n"...), body...)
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
	if x.connecting.Swap(false) {
		c.current.Store(x)
		c.write(message)
	}
	// The handshake has grown this goroutine's stack, so a new one does the waiting.
	p.goroutines.Go(c.serve)
}

func (p *directPool) warm(ctx context.Context) error {
	c, err := p.dial(ctx)
	if err != nil {
		return err
	}
	p.goroutines.Go(c.serve)
	p.warming.Lock()
	defer p.warming.Unlock()
	p.idle = append(p.idle, c)
	return nil
}

func (p *directPool) dial(ctx context.Context) (*connection, error) {
	open := p.open.Add(1)
	if p.MaxConnections > 0 && open > p.MaxConnections {
		p.open.Add(-1)
		return nil, syscall.EMFILE
	}
	ctx, cancel := p.connecting(ctx)
	defer cancel()
	l, err := p.endpoint.dial(ctx, http1Protocol)
	if err != nil {
		p.open.Add(-1)
		return nil, err
	}
	return newConnection(p, l), nil
}
