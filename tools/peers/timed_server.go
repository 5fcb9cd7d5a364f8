//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/internal/must"
)

// A timedServer is a server that notes when each request came, by the kernel's
// stamp on its packet. nginx's clock counts whole milliseconds, which is too coarse.
type timedServer struct {
	delay    time.Duration
	response []byte

	mu     sync.Mutex
	visits []visit
}

type visit struct{ came, left time.Time }

// watch serves for as long as use runs, and returns the visits in order of arrival.
func (b *bench) watch(delay time.Duration, use func(url string)) []visit {
	stamped := net.ListenConfig{KeepAlive: -1, Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) {
			must.Do(unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_TIMESTAMPNS_NEW, 1))
		})
	}}
	stamped.SetMultipathTCP(false)
	listener := must.Get(stamped.Listen(b.ctx, "tcp", "127.0.0.1:0"))
	defer listener.Close()
	w := &timedServer{delay: delay, visits: make([]visit, 0, 1<<16)}
	w.response = fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		len(b.parity.Reply), b.parity.Reply)
	var serving sync.WaitGroup
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serving.Go(func() { w.serve(conn.(*net.TCPConn)) })
		}
	})
	use(endpoint("http://" + listener.Addr().String()))
	listener.Close()
	serving.Wait() // the tool's exit has closed its connections
	if len(w.visits) == 0 {
		must.Do(errors.New("no request came"))
	}
	slices.SortFunc(w.visits, func(a, b visit) int { return a.came.Compare(b.came) })
	return w.visits
}

func (w *timedServer) serve(conn *net.TCPConn) {
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return
	}
	source := &stampedReader{raw: raw}
	in := bufio.NewReader(source)
	for request := new(fasthttp.Request); request.Read(in) == nil; {
		time.Sleep(w.delay)
		v := visit{source.stamp, time.Now()}
		_, _ = conn.Write(w.response) // the next read fails too
		w.mu.Lock()
		w.visits = append(w.visits, v)
		w.mu.Unlock()
	}
}

// A stampedReader keeps the arrival time of what it read last.
type stampedReader struct {
	raw     syscall.RawConn
	control [64]byte
	stamp   time.Time
}

func (r *stampedReader) Read(p []byte) (n int, err error) {
	var size int
	waitErr := r.raw.Read(func(fd uintptr) bool {
		n, size, _, _, err = unix.Recvmsg(int(fd), p, r.control[:], 0)
		return !errors.Is(err, unix.EAGAIN)
	})
	if waitErr != nil || err != nil || n == 0 {
		return 0, io.EOF
	}
	if size == 0 { // the kernel takes a moment to turn stamps on
		r.stamp = time.Now()
		return n, nil
	}
	stamp := r.control[unix.CmsgLen(0):size]
	r.stamp = time.Unix(int64(binary.NativeEndian.Uint64(stamp)), int64(binary.NativeEndian.Uint64(stamp[8:])))
	return n, nil
}
