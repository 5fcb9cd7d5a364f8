package remote

import "golang.org/x/sys/unix"

// unacknowledged reports whether the other end has yet to receive some of what was written.
func (s *socket) unacknowledged() bool {
	var waiting int
	if raw, err := s.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { waiting, _ = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ) })
	}
	return waiting > 0
}
