package transport

import (
	"errors"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// kernel is a socket's descriptor.
type kernel struct {
	raw syscall.RawConn

	// write is made once, and passes data and its result through these.
	write   func(fd uintptr) bool
	data    []byte
	written int
	err     error
}

func (k *kernel) attach(tcp *net.TCPConn) (err error) {
	k.write = func(fd uintptr) bool {
		k.written, k.err = unix.Write(int(fd), k.data)
		return true
	}
	k.raw, err = tcp.SyscallConn()
	return err
}

// writeNow writes as much as the kernel takes without waiting.
func (k *kernel) writeNow(data []byte) (int, error) {
	k.data = data
	err := k.raw.Write(k.write)
	k.data = nil
	switch {
	case err != nil:
		return 0, err
	case k.err == nil:
		return k.written, nil
	case errors.Is(k.err, unix.EAGAIN), errors.Is(k.err, unix.EINTR):
		return 0, nil
	}
	return 0, k.err
}

// unacknowledged reports whether the other end has yet to receive some of what was written.
func (k *kernel) unacknowledged() bool {
	var waiting int
	_ = k.raw.Control(func(fd uintptr) { waiting, _ = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ) })
	return waiting > 0
}
