// Package spool writes lines in the background, so that a disk cannot stall a real-time run.
package spool

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"
)

const (
	flushEvery = 250 * time.Millisecond
	// flushSize is written without waiting for the tick. On one core, a larger write would delay the loop.
	flushSize = 64 << 10
	// rest follows such a write in a real-time run. After each, Go's scheduler polls far more often
	// for a while, which would take 5% of a saturated core.
	rest = 10 * time.Millisecond
	// recentSize is gathered in memory that stays in the processor's cache, as the buffer does not.
	recentSize = 8 << 10
)

// Past these backlogs, in bytes, a simulation waits for the disk, and a real-time run fails.
const (
	SimulatedBacklog = flushSize // more would only take memory that is not in the cache
	RealBacklog      = 64 << 20
)

// ErrBacklog is the failure of a real-time run whose disk cannot keep up.
var ErrBacklog = errors.New("the disk cannot keep up with the run")

// A Spool is a bounded buffer that a goroutine drains.
type Spool struct {
	// Waits is for a simulated run: Write waits out a backlog. Set it before the first Write.
	Waits bool

	out     io.Writer
	onError func(error)

	mu      sync.Mutex
	drained sync.Cond
	recent  []byte // follows the buffer
	buffer  *bytes.Buffer
	err     error

	kick chan struct{}
	done chan struct{}
}

// buffers have grown already, which spares each of a study's short runs that work.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// New returns a Spool to out. At its first failure it calls onError, on any
// goroutine, and from then on drops what it is given. The caller must Close it.
func New(out io.Writer, onError func(error)) *Spool {
	s := &Spool{out: out, onError: onError, kick: make(chan struct{}, 1), done: make(chan struct{})}
	s.buffer, s.drained.L = buffers.Get().(*bytes.Buffer), &s.mu
	go s.drain()
	return s
}

// Write takes whole lines. Its error has been given to onError already.
func (s *Spool) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.Waits && s.err == nil && s.buffer.Len() > SimulatedBacklog {
		s.drained.Wait()
	}
	if s.buffer.Len() > RealBacklog {
		s.fail(ErrBacklog)
	}
	if s.err != nil {
		return 0, s.err
	}
	s.recent = append(s.recent, lines...)
	if len(s.recent) >= recentSize {
		s.gather()
		if s.buffer.Len() >= flushSize {
			s.Flush()
		}
	}
	return len(lines), nil
}

func (s *Spool) gather() {
	s.buffer.Write(s.recent)
	s.recent = s.recent[:0]
}

// Flush starts a write of what there is, and does not wait for it.
func (s *Spool) Flush() {
	select {
	case s.kick <- struct{}{}:
	default:
	}
}

// Fail makes err, unless it is nil, a failure of the spool's.
func (s *Spool) Fail(err error) {
	if err == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fail(err)
}

// Close writes what is left and returns the first failure. It does not close the destination.
func (s *Spool) Close() error {
	close(s.kick)
	<-s.done
	return s.err
}

func (s *Spool) drain() {
	defer close(s.done)
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	lines := buffers.Get().(*bytes.Buffer)
	for open := true; open; {
		select {
		case _, open = <-s.kick:
		case <-ticker.C:
		}
		s.mu.Lock()
		s.gather()
		lines, s.buffer = s.buffer, lines
		rests := open && lines.Len() >= flushSize && !s.Waits
		s.drained.Signal()
		s.mu.Unlock()
		if _, err := lines.WriteTo(s.out); err != nil {
			// Nothing may follow a part of a line, or it would read as damage.
			s.Fail(err)
			return
		}
		if rests {
			time.Sleep(rest)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buffer.Reset()
	buffers.Put(lines)
	buffers.Put(s.buffer)
	s.buffer = new(bytes.Buffer) // for a Write that comes too late
}

func (s *Spool) fail(err error) {
	if s.err == nil {
		s.err = err
		s.onError(err)
	}
	s.drained.Signal()
}
