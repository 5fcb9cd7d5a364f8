package nowait_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/nowait"
)

// connect returns both ends of a loopback connection, and the near one as a File.
func connect(t *testing.T) (f *nowait.File, near, far *net.TCPConn) {
	listener := must.Get(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()
	near = must.Get(net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr)))
	far = must.Get(listener.AcceptTCP())
	t.Cleanup(func() { near.Close(); far.Close() })
	return must.Get(nowait.Open(near)), near, far
}

func TestReadWaitsForDataUntilTheEnd(t *testing.T) {
	f, _, far := connect(t)
	want := bytes.Repeat([]byte("0123456789"), 100_000)
	go func() {
		must.Get(far.Write(want))
		far.Close()
	}()
	got, err := io.ReadAll(f)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("read %d of %d bytes: %v", len(got), len(want), err)
	}
}

func TestReadFailsAsAConnectionDoes(t *testing.T) {
	ends := map[error]func(near, far *net.TCPConn){
		os.ErrDeadlineExceeded: func(near, _ *net.TCPConn) { _ = near.SetReadDeadline(time.Now()) },
		net.ErrClosed:          func(near, _ *net.TCPConn) { near.Close() },
	}
	if runtime.GOOS != "windows" { // which has another number for it
		ends[syscall.ECONNRESET] = func(_, far *net.TCPConn) { _ = far.SetLinger(0); far.Close() }
	}
	for want, end := range ends {
		f, near, far := connect(t)
		go end(near, far)
		_, err := f.Read(make([]byte, 1))
		if _, ok := errors.AsType[*net.OpError](err); !ok || !errors.Is(err, want) {
			t.Errorf("got %#v, want %v", err, want)
		}
	}
}

func TestWriteSomeNeverWaitsAndCountsWhatItWrote(t *testing.T) {
	f, near, far := connect(t)
	chunk := bytes.Repeat([]byte("0123456789"), 100_000)
	var want []byte
	for { // nobody reads, so the kernel's buffers fill
		n := must.Get(f.WriteSome(chunk))
		if n == 0 {
			break
		}
		want = append(want, chunk[:n]...)
	}
	if runtime.GOOS == "linux" && len(want) == 0 {
		t.Error("it wrote nothing to an empty socket")
	}
	near.Close()
	if !bytes.Equal(must.Get(io.ReadAll(far)), want) {
		t.Errorf("the %d bytes that it counted are not those that arrived", len(want))
	}
}

func TestTransfersDoNotAllocate(t *testing.T) {
	f, _, far := connect(t)
	must.Get(far.Write(make([]byte, 200)))
	one := make([]byte, 1)
	allocations := testing.AllocsPerRun(100, func() {
		must.Get(f.Read(one))
		must.Get(f.WriteSome(one))
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
