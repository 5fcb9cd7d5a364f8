package probe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/scenarios"
)

// BenchmarkGrowth times each part of the Go API at a size and at ten times that size.
func BenchmarkGrowth(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, scenario := range scenarios.Builtins() {
		grow(b, "simulated="+scenario, 3000, func(b *testing.B, n int64) func() error {
			return running(b, simulation(scenario, n))
		})
		grow(b, "http="+scenario, 1000, func(b *testing.B, n int64) func() error {
			return running(b, harness.Config{
				Scenario: scenarios.Options{Scenario: scenario}, Load: harness.Load{Iterations: n, Concurrency: 256},
				Mock: mockgateway.Options{FailRate: new(0.0), Latency: new(time.Duration(0))},
			})
		})
	}
	grow(b, "report", 30_000, func(b *testing.B, n int64) func() error {
		dir := stored(b, simulation("parity", n))
		return func() error { return errorOf(harness.Report(harness.ReportOptions{}, dir)) }
	})
	growTraffic(b)
	growAnswers(b)
	grow(b, "compare", 100, func(b *testing.B, n int64) func() error {
		variants := harness.Windows(simulation("stagger", n), 0, 20*time.Millisecond)
		return func() error {
			_, err := harness.Compare(b.Context(), harness.CompareConfig{Variants: variants})
			return err
		}
	})
	grow(b, "capacity", 100, func(b *testing.B, seconds int64) func() error {
		config := harness.Config{Load: harness.Load{Duration: time.Duration(seconds) * time.Second}, Require: []string{"calls.p95<800ms"}, Simulate: true}
		return func() error {
			_, err := harness.Capacity(b.Context(), harness.CapacityConfig{Config: config})
			return err
		}
	})
}

// growTraffic times loads that follow a log or stages, and what reads their records.
func growTraffic(b *testing.B) {
	logged := func(b *testing.B, n int64, scale float64) harness.Config {
		config := simulation("parity", 0)
		log := lines(b, "log.jsonl", n, func(i int64) string { return fmt.Sprintf(`{"at_ms": %d}`, i*300+i*i%290) })
		config.Load = harness.Load{Traffic: log, Scale: scale}
		return config
	}
	grow(b, "traffic", 20_000, func(b *testing.B, n int64) func() error { return running(b, logged(b, n, 1)) })
	grow(b, "scale", 20, func(b *testing.B, k int64) func() error { return running(b, logged(b, 500, float64(k)/10)) })
	grow(b, "stages", 60, func(b *testing.B, n int64) func() error {
		config := simulation("parity", 0)
		config.Load = harness.Load{Stages: strings.Repeat("20s:3,10s:25,", int(n)) + "1s:1"}
		return running(b, config)
	})
	grow(b, "period", 20_000, func(b *testing.B, n int64) func() error {
		dir := stored(b, simulation("parity", n))
		options := harness.ReportOptions{From: time.Minute, To: time.Duration(n/2) * time.Second}
		return func() error { return errorOf(harness.Report(options, dir)) }
	})
	grow(b, "fit", 10_000, func(b *testing.B, n int64) func() error {
		dir := stored(b, logged(b, n, 1))
		return func() error { return errorOf(harness.Fit(b.Context(), dir)) }
	})
	grow(b, "tune", 2000, func(b *testing.B, n int64) func() error {
		config := harness.TuneConfig{Config: logged(b, n, 1)}
		config.Config.Require = []string{"calls.p95<2s"}
		return func() error { return errorOf(harness.Tune(b.Context(), config)) }
	})
}

// growAnswers times what judges the answers to many cases.
func growAnswers(b *testing.B) {
	labelled := func(b *testing.B, n int64) harness.Config {
		config := simulation("", n)
		config.Scenario.Cases.Cases = lines(b, "cases.jsonl", n, func(i int64) string {
			return fmt.Sprintf(`{"state": "%d", "labels": {"even": %t}}`, i, i%2 == 0)
		})
		config.Scenario.Cases.Questions = lines(b, "questions.json", 1, func(int64) string {
			return `{"even": {"type": "boolean", "instructions": "Is the number even?"}}`
		})
		return config
	}
	grow(b, "thresholds", 10_000, func(b *testing.B, n int64) func() error {
		config := labelled(b, n)
		config.MaxError = 0.05
		return running(b, config)
	})
	grow(b, "paired", 10_000, func(b *testing.B, n int64) func() error {
		base, other := stored(b, labelled(b, n)), stored(b, labelled(b, n))
		return func() error { return errorOf(harness.CompareStored(harness.Judging{}, nil, base, other)) }
	})
}

func errorOf[T any](_ T, err error) error { return err }

// lines writes a file of n lines.
func lines(b *testing.B, name string, n int64, line func(i int64) string) (path string) {
	var text []byte
	for i := range n {
		text = fmt.Appendln(text, line(i))
	}
	path = filepath.Join(b.TempDir(), name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func stored(b *testing.B, config harness.Config) (dir string) {
	config.Out = b.TempDir()
	run(b, config)
	return config.Out
}

// grow reports the time at a size, and how many times longer ten times the size takes.
func grow(b *testing.B, name string, size int64, prepare func(b *testing.B, size int64) (work func() error)) {
	if testing.Short() {
		size /= 20
	}
	b.Run(fmt.Sprintf("%s/size=%d", name, size), func(b *testing.B) {
		works, took := [2]func() error{prepare(b, size), prepare(b, 10*size)}, [2]time.Duration{}
		for b.Loop() {
			for i, work := range works {
				began := time.Now()
				if err := work(); err != nil {
					b.Fatal(err)
				}
				took[i] += time.Since(began)
			}
		}
		b.ReportMetric(float64(took[0].Nanoseconds())/float64(b.N), "ns/op")
		b.ReportMetric(float64(took[1])/float64(took[0]), "x-at-10x")
	})
}

func simulation(scenario string, iterations int64) harness.Config {
	return harness.Config{
		Scenario: scenarios.Options{Scenario: scenario}, Load: harness.Load{Iterations: iterations, Rate: 1},
		Mock: mockgateway.Options{Profile: "direct"}, Simulate: true,
	}
}

func running(b *testing.B, config harness.Config) func() error {
	return func() error {
		_, err := harness.Run(b.Context(), config)
		return err
	}
}
