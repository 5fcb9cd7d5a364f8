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

type visit struct{ came, left time.Time }

// watch answers after a delay for as long as use runs, and returns the visits in order of arrival. That is by the
// kernel's stamp on each packet: nginx's clock counts whole milliseconds, which is too coarse.
func (b *bench) watch(delay time.Duration, use func(url string)) []visit {
	stamped := net.ListenConfig{KeepAlive: -1, Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(fd uintptr) {
			must.Do(unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_TIMESTAMPNS_NEW, 1))
		})
	}}
	stamped.SetMultipathTCP(false)
	listener := must.Get(stamped.Listen(b.ctx, "tcp", "127.0.0.1:0"))
	defer listener.Close()
	response := fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		len(b.parity.Reply), b.parity.Reply)
	var mu sync.Mutex
	visits := make([]visit, 0, 1<<16)
	serve := func(conn net.Conn) {
		defer conn.Close()
		source := &stampedReader{raw: must.Get(conn.(syscall.Conn).SyscallConn())}
		in := bufio.NewReader(source)
		for request := new(fasthttp.Request); request.Read(in) == nil; {
			time.Sleep(delay)
			v := visit{source.stamp, time.Now()}
			_, _ = conn.Write(response) // the next read fails too
			mu.Lock()
			visits = append(visits, v)
			mu.Unlock()
		}
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serving.Go(func() { serve(conn) })
		}
	})
	use(endpoint("http://" + listener.Addr().String()))
	listener.Close()
	serving.Wait() // the tool's exit has closed its connections
	if len(visits) == 0 {
		panic("no request came")
	}
	slices.SortFunc(visits, func(a, b visit) int { return a.came.Compare(b.came) })
	return visits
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
