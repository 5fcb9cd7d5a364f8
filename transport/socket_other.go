//go:build !linux

package transport

import "net"

// kernel offers nothing here, so every write goes through a goroutine.
type kernel struct{}

func (*kernel) attach(*net.TCPConn) error    { return nil }
func (*kernel) writeNow([]byte) (int, error) { return 0, nil }
func (*kernel) unacknowledged() bool         { return false }
