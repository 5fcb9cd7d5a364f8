//go:build unix && !race

package probe_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"
	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/tools/canned"
	"github.com/jevprobe/probe/transport"
)

// These measure what the harness itself costs, over real HTTP, with answers
// scored and the record written. The server is this test binary in a second
// process, so that its CPU time and allocations do not count.

const (
	replyVariable = "PROBE_TEST_REPLY"
	connections   = 64
)

// BenchmarkCall gives the cost of a call on one core. An op is a whole run, report included.
func BenchmarkCall(b *testing.B) {
	for _, scenario := range []string{"parity", "tribunal"} {
		b.Run("scenario="+scenario, func(b *testing.B) {
			server := startServer(b, scenario)
			var total cost
			for b.Loop() {
				total.add(func() int64 { return server.probe(b, runLength()) })
			}
			b.ReportMetric(float64(total.user+total.system)/total.calls, "cpu-ns/call")
			b.ReportMetric(float64(total.user)/total.calls, "user-ns/call")
			b.ReportMetric(total.allocations/total.calls, "allocs/call")
			b.ReportMetric(total.bytes/total.calls, "B/call")
		})
	}
}

// BenchmarkBesideVegeta has the two take turns on one core, with the same request, server and connections.
func BenchmarkBesideVegeta(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	server := startServer(b, "parity")
	var ours, theirs cost
	for b.Loop() {
		ours.add(func() int64 { return server.probe(b, runLength()) })
		theirs.add(func() int64 { return server.vegeta(b, runLength()) })
	}
	b.ReportMetric(ours.perCPUSecond(), "probe-req/cpu-s")
	b.ReportMetric(theirs.perCPUSecond(), "vegeta-req/cpu-s")
	b.ReportMetric(ours.perCPUSecond()/theirs.perCPUSecond(), "x-vegeta")
}

// TestAllocations guards the whole path: scenario, client, transport, figures and record.
func TestAllocations(t *testing.T) {
	for scenario, most := range map[string]float64{"parity": 8.6, "tribunal": 6} {
		t.Run(scenario, func(t *testing.T) {
			server := startServer(t, scenario)
			// What a run costs whatever its length drops out of the difference.
			var warm, short, long cost
			warm.add(func() int64 { return server.probe(t, 100) })
			short.add(func() int64 { return server.probe(t, 5_000) })
			long.add(func() int64 { return server.probe(t, 45_000) })
			each := (long.allocations - short.allocations) / (long.calls - short.calls)
			if t.Logf("%.2f allocations a call", each); each > most {
				t.Errorf("want at most %v", most)
			}
		})
	}
}

func runLength() int64 {
	if testing.Short() {
		return 30_000
	}
	return 200_000
}

// A cost is what this process has used for so many calls.
type cost struct {
	user, system              time.Duration
	calls, allocations, bytes float64
}

func (c *cost) add(work func() (calls int64)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	c.tally(-1)
	c.calls += float64(work())
	c.tally(+1)
}

func (c *cost) tally(sign int64) {
	var usage syscall.Rusage
	var memory runtime.MemStats
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for another "who"
	runtime.ReadMemStats(&memory)
	c.user += time.Duration(sign * usage.Utime.Nano())
	c.system += time.Duration(sign * usage.Stime.Nano())
	c.allocations += float64(sign) * float64(memory.Mallocs)
	c.bytes += float64(sign) * float64(memory.TotalAlloc)
}

func (c *cost) perCPUSecond() float64 { return c.calls / (c.user + c.system).Seconds() }

// A server gives one scenario's reply to every request.
type server struct {
	scenario scenarios.Options
	url      string
	request  []byte
}

func startServer(tb testing.TB, scenario string) *server {
	s := &server{scenario: scenarios.Options{Scenario: scenario}}
	exchange := canned.Record(tb.Context(), scenario)
	self, err := os.Executable()
	must.Do(err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), replyVariable+"="+string(exchange.Reply), "GOMAXPROCS=1")
	stdin, err := cmd.StdinPipe()
	must.Do(err)
	stdout, err := cmd.StdoutPipe()
	must.Do(err)
	must.Do(cmd.Start())
	tb.Cleanup(func() {
		stdin.Close()
		must.Do(cmd.Wait())
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must.Do(err)
	s.url, s.request = "http://"+strings.TrimSpace(address)+wire.Vercel.Path, exchange.Request
	return s
}

// TestMain turns into the server when asked, until its input ends.
func TestMain(m *testing.M) {
	reply := os.Getenv(replyVariable)
	if reply == "" {
		must.Do(flag.Set("test.parallel", "3")) // the tests that install the program mostly wait
		m.Run()
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr())
	go func() { panic(fasthttp.Serve(listener, func(c *fasthttp.RequestCtx) { c.SetBodyString(reply) })) }()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func (s *server) probe(tb testing.TB, requests int64) (calls int64) {
	return run(tb, harness.Config{
		Scenario: s.scenario, Load: harness.Load{Iterations: requests, Concurrency: connections},
		Target: transport.Options{Target: s.url}, Require: []string{"calls.first_try>=100%"}, Out: tb.TempDir(),
	}).Calls.OK
}

// vegeta does what "vegeta attack -rate 0 -output FILE" does.
func (s *server) vegeta(tb testing.TB, requests int64) (calls int64) {
	file, err := os.Create(filepath.Join(tb.TempDir(), "results.bin"))
	must.Do(err)
	defer file.Close()
	encoder := vegeta.NewEncoder(file)
	attacker := vegeta.NewAttacker(vegeta.Workers(connections), vegeta.MaxWorkers(connections))
	target := vegeta.Target{Method: http.MethodPost, URL: s.url, Body: s.request, Header: http.Header{"Content-Type": {"application/json"}}}
	for result := range attacker.Attack(vegeta.NewStaticTargeter(target), vegeta.Rate{}, 0, "") {
		if err := encoder.Encode(result); err != nil || result.Error != "" {
			tb.Fatal(err, result.Error)
		}
		if calls++; calls == requests {
			attacker.Stop()
		}
	}
	return calls
}
