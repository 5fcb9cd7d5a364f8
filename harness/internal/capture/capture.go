// Package capture is a proxy between an application and its target. It passes every byte on, and turns what it
// sees into a run's events and into traffic.
//
// The proxy only copies exchanges into a queue. One goroutine reads, groups and records them, so that nothing
// it does can fail or delay a call.
package capture

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/dispatch"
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
