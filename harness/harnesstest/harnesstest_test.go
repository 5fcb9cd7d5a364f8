package harnesstest_test

import (
	"flag"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/harnesstest"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// benchmark runs tribunal twice, whose three calls share a request. Its result has an N of 0 if it failed.
func benchmark(t *testing.T, gate string) (result testing.BenchmarkResult, last *reports.Summary) {
	length := flag.Lookup("test.benchtime").Value
	before := length.String()
	t.Cleanup(func() { _ = length.Set(before) })
	if err := length.Set("2x"); err != nil {
		t.Fatal(err)
	}
	result = testing.Benchmark(func(b *testing.B) {
		last = harnesstest.Benchmark(b, harness.Config{
			Scenario: scenarios.Options{Scenario: "tribunal"},
			Load:     harness.Load{Iterations: 200, Rate: 2},
			Mock:     mockgateway.Options{FailRate: new(0.0), Latency: new(40 * time.Millisecond)},
			Require:  []string{gate},
			Simulate: true,
		})
	})
	return result, last
}

func TestTheMetricsAreReported(t *testing.T) {
	result, last := benchmark(t, "calls.p50<1s")
	if result.N != 2 {
		t.Fatalf("made %d runs", result.N)
	}
	want := map[string]float64{
		"p50-ms": float64(last.Calls.Latency.P50), "p99-ms": float64(last.Calls.Latency.P99),
		"success-%": 100, "requests/call": 1.0 / 3,
	}
	for unit, value := range want {
		if got := result.Extra[unit]; got < 0.999*value || got > 1.001*value {
			t.Errorf("%s is %v, want %v", unit, got, value)
		}
	}
	if ece := result.Extra["ECE"]; !(ece > 0 && ece < 1) {
		t.Errorf("ECE is %v", ece)
	}
}

func TestAnUnmetGateFailsTheBenchmark(t *testing.T) {
	if result, _ := benchmark(t, "calls.p50<1ms"); result.N != 0 {
		t.Errorf("it passed: %v", result)
	}
}
