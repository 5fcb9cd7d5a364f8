package capture

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
)

// A proxy gives each of the application's connections one of its own to the target, and queues the attempts on them.
//
// It has its own connection loop, and net/http only parses. With httputil.ReverseProxy a request took over four
// times nginx's CPU time, and the limit is three.
type proxy struct {
	relay  *remote.Relay
	faults *faults // nil for none
	queue  *queue

	other    atomic.Int64 // requests that were no attempts
	busy     atomic.Int64 // requests whose replies have yet to be passed on
	draining atomic.Bool  // no more requests are taken
}

// serve returns once the listener is closed, ctx has ended, and so has every connection.
func (p *proxy) serve(ctx context.Context, listener net.Listener) {
	var links sync.WaitGroup
	defer links.Wait()
	for {
		app, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, until a connection ends
			continue
		}
		l := &link{proxy: p, app: app.(*net.TCPConn), head: io.LimitedReader{R: app}}
		l.in = bufio.NewReader(&l.head)
		links.Go(func() { l.serve(ctx) })
	}
}

func (p *proxy) end(x *exchange, fault gateway.Fault, message string) {
	if !x.finished {
		x.fault, x.message = fault, message
		p.queue.end(x)
	}
}
