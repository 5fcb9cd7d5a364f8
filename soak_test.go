package probe_test

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/mockgateway/mocktest"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// BenchmarkSoak fails if a long run loses count or leaks. It takes over twenty
// minutes, or a few seconds with -short.
func BenchmarkSoak(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	overHTTP, simulated, timeout := 10*time.Minute, 24*time.Hour, 2*time.Second
	if testing.Short() {
		overHTTP, simulated, timeout = 2*time.Second, 10*time.Minute, 500*time.Millisecond
	}
	for _, target := range []struct {
		name    string
		mock    func(*testing.B, harness.Load) mockgateway.Options
		answers bool
	}{{"faulty", everyFault, true}, {"silent", neverAnswers, false}} {
		config := harness.Config{
			Scenario: scenarios.Options{Scenario: "tribunal"},
			Client:   client.Options{Timeout: timeout, Backoff: new(timeout / 20), MaxInFlight: new(0)},
			Seed:     1,
		}
		if testing.Short() && !target.answers {
			config.Client.Attempts = 1 // or the load would still be building up at the end
		}
		b.Run("target="+target.name+"/over=http", func(b *testing.B) {
			for b.Loop() {
				c := config
				c.Load = harness.Load{Rate: 100, Duration: overHTTP}
				server := mocktest.Start(b, target.mock(b, c.Load), nil)
				c.Target, c.Out = transport.Options{Target: server.URL() + wire.Vercel.Path}, b.TempDir()
				checkServer(b, soak(b, c, target.answers), server)
			}
		})
		b.Run("target="+target.name+"/over=simulation", func(b *testing.B) {
			for b.Loop() {
				c := config
				c.Load = harness.Load{Rate: 10, Duration: simulated}
				c.Mock, c.Simulate = target.mock(b, c.Load), true
				soak(b, c, target.answers)
			}
		})
	}
}

// everyFault sets the limits near the load, so that they bite.
func everyFault(b *testing.B, l harness.Load) mockgateway.Options {
	faults := []string{
		fmt.Sprintf("outage: {from: %v, for: %v}", l.Duration/10, l.Duration/50),
		fmt.Sprintf("rate_limit: {requests: %v}", 1.2*l.Rate),
		fmt.Sprintf("capacity: {slots: %v, queue: 4}", 1+l.Rate/10),
		"errors: {rate: 5%}", "hang: {rate: 1%}", "reset: {rate: 2%}", "cut_off: {rate: 2%}", "not_json: {rate: 2%}",
		"missing_answer: {rate: 2%}", "out_of_range: {rate: 2%}", "slow_connect: {time: 20ms}",
		"cold_start: {time: 20ms, idle: 1s}", "cache: {}", "crosstalk: {size: 0.01}",
	}
	if kinds := reflect.TypeFor[profile.Fault]().NumField(); len(faults) != kinds {
		b.Fatalf("the mock has %d kinds of fault, and the soak turns on %d", kinds, len(faults))
	}
	return mockgateway.Options{Profile: "direct", Latency: new(80 * time.Millisecond), Faults: faults}
}

func neverAnswers(*testing.B, harness.Load) mockgateway.Options {
	return mockgateway.Options{Profile: "direct", FailRate: new(0.0), Faults: []string{"hang: {rate: 100%, time: 1000h}"}}
}

func soak(b *testing.B, c harness.Config, answers bool) *reports.Summary {
	w := &watcher{every: c.Load.Duration / samples}
	c.Sink = w
	result, err := harness.Run(b.Context(), c)
	if result == nil || !result.Summary.Complete || (err == nil) != answers {
		b.Fatalf("the run ended with: %v", err)
	}
	s := result.Summary
	var byStatus int64
	for _, n := range s.Attempts.ByStatus {
		byStatus += n
	}
	equal(b, "iterations and the schedule", s.Iterations.Total, int64(c.Load.Rate*c.Load.Duration.Seconds()))
	equal(b, "iterations and their ends", s.Iterations.Total, s.Iterations.OK+s.Iterations.Failed+s.Iterations.Halted)
	equal(b, "calls and their starts", s.Calls.Total, w.calls)
	equal(b, "calls and their ends", s.Calls.Total, s.Calls.OK+s.Calls.Failed+s.Calls.Cancelled)
	equal(b, "attempts and their events", s.Attempts.Total, w.attempts)
	equal(b, "attempts and their statuses", s.Attempts.Total, byStatus)
	if c.Out != "" {
		stored, err := harness.Report(harness.ReportOptions{}, c.Out)
		if stored == nil || (err == nil) != answers {
			b.Fatalf("the report ended with: %v", err)
		}
		equal(b, "calls and the record's", s.Calls.Total, stored.Summary.Calls.Total)
		equal(b, "attempts and the record's", s.Attempts.Total, stored.Summary.Attempts.Total)
	}
	b.Logf("attempts by status: %v", s.Attempts.ByStatus)
	b.ReportMetric(float64(s.Calls.Total), "calls")
	b.ReportMetric(float64(s.Attempts.Total), "attempts")
	checkFlat(b, "heap-KiB", w.heap, 512)
	checkFlat(b, "goroutines", w.goroutines, 32)
	checkFlat(b, "descriptors", w.descriptors, 32)
	return s
}

// checkServer compares the server's count with the run's, and wants every connection closed.
func checkServer(b *testing.B, s *reports.Summary, server *mockgateway.Server) {
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	if server.Shutdown(ctx); ctx.Err() != nil {
		b.Error("the run left attempts open at the server")
	}
	counts := server.Counts()
	b.Logf("the server's: %v, on %d connections", counts.ByOutcome, counts.Connections)
	equal(b, "attempts and the server's", s.Attempts.Total, counts.Attempts)
}

func equal(b *testing.B, what string, x, y int64) {
	b.Helper()
	if x != y {
		b.Errorf("%s differ: %d and %d", what, x, y)
	}
}

const samples = 40

// A watcher counts events, and measures the whole process at even steps of the schedule.
type watcher struct {
	every                         time.Duration
	calls, attempts               int64
	heap, goroutines, descriptors []int
}

func (w *watcher) Add(e record.Event) {
	switch {
	case e.CallStart != nil:
		w.calls++
	case e.Attempt != nil:
		w.attempts++
	case e.IterationStart != nil && e.IterationStart.Due >= time.Duration(len(w.heap))*w.every:
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		w.heap, w.goroutines = append(w.heap, int(memory.HeapAlloc>>10)), append(w.goroutines, runtime.NumGoroutine())
		if open, err := os.ReadDir("/dev/fd"); err == nil { // Windows has none
			w.descriptors = append(w.descriptors, len(open))
		}
	}
}

// checkFlat fails if the whole last quarter lies above the whole second one: noise
// moves the peaks, and a leak raises the floor. In the first quarter, caches fill.
func checkFlat(b *testing.B, unit string, series []int, slack int) {
	b.Helper()
	if len(series) == 0 {
		return
	}
	quarter := len(series) / 4
	early, late := slices.Sorted(slices.Values(series[quarter:2*quarter])), slices.Sorted(slices.Values(series[3*quarter:]))
	b.ReportMetric(float64(early[len(early)/2]), "early-"+unit)
	b.ReportMetric(float64(late[len(late)/2]), "late-"+unit)
	if testing.Short() {
		slack *= 4 // pools and caches are still filling
	}
	if late[0] > slices.Max(early)+slack {
		b.Errorf("%s grew: %v", unit, series)
	}
}
