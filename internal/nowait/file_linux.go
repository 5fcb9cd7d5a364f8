package nowait

import (
	"io"
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Open takes a socket, which stays its caller's to close.
func Open(conn *net.TCPConn) (*File, error) {
	raw, err := conn.SyscallConn()
	const read, write = unix.SYS_RECVFROM, unix.SYS_SENDTO // these bypass the kernel's file layer
	f := &File{raw: raw}
	f.reading.try = func(fd uintptr) bool { return f.reading.call(read, fd) != unix.EAGAIN }
	f.writing.try = func(fd uintptr) bool {
		if f.writing.call(write, fd) == unix.EAGAIN {
			f.writing.n, f.writing.errno = 0, 0
		}
		return true
	}
	return f, err
}

// A File serves one reader and one writer at a time.
type File struct {
	raw              syscall.RawConn
	reading, writing transfer
}

// A transfer's try is made once, and passes data and its result through the other fields.
type transfer struct {
	try   func(fd uintptr) (done bool)
	data  []byte
	n     uintptr
	errno syscall.Errno
}

// Read waits for data in Go's poller.
func (f *File) Read(p []byte) (int, error) {
	f.reading.data = p
	n, err := f.reading.result("read", f.raw.Read(f.reading.try))
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// WriteSome writes as much as the kernel takes at once.
func (f *File) WriteSome(p []byte) (int, error) {
	f.writing.data = p
	return f.writing.result("write", f.raw.Write(f.writing.try))
}

func (t *transfer) call(trap, fd uintptr) syscall.Errno {
	for t.errno = unix.EINTR; t.errno == unix.EINTR; {
		t.n, _, t.errno = unix.RawSyscall6(trap, fd,
			uintptr(unsafe.Pointer(unsafe.SliceData(t.data))), uintptr(len(t.data)), 0, 0, 0)
	}
	return t.errno
}

func (t *transfer) result(name string, err error) (int, error) {
	t.data = nil
	switch {
	case err != nil:
		return 0, err
	case t.errno != 0:
		return 0, &net.OpError{Op: name, Err: t.errno} // as a net.Conn gives it
	}
	return int(t.n), nil
}
