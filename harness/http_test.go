package harness_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

var quickRetries = client.Options{Backoff: new(time.Millisecond)}

type sinkFunc func(record.Event)

func (f sinkFunc) Add(e record.Event) { f(e) }

func TestFailuresDoNotShiftLabels(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 3 || n == 8 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return n == 3 || n == 8
	})
	s := run(t, harness.Config{Target: server.Options, Client: quickRetries})
	if q := s.Quality["even"]; s.Calls.OK != 48 || s.Calls.Total != 50 || q.Scored != 48 || q.Wrong != 0 {
		t.Errorf("%d of %d returned, %d scored, %d wrong", s.Calls.OK, s.Calls.Total, q.Scored, q.Wrong)
	}
	if s.Attempts.Total != 54 || server.attempts.Load() != 54 || s.Attempts.ByStatus["503"] != 6 {
		t.Errorf("the server saw %d attempts, the summary %v", server.attempts.Load(), s.Attempts.ByStatus)
	}
}

func TestOnlyValidAnswersCountAsSuccess(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		switch n {
		case 0:
			answer(w, 1.2)
		case 1:
			fmt.Fprint(w, `{"answers":{}}`)
		case 2:
			fmt.Fprint(w, `<html>`)
		case 3:
			http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
		}
		return n < 4
	})
	s := run(t, harness.Config{Target: server.Options, Load: harness.Load{Iterations: 10}})
	if q := s.Quality["even"]; s.Calls.OK != 6 || q.Scored != 6 || q.Wrong != 0 || server.attempts.Load() != 10 {
		t.Errorf("%d ok, %d scored, %d wrong, %d attempts", s.Calls.OK, q.Scored, q.Wrong, server.attempts.Load())
	}
}

func TestStallShowsInEveryCallDueDuringIt(t *testing.T) {
	t.Parallel()
	// One connection at a time, so most calls of the stall are not even sent during it.
	var stall sync.Once
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 10 {
			stall.Do(func() { time.Sleep(time.Second) })
		}
		return false
	})
	latencies := map[int64]time.Duration{}
	run(t, harness.Config{
		Target: server.Options, Load: harness.Load{Rate: 50, Iterations: 70}, Client: client.Options{MaxInFlight: new(1)},
		Sink: sinkFunc(func(e record.Event) {
			if e.Call != nil {
				latencies[e.Call.Iteration] = e.Call.End - e.Call.Due
			}
		}),
	})
	for i := range int64(50) {
		if rest := time.Second - time.Duration(i)*20*time.Millisecond; latencies[10+i] < rest {
			t.Errorf("call %d took %v, but %v of the stall was left when it was due", 10+i, latencies[10+i], rest)
		}
	}
}

func TestInterruptKeepsWhatFinished(t *testing.T) {
	server := newParityServer(t, func(_ http.ResponseWriter, r *http.Request, n int) bool {
		if n >= 6 {
			<-r.Context().Done()
		}
		return n >= 6
	})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	finished, dir := 0, t.TempDir()
	result, err := harness.Run(ctx, harness.Config{Target: server.Options, Load: harness.Load{Iterations: 10}, Out: dir, Sink: sinkFunc(func(e record.Event) {
		if e.Iteration != nil {
			if finished++; finished == 6 {
				interrupt()
			}
		}
	})})
	if !errors.Is(err, harness.ErrInterrupted) {
		t.Fatal(err)
	}
	stored := reportAgain(t, result, dir)
	if c := stored.Calls; c.OK != 6 || c.Unfinished != 4 || stored.Complete || stored.Stop != record.Interrupted || stored.Attempts.ByStatus["abandoned"] != 4 {
		t.Errorf("calls %+v, stop %q, attempts %v", c, stored.Stop, stored.Attempts.ByStatus)
	}
}

func TestRunOfTimeoutsStillReports(t *testing.T) {
	server := newParityServer(t, func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		<-r.Context().Done()
		return true
	})
	dir := t.TempDir()
	impatient := client.Options{Timeout: 50 * time.Millisecond, Backoff: new(time.Millisecond)}
	result, err := harness.Run(t.Context(), harness.Config{Target: server.Options, Client: impatient, Out: dir})
	if !errors.Is(err, harness.ErrNoSuccess) || !strings.Contains(err.Error(), "timeout") {
		t.Fatal(err)
	}
	if s := reportAgain(t, result, dir); s.Calls.Failed != 50 || !(s.Calls.FailedLatency.Min >= 50) {
		t.Errorf("calls: %+v", s.Calls)
	}
	if _, err := os.Stat(filepath.Join(dir, results.ReportFile)); err != nil {
		t.Error(err)
	}
}

func TestRefusedKeyStopsTheRunAndIsWrittenNowhere(t *testing.T) {
	const key = "sk-very-secret-0123456789"
	t.Setenv("TEST_KEY", key)
	var sent atomic.Value
	server := newParityServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		if sent.Store(r.Header.Get("Authorization")); n >= 5 {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":{"message":"bad key %s at %s"}}`, r.Header.Get("Authorization"), r.URL)
		}
		return n >= 5
	})
	server.KeyEnv, server.Target = "TEST_KEY", server.Target+"?key="+key
	dir := t.TempDir()
	_, err := harness.Run(t.Context(), harness.Config{Target: server.Options, Load: harness.Load{Iterations: 100, Concurrency: 1}, Out: dir})
	if !errors.Is(err, harness.ErrKeyRefused) || !strings.Contains(err.Error(), "TEST_KEY") || strings.Contains(err.Error(), key) {
		t.Errorf("error: %v", err)
	}
	if server.attempts.Load() != 8 || sent.Load() != "Bearer "+key {
		t.Errorf("%d attempts, the last with %q", server.attempts.Load(), sent.Load())
	}
	wantNowhere(t, dir, key)
}

// wantNowhere searches a folder of results, which has at least a record and two reports.
func wantNowhere(t *testing.T, dir, key string) {
	t.Helper()
	files := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if files++; strings.Contains(path+string(data), key) {
			t.Errorf("%s holds the key", path)
		}
		return err
	})
	if err != nil || files < 3 {
		t.Errorf("%d files, %v", files, err)
	}
}

func TestSpendCapHoldsInABurst(t *testing.T) {
	server := newParityServer(t, nil)
	result, err := harness.Run(t.Context(), harness.Config{Target: server.Options, Load: harness.Load{Iterations: 200}, MaxCost: 0.0005})
	if !errors.Is(err, harness.ErrSpendCap) {
		t.Fatal(err)
	}
	addsUp(t, result.Summary)
	// $0.0005 buys 43 replies of 276 tokens.
	if n := server.attempts.Load(); n > 43 || n < 40 || result.Summary.Cost > 0.0005 {
		t.Errorf("%d attempts, costing %v", n, result.Summary.Cost)
	}
}

func TestAttemptThatNeverConnectsIsNotBilled(t *testing.T) {
	// It accepts nothing, so no TLS handshake ends.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	target := "https://" + listener.Addr().String() + wire.Vercel.Path
	for name, c := range map[string]harness.Config{
		"HTTP/1.1":  {Target: transport.Options{Target: target}},
		"HTTP/2":    {Target: transport.Options{Target: target, HTTP2: true}},
		"simulated": {Simulate: true, Mock: mockgateway.Options{FailRate: new(0.0), Faults: []string{"slow_connect: {time: 1h}"}}},
	} {
		c.Load.Iterations, c.Client = 3, client.Options{Retry: "none", Timeout: 20 * time.Millisecond}
		var wire, connect time.Duration
		c.Sink = sinkFunc(func(e record.Event) {
			if e.Call != nil {
				wire, connect = wire+e.Call.Wire, connect+e.Call.Connect
			}
		})
		result, _ := harness.Run(t.Context(), c) // it is an error that no call succeeds
		if s := result.Summary; s.Attempts.ByStatus["timeout"] != 3 || s.Tokens.Input != 0 || wire != 0 || connect < 60*time.Millisecond {
			t.Errorf("%s: %v billed %d tokens, with %v on the wire and %v connecting", name, s.Attempts.ByStatus, s.Tokens.Input, wire, connect)
		}
	}
}

func TestTheGeneratorsOwnTimeCounts(t *testing.T) {
	const work = 5 * time.Millisecond
	busy := &scenarios.Step{ID: "busy", Run: scenarios.Func(func(scenarios.Scope) (any, error) {
		time.Sleep(work)
		return "done", nil
	})}
	even, err := jev.NewQuestion(jev.Boolean, "Is the number even?")
	if err != nil {
		t.Fatal(err)
	}
	ask := &scenarios.Ask{Questions: jev.Questions{{ID: "even", Question: even}}}
	s := run(t, harness.Config{
		Scenario: scenarios.Options{Root: &scenarios.Chain{Steps: []scenarios.Node{ask, busy}}},
		Load:     harness.Load{Iterations: 1}, Mock: steady(0),
	})
	if it, call := s.Iterations.Latency.Max, s.Calls.Latency.Max; it-call < 5 {
		t.Errorf("the iteration took %v ms, and its call %v", it, call)
	}
}
