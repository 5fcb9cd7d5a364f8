package remote

import (
	"net"
	"sync"
	"sync/atomic"

	"github.com/jevprobe/probe/internal/nowait"
)

// A socket is a TCP connection whose Write never blocks, so that the loop may call it.
// What the kernel does not take at once, a goroutine writes.
type socket struct {
	*net.TCPConn
	file    *nowait.File
	refused atomic.Bool // a write failed outright: the other end had gone

	mu      sync.Mutex
	backlog []byte
	writing bool // the goroutine is running
}

func newSocket(tcp *net.TCPConn) (*socket, error) {
	file, err := nowait.Open(tcp)
	return &socket{TCPConn: tcp, file: file}, err
}

func (s *socket) Read(p []byte) (int, error) { return s.file.Read(p) }

func (s *socket) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest := data
	if !s.writing {
		n, err := s.file.WriteSome(data)
		if err != nil {
			s.refused.Store(true)
			return 0, err
		}
		rest = data[n:]
		if len(rest) == 0 {
			return n, nil
		}
		s.writing = true
		go s.drain()
	}
	s.backlog = append(s.backlog, rest...)
	return len(data), nil
}

// drain ends with the backlog or the connection.
func (s *socket) drain() {
	var data []byte
	for {
		s.mu.Lock()
		data, s.backlog = s.backlog, data[:0]
		s.writing = len(data) > 0
		s.mu.Unlock()
		if len(data) == 0 {
			return
		}
		if _, err := s.TCPConn.Write(data); err != nil {
			return
		}
	}
}

// behind reports whether data is queued behind a write that the other end has not taken.
func (s *socket) behind() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.backlog) > 0
}
