package mockgateway

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

const serverEnv = "MOCKGATEWAY_BENCHMARK_SERVER"

// TestMain lets the benchmark run the server as a process of its own, whose CPU time is the server's alone.
func TestMain(m *testing.M) {
	if os.Getenv(serverEnv) == "" {
		os.Exit(m.Run())
	}
	s := must.Get(Listen("127.0.0.1:0", &Profile{}, 1, nil))
	defer s.Close()
	fmt.Println(strings.TrimPrefix(s.URL(), "http://"))
	must.Get(io.Copy(io.Discard, os.Stdin))
}

// BenchmarkServer gives the CPU time, user and system, that a request with no delay costs a server on one core.
func BenchmarkServer(b *testing.B) {
	large := must.Get(jev.ParseState([]byte(`{"text":"` + strings.Repeat("word ", 6000) + `"}`)))
	for _, c := range []struct {
		name string
		*jev.Request
	}{
		{"boolean", request(1)},
		{"three-types", request(1, even, team, urgency)},
		{"64-questions", request(1, manyQuestions(64)...)},
		{"255-options", request(1, jev.Named{ID: "q", Question: choiceOf(255)})},
		{"30KB-state", &jev.Request{Model: wire.Vercel.Model, State: large, Questions: jev.Questions{even}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			server := exec.Command(os.Args[0])
			server.Env = append(os.Environ(), serverEnv+"=1", "GOMAXPROCS=1")
			stop, out := must.Get(server.StdinPipe()), must.Get(server.StdoutPipe())
			if err := server.Start(); err != nil {
				b.Fatal(err)
			}
			addr := strings.TrimSpace(must.Get(bufio.NewReader(out).ReadString('\n')))
			b.ResetTimer()
			sendMany(b, addr, []byte(post(wire.Vercel.Path, bodyOf(c.Request))), b.N)
			b.StopTimer()
			stop.Close()
			if err := server.Wait(); err != nil {
				b.Fatal(err)
			}
			user, system := server.ProcessState.UserTime(), server.ProcessState.SystemTime()
			b.ReportMetric(float64((user+system).Microseconds())/float64(b.N), "server-µs/op")
			b.ReportMetric(float64(user.Microseconds())/float64(b.N), "server-user-µs/op")
		})
	}
}

// sendMany sends a message n times over 64 connections.
func sendMany(tb testing.TB, addr string, message []byte, n int) {
	var sent atomic.Int64
	var clients sync.WaitGroup
	for range 64 {
		clients.Go(func() {
			c := must.Get(net.Dial("tcp", addr))
			defer c.Close()
			var response fasthttp.Response
			for reader := bufio.NewReader(c); sent.Add(1) <= int64(n); {
				must.Get(c.Write(message))
				if err := response.Read(reader); err != nil || response.StatusCode() != 200 {
					tb.Errorf("status %d: %v", response.StatusCode(), err)
					return
				}
			}
		})
	}
	clients.Wait()
}

// BenchmarkModel gives what an attempt costs a simulation.
func BenchmarkModel(b *testing.B) {
	l := loop.NewVirtual()
	m, a := New(l, builtInProfile("direct"), 1, nil), gateway.Attempt{Request: request(1)}
	sent := 0
	var next func(*gateway.Reply)
	next = func(*gateway.Reply) {
		if sent++; sent <= b.N {
			m.Send(a, next)
		}
	}
	b.ReportAllocs()
	b.ResetTimer()
	next(nil)
	l.Run()
}
