//go:build !linux

package nowait

import "io"

// Open takes a socket, which stays its caller's to close.
func Open(conn Conn) (*File, error) { return &File{conn}, nil }

// A File has no gain to offer here.
type File struct{ io.Reader }

// WriteSome leaves everything to the caller's ordinary write.
func (*File) WriteSome([]byte) (int, error) { return 0, nil }
