// Package remote is the gateway.Gateway over HTTP, and the table of named targets.
//
// Every attempt is one exchange: nothing here retries, follows a redirect or times
// a reply. The client does the first and the last, and cancels by closing.
// No reply or error holds a key.
package remote

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/sent"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// A Transport makes attempts on one endpoint, for one loop on the real clock.
// It opens a connection whenever it has none free.
type Transport struct {
	// MaxConnections, if set before the first attempt, keeps descriptors free for
	// a target in this process. Past it, an HTTP/1.1 attempt fails as the generator's fault.
	MaxConnections int64

	loop     *loop.Loop
	endpoint *Endpoint
	pool     pool
	epoch    time.Time

	// wentStale holds the requests whose last attempt was stale. Their next gets a
	// new connection, since the other idle ones are likely to be dead too.
	wentStale map[*jev.Request]bool
	outbox    []*exchange
	flushFunc func() // made once
	body      []byte

	ctx        context.Context // ends at Close
	stop       context.CancelFunc
	goroutines sync.WaitGroup
	readers    sync.Pool    // of *replyReader
	held       atomic.Int64 // bytes, by the readers that are lent
	decoding   *semaphore.Weighted
}

// A pool owns the connections of one protocol.
type pool interface {
	// start sends x, on a new connection if fresh is set, and gives it its abort. It must not keep the body.
	start(x *exchange, body []byte, fresh bool, now time.Duration)
	// flush follows some starts. Both are called on the loop.
	flush()
	// warm makes room for one more attempt. Calls may overlap.
	warm(ctx context.Context) error
}

// An exchange is an attempt under way.
type exchange struct {
	gateway.Attempt
	reply gateway.Reply
	done  func(*gateway.Reply)
	begun time.Duration // when Send was called
	// connecting is set while it waits for a connection. Of its sender and its cancel, one clears it.
	connecting atomic.Bool

	// These belong to the loop.
	ended bool
	abort func()
}

// New returns a transport that has no connection yet.
func New(l *loop.Loop, e *Endpoint) *Transport {
	t := &Transport{loop: l, endpoint: e, epoch: time.Now(), wentStale: map[*jev.Request]bool{}}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.readers.New = func() any { return &replyReader{transport: t} }
	t.decoding = semaphore.NewWeighted(int64(min(runtime.GOMAXPROCS(0), 16)))
	t.flushFunc = t.flush
	if e.http2 {
		t.pool = newStreamPool(t)
	} else {
		t.pool = newDirectPool(t)
	}
	return t
}

// Send implements gateway.Gateway. It leaves the write until the replies in hand have been dealt with.
// Writes cost less in a row than between other work, and the wait counts as Lag.
func (t *Transport) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	sent.Mark()
	x := &exchange{Attempt: a, done: done, begun: t.now(), abort: t.flushFunc}
	t.outbox = append(t.outbox, x)
	if len(t.outbox) == 1 {
		t.loop.Post(t.flushFunc)
	}
	return x.cancel
}

// flush starts an attempt that is being cancelled too, as a client's would have gone out at once.
func (t *Transport) flush() {
	for _, x := range t.outbox {
		fresh := t.wentStale[x.Request]
		delete(t.wentStale, x.Request)
		t.body = t.endpoint.Wire.AppendRequest(t.body[:0], x.Request)
		now := t.now()
		if x.Held != nil && !x.ended {
			*x.Held = now - x.begun
		}
		t.pool.start(x, t.body, fresh, now)
		if x.ended {
			x.abort()
		}
	}
	t.pool.flush()
	clear(t.outbox)
	t.outbox = t.outbox[:0]
}

func (x *exchange) cancel() (unsent bool) {
	if x.ended {
		return false
	}
	x.ended = true
	x.abort()
	return x.connecting.Swap(false)
}

// deliver hands over the reply, on the loop.
func (t *Transport) deliver(x *exchange) {
	if x.ended {
		return
	}
	x.ended = true
	if x.reply.Fault == gateway.Stale {
		if len(t.wentStale) >= 1<<16 { // their sender does not resend them
			clear(t.wentStale)
		}
		t.wentStale[x.Request] = true
	}
	x.done(&x.reply)
}

// fail ends x with a fault, from any goroutine.
func (t *Transport) fail(x *exchange, fault gateway.Fault, err error) {
	x.reply.Fault, x.reply.Message = fault, t.endpoint.explain(fault, err)
	t.loop.Post(func() { t.deliver(x) })
}

// Preconnect opens the connections for n attempts at once, and sends nothing on
// them. Call it before the loop runs. Those that it opened stay, even if it fails.
func (t *Transport) Preconnect(ctx context.Context, n int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(64) // a server's queue of connections to accept is short
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return t.pool.warm(ctx) })
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("%s: %s", setting.Preconnect, t.endpoint.explain(dialFault(err), err))
	}
	return nil
}

// connecting bounds the making of a connection. The embedded mock is slow to accept only when probe is busy.
func (t *Transport) connecting(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.endpoint.mock {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, connectTime)
}

// Close closes every connection. Call it when the loop sends no more.
func (t *Transport) Close() {
	t.stop()
	t.goroutines.Wait()
}

func (t *Transport) now() time.Duration { return time.Since(t.epoch) }
