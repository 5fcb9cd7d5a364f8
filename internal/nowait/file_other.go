//go:build !linux

package nowait

import (
	"io"
	"net"
)

// Open takes a socket, which stays its caller's to close.
func Open(conn *net.TCPConn) (*File, error) { return &File{conn}, nil }

// A File has no gain to offer here.
type File struct{ io.Reader }

// WriteSome leaves everything to the caller's ordinary write.
func (*File) WriteSome([]byte) (int, error) { return 0, nil }
