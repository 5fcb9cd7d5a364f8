// Package capture is a proxy between an application and its target. It passes every byte on, and turns what it
// sees into a run's events and into traffic.
//
// The proxy only copies exchanges into a queue. One goroutine reads, groups and records them, so that nothing
// it does can fail or delay a call.
package capture

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// Config says where a capture forwards to, and who is told of it.
type Config struct {
	Relay   *remote.Relay
	Faults  *profile.Profile // put in front of the target; nil for none
	Seed    uint64
	Billing dispatch.Config // its Price and Mock
	GroupBy string          // a header's name

	Sink    record.Sink // gets every event but the Run
	Traffic *traffic.Writer
	// Tick is called on the goroutine that feeds Sink, whenever that has caught up.
	Tick func(elapsed time.Duration)
}

const (
	readEvery = 10 * time.Millisecond
	// grace is how long the attempts in flight get to end, once a capture is over.
	grace = 5 * time.Second
)

// Listen opens the proxy's port, which only this machine may reach: what comes to it holds keys, in plain HTTP.
func Listen(address string) (net.Listener, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, setting.Listen.Errorf("is %q; want a host and a port, such as 127.0.0.1:8788", address)
	}
	ip, _ := netip.ParseAddr(host) // what is no address is not loopback
	if host == "" || host == "localhost" {
		address = "127.0.0.1" + address[len(host):]
	} else if !ip.IsLoopback() {
		return nil, setting.Listen.Errorf("is %q; want a loopback address such as 127.0.0.1:8788, "+
			"since the application sends its key there in plain HTTP", address)
	}
	listener, err := net.Listen("tcp", address)
	return listener, setting.Listen.Wrap(err)
}

// Serve is the proxy until ctx ends. It closes the listener, and gives the sink an End.
func Serve(ctx context.Context, listener net.Listener, c Config) (err error) {
	defer listener.Close()
	p := &proxy{relay: c.Relay, queue: newQueue()}
	if c.Faults != nil {
		p.faults, err = startFaults(c)
		if err != nil {
			return err
		}
		defer p.faults.stop()
	}
	open, closeLinks := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { p.serve(open, listener) })
	defer serving.Wait()
	defer closeLinks()

	t := newTracker(c)
	ticker := time.NewTicker(readEvery)
	defer ticker.Stop()
	catchUp := func() {
		<-ticker.C
		now := p.queue.drain(t.see)
		t.loop.Advance(now)
		c.Tick(now)
	}
	for ctx.Err() == nil {
		catchUp()
	}
	p.draining.Store(true)
	listener.Close()
	for began := time.Now(); p.busy.Load() > 0 && time.Since(began) < grace; {
		catchUp()
	}
	t.finish(record.End{At: p.queue.drain(t.see), Other: p.other.Load(), Missed: p.queue.missed.Load()})
	return nil
}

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
