//go:build !race

package remote_test

import (
	"net"
	"runtime"
	"testing"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/transport"
)

// bareServer calls serve for each connection. It allocates next to nothing, so that the transport's share shows.
func bareServer(t testing.TB, serve func(net.Conn)) *remote.Endpoint {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serve(conn)
		}
	}()
	return must.Get(remote.ResolveMock(transport.Options{}, "http://"+listener.Addr().String()))
}

// closedLoop returns a function that makes n attempts, so many at a time.
func closedLoop(t testing.TB, concurrency int) func(n int) {
	response := []byte(wholeResponse)
	r := newRig(t, bareServer(t, func(conn net.Conn) {
		go func() {
			defer conn.Close()
			for request := make([]byte, 4096); ; {
				if _, err := conn.Read(request); err != nil {
					return
				}
				_, _ = conn.Write(response)
			}
		}()
	}), concurrency)
	attempt := parity()
	return func(n int) {
		done, unsent, unanswered := make(chan bool), n, n
		var replied func(*gateway.Reply)
		send := func() {
			if unsent--; unsent >= 0 {
				r.transport.Send(attempt, replied)
			}
		}
		replied = func(reply *gateway.Reply) {
			if !reply.OK() {
				t.Errorf("got %+v", reply)
			}
			if unanswered--; unanswered == 0 {
				close(done)
			}
			send()
		}
		for range concurrency {
			r.loop.Post(send)
		}
		await(t, done)
	}
}

func TestAllocations(t *testing.T) {
	const n = 1000
	run := closedLoop(t, 1)
	// The exchange, its cancel and its answers.
	if each := testing.AllocsPerRun(1, func() { run(n) }) / n; each > 3.1 {
		t.Errorf("an attempt makes %.2f allocations, want 3", each)
	}
}

func TestMemoryInFlight(t *testing.T) {
	const n = 200
	used := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc + stats.StackInuse)
	}
	arrived := make(chan net.Conn, n)
	r := newRig(t, bareServer(t, func(conn net.Conn) { _, _ = conn.Read(make([]byte, 1024)); arrived <- conn }), 0)
	before, attempt := used(), parity()
	for range n {
		r.start(attempt)
		defer await(t, arrived).Close()
	}
	each := (used() - before) / n
	if t.Logf("%d bytes each", each); each > 20_000 {
		t.Errorf("an attempt in flight holds %d bytes, want 20,000 at most", each)
	}
}

func BenchmarkAttempt(b *testing.B) {
	run := closedLoop(b, 64)
	b.ReportAllocs()
	b.ResetTimer()
	run(b.N)
}
