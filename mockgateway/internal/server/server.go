// Package server puts the mock's model behind HTTP/1.1.
//
// It has its own connection loop because a run's mock shares the generator's cores. On net/http, with the same
// limits and counts, a request took about twice the CPU time: the mock served 0.36 of what nginx does for the
// same time, against 0.68 here, and its target is 0.4.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway/internal/model"
)

// A Server serves a model on every wire, on a loop of its own. It takes any key, or none.
type Server struct {
	listener net.Listener
	loop     *loop.Loop
	model    func() *model.Model
	decoder  wire.RequestDecoder
	bodies   *semaphore.Weighted // bytes of large bodies in hand
	timeout  time.Duration
	serial   atomic.Uint64
	draining atomic.Bool

	accepting sync.WaitGroup // done when no connection can be added
	running   sync.WaitGroup // the loop
	serving   sync.WaitGroup
	close     sync.Once

	mu     sync.Mutex
	conns  map[*conn]struct{}
	counts Counts
}

const maxConnections = 1 << 17

// Limits bound what clients can hold of a server.
type Limits struct {
	Timeout   time.Duration // how long a request may take to arrive, or a reply to be taken
	BodyBytes int64         // of large bodies in hand
}

// Listen serves at addr until Close. It makes its model at the first attempt, from which faults are timed.
func Listen(addr string, limits Limits, newModel func(*loop.Loop) *model.Model) (*Server, error) {
	// Keep-alive probes would cost four system calls for each connection of a burst.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("starting the mock: %w", err)
	}
	l, err := loop.NewReal()
	if err != nil {
		listener.Close()
		return nil, fmt.Errorf("starting the mock: %w", err)
	}
	s := &Server{
		listener: listener, loop: l, timeout: limits.Timeout,
		model:  sync.OnceValue(func() *model.Model { return newModel(l) }),
		bodies: semaphore.NewWeighted(limits.BodyBytes),
		conns:  map[*conn]struct{}{},
		counts: Counts{ByOutcome: map[string]int64{}, ByWire: map[string]int64{}},
	}
	s.running.Go(l.Run)
	s.accepting.Go(s.accept)
	return s, nil
}

// URL is the server's base, http://host:port. A server on every address gives its loopback one.
func (s *Server) URL() string {
	addr := *s.listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}

func (s *Server) accept() {
	for {
		socket, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of descriptors, until a connection ends
			continue
		}
		c, err := newConn(s, socket.(*net.TCPConn))
		if err != nil || !s.track(c) {
			socket.Close()
			continue
		}
		s.serving.Go(func() {
			c.serve()
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.conns, c)
		})
	}
}

func (s *Server) track(c *conn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.conns) >= maxConnections {
		return false
	}
	s.conns[c] = struct{}{}
	s.counts.Connections++
	return true
}

// Shutdown takes no more requests, lets the attempts in flight end until ctx is done, and then closes.
func (s *Server) Shutdown(ctx context.Context) {
	s.draining.Store(true)
	s.stopAccepting((*conn).closeIfIdle)
	defer context.AfterFunc(ctx, s.Close)()
	s.serving.Wait()
	s.Close()
}

// Close ends every connection at once, and returns when the server's goroutines have ended.
func (s *Server) Close() {
	s.close.Do(func() {
		s.stopAccepting((*conn).close)
		s.serving.Wait()
		s.loop.Post(s.loop.Stop)
		s.running.Wait()
	})
}

func (s *Server) stopAccepting(end func(*conn)) {
	s.listener.Close()
	s.accepting.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		end(c)
	}
}
