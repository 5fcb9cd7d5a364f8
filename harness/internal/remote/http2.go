package remote

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http2/hpack"
)

// A streamPool shares HTTP/2 connections among attempts, and opens more rather than make one wait for a stream.
//
// It speaks through the frames of x/net/http2. With net/http's client, which has a goroutine for each request,
// a call took twice the CPU time, and what was sent, refused or allowed showed only in the text of errors.
type streamPool struct {
	*Transport
	fields []hpack.HeaderField // of every request

	mu      sync.Mutex // guards the pool, its connections and their streams
	conns   []*streamConn
	dialing *sharedDial // the latest, while it lasts
	limit   int         // on the streams of the last new connection; 0 before the first

	warming sync.Mutex
	unused  int // streams that Preconnect has made room for beyond those it was asked for
}

// A sharedDial is a connection that streams wait for.
type sharedDial struct{ waiting []*stream }

// A stream is an exchange over HTTP/2.
type stream struct {
	*exchange
	fresh     bool // it repeats one that was refused
	cancelled bool
	conn      *streamConn // nil until it opens
	id        uint32
	unsent    []byte // of the request's body
	window    int    // how much of that the target will take

	// The response, once its headers have come.
	status    int
	fields    []hpack.HeaderField
	announced int64 // the body's length, or -1
	reader    *replyReader
	err       error
}

func newStreamPool(t *Transport) *streamPool {
	e := t.endpoint
	p := &streamPool{Transport: t, fields: []hpack.HeaderField{
		{Name: ":method", Value: http.MethodPost}, {Name: ":scheme", Value: e.url.Scheme},
		{Name: ":authority", Value: cmp.Or(e.host, e.url.Host)}, {Name: ":path", Value: e.url.RequestURI()},
	}}
	for _, name := range slices.Sorted(maps.Keys(e.header)) {
		for _, value := range e.header[name] {
			p.fields = append(p.fields, hpack.HeaderField{Name: strings.ToLower(name), Value: value})
		}
	}
	return p
}

func (p *streamPool) start(x *exchange, body []byte, fresh bool, now time.Duration) {
	s := &stream{exchange: x, fresh: fresh, unsent: body}
	x.reply.Lag, x.abort = now-x.begun, func() { p.cancel(s) }
	p.mu.Lock()
	defer p.mu.Unlock()
	p.place(s, now)
	s.unsent = bytes.Clone(s.unsent) // what must wait outlives the caller's buffer
}

func (p *streamPool) flush() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		c.flush()
	}
}

// place opens a stream, or else has it wait for a dial that should bring room.
func (p *streamPool) place(s *stream, now time.Duration) {
	p.conns = slices.DeleteFunc(p.conns, func(c *streamConn) bool { return c.closeIfSpent(now) })
	for _, c := range p.conns {
		if c.hasRoom() {
			s.connecting.Store(false)
			c.open(s, now)
			return
		}
	}
	if p.dialing == nil || len(p.dialing.waiting) == p.limit {
		d := new(sharedDial)
		p.dialing = d
		p.goroutines.Go(func() { p.dial(d) })
	}
	s.connecting.Store(true)
	p.dialing.waiting = append(p.dialing.waiting, s)
}

func (p *streamPool) dial(d *sharedDial) {
	c, err := p.connect(p.ctx)
	defer p.flush()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dialing == d {
		p.dialing = nil
	}
	now := p.now()
	if err == nil {
		p.add(c, now+usualIdle)
	}
	for _, s := range d.waiting {
		s.reply.Connect = max(now-s.begun-s.reply.Lag, 1)
		switch {
		case s.cancelled:
		case err != nil:
			p.fail(s.exchange, dialFault(err), err)
		default:
			p.place(s, now)
		}
	}
}

func (p *streamPool) add(c *streamConn, keepUntil time.Duration) {
	c.idleSince, c.keepUntil = p.now(), keepUntil
	p.conns, p.limit = append(p.conns, c), c.limit
	p.goroutines.Go(c.serve)
}

func (p *streamPool) cancel(s *stream) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.cancelled = true
	if s.conn != nil {
		s.conn.cancel(s)
	}
}

func (p *streamPool) warm(ctx context.Context) error {
	p.warming.Lock()
	defer p.warming.Unlock()
	if p.unused == 0 {
		c, err := p.connect(ctx)
		if err != nil {
			return err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.add(c, untilUsed)
		p.unused = c.limit
	}
	p.unused--
	return nil
}
