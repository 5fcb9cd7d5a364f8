package harness_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// steady answers every attempt after the same time.
func steady(latency time.Duration) mockgateway.Options {
	return mockgateway.Options{Latency: &latency, FailRate: new(0.0)}
}

func asJSON(t *testing.T, s *reports.Summary) string {
	t.Helper()
	var out bytes.Buffer
	if err := reports.WriteJSON(&out, s); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// reportAgain reads the record in dir, and wants the very figures that the run gave.
func reportAgain(t *testing.T, live *harness.Result, dir string) *reports.Summary {
	t.Helper()
	stored, err := harness.Report(harness.ReportOptions{}, dir)
	if stored == nil || (err == nil) != (live.Summary.Complete && live.Summary.Calls.OK > 0) {
		t.Fatal(err)
	}
	if diff := cmp.Diff(asJSON(t, live.Summary), asJSON(t, stored.Summary)); diff != "" {
		t.Errorf("summary (-live +stored):\n%s", diff)
	}
	addsUp(t, stored.Summary)
	return stored.Summary
}

func TestSeedFixesTheFigures(t *testing.T) {
	c := harness.Config{Scenario: scenarios.Options{Scenario: "stagger"}, Mock: mockgateway.Options{FailRate: new(0.3)}, Simulate: true, Seed: 5, Out: t.TempDir()}
	first, err := harness.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	want := asJSON(t, reportAgain(t, first, c.Out))
	if c.Out = ""; asJSON(t, run(t, c)) != want {
		t.Error("one seed gave two results")
	}
	if c.Seed++; run(t, c).Wall == first.Summary.Wall {
		t.Error("two seeds gave one result")
	}
}

func TestDefaultBurstResemblesTheMeasuredOne(t *testing.T) {
	var returned, median, slowest []float64
	for seed := range uint64(101) {
		s := run(t, harness.Config{Simulate: true, Seed: seed})
		returned, median, slowest = append(returned, float64(s.Calls.OK)), append(median, float64(s.Calls.Latency.P50)), append(slowest, float64(s.Calls.Latency.Max))
	}
	for _, c := range []struct {
		name     string
		values   []float64
		from, to float64
	}{{"returned", returned, 47, 49}, {"median", median, 1100, 1400}, {"max", slowest, 6900, 7800}} {
		slices.Sort(c.values)
		if lower, upper := c.values[25], c.values[75]; lower < c.from || upper > c.to {
			t.Errorf("%s: the middle half of the seeds gave %v to %v, want within %v to %v", c.name, lower, upper, c.from, c.to)
		}
	}
}

func TestBatchingCutsRequestsAndKeepsAnswers(t *testing.T) {
	answers := func(o client.Options, requests int64) map[string][]record.Answer {
		got := map[string][]record.Answer{}
		s := run(t, harness.Config{
			Scenario: scenarios.Options{Scenario: "tribunal"}, Load: harness.Load{Iterations: 20}, Client: o, Mock: steady(0),
			Sink: sinkFunc(func(e record.Event) {
				if e.Call != nil {
					got[fmt.Sprint(e.Call.Iteration, e.Call.Node)] = e.Clone().Call.Answers
				}
			}),
		})
		if s.Calls.OK != 60 || s.Requests.Total != requests || s.Attempts.Total != requests {
			t.Errorf("%d calls in %d requests, want 60 in %d", s.Calls.OK, s.Requests.Total, requests)
		}
		return got
	}
	if diff := cmp.Diff(answers(client.Options{}, 20), answers(client.Options{NoBatching: true}, 60)); diff != "" {
		t.Errorf("answers (-batched +alone):\n%s", diff)
	}
}

func TestLoadShapes(t *testing.T) {
	const second = time.Second
	for name, c := range map[string]struct {
		load       harness.Load
		iterations int64
		wall       time.Duration
	}{
		"burst":                 {harness.Load{Iterations: 7}, 7, second},
		"rate for a time":       {harness.Load{Rate: 4, Duration: 10 * second}, 40, 10750 * time.Millisecond},
		"rate for a count":      {harness.Load{Rate: 2, Iterations: 5}, 5, 3 * second},
		"the first end wins":    {harness.Load{Rate: 1, Iterations: 100, Duration: 3 * second}, 3, 3 * second},
		"ramp":                  {harness.Load{Rate: 2, Duration: 10 * second, Arrivals: "Ramp"}, 10, 10487 * time.Millisecond},
		"closed for a count":    {harness.Load{Concurrency: 3, Iterations: 10}, 10, 4 * second},
		"closed for a time":     {harness.Load{Concurrency: 3, Duration: 5 * second}, 15, 5 * second},
		"more slots than work":  {harness.Load{Concurrency: 30, Iterations: 2}, 2, second},
		"warm-up is not scored": {harness.Load{Rate: 1, Duration: 10 * second, Warmup: 4 * second}, 6, 6 * second},
	} {
		s := run(t, harness.Config{Load: c.load, Mock: steady(second), Simulate: true})
		if s.Iterations.OK != c.iterations || s.Iterations.Total != c.iterations || math.Abs(float64(s.Wall)-c.wall.Seconds()*1000) > 1 {
			t.Errorf("%s: %d iterations in %v ms, want %d in %v", name, s.Iterations.Total, s.Wall, c.iterations, c.wall)
		}
	}
}

func TestDeadlineCountsFromWhenAnIterationWasDue(t *testing.T) {
	s := run(t, harness.Config{
		Load: harness.Load{Iterations: 10, Deadline: 3500 * time.Millisecond}, Client: client.Options{MaxInFlight: new(1)},
		Mock: steady(time.Second), Simulate: true,
	})
	if s.Iterations.OK != 3 || s.Iterations.Failed != 7 || s.Failures[0].Cause != record.Deadline || s.Wall != 3500 {
		t.Errorf("iterations %+v in %v ms, failures %+v", s.Iterations, s.Wall, s.Failures)
	}
}

func TestDeadTargetCannotExhaustMemory(t *testing.T) {
	longSimulation(t)
	s := run(t, harness.Config{
		Load: harness.Load{Rate: 50_000, Iterations: load.MaxUnfinished + 500}, Mock: steady(30 * time.Second), Simulate: true,
	})
	if s.Iterations.Dropped != 500 || s.Iterations.OK != load.MaxUnfinished || len(s.Warnings) == 0 {
		t.Errorf("iterations %+v, warnings %q", s.Iterations, s.Warnings)
	}
}

func TestUnmetGateIsAnError(t *testing.T) {
	result, err := harness.Run(t.Context(), harness.Config{Mock: steady(time.Second), Simulate: true, Require: []string{"calls.p50<2s", "calls.p50<500ms"}})
	if !errors.Is(err, harness.ErrUnmet) || err.Error() != "a requirement was not met: calls.p50<500ms" || result.Summary.Calls.OK != 50 {
		t.Errorf("got %v", err)
	}
}

func TestShardsMergeToTheUnshardedRun(t *testing.T) {
	longSimulation(t)
	// On the vercel profile, at this rate, nothing depends on load.
	c := harness.Config{
		Scenario: scenarios.Options{Scenario: "tribunal"}, Load: harness.Load{Rate: 20, Duration: time.Minute, Arrivals: shape.Poisson, Warmup: 5 * time.Second},
		Client: client.Options{MaxInFlight: new(0)}, Mock: mockgateway.Options{Profile: "vercel", FailRate: new(0.3)}, Simulate: true, Seed: 9,
		Require: []string{"calls.rate>40"},
	}
	whole := run(t, c)
	var dirs []string
	for i := range 4 {
		c.Shard, c.Out = record.Shard{Index: i, Count: 4}, filepath.Join(t.TempDir(), "shard")
		if s := run(t, c); s.Rate.Asked != 5 {
			t.Errorf("a shard was asked for %v a second, want 5", s.Rate.Asked)
		}
		dirs = append(dirs, c.Out)
	}
	merged, err := harness.Report(harness.ReportOptions{}, dirs...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(asJSON(t, whole), asJSON(t, merged.Summary)); diff != "" {
		t.Errorf("summary (-whole +merged):\n%s", diff)
	}
}

// scoreRows simulates a file of n cases, and returns its summary.
func scoreRows(t *testing.T, n int, row func(i int) string) *reports.Summary {
	t.Helper()
	var rows strings.Builder
	for i := range n {
		rows.WriteString(row(i) + "\n")
	}
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(path, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return run(t, harness.Config{Scenario: scenarios.Options{Cases: cases.Options{Cases: path}}, Simulate: true})
}

func TestMockIsCalibratedOnUnevenLabels(t *testing.T) {
	q := scoreRows(t, 5000, func(i int) string {
		return fmt.Sprintf(`{"state":"row %d","type":"boolean","question":"Is it rare?","label":%t}`, i, i%5 == 0)
	}).Questions()[0]
	// A mock that took the labels for evenly split would show an ECE near 0.09.
	if q.Scored != 5000 || q.ECE > 0.03 {
		t.Errorf("ECE %v on %d answers", q.ECE, q.Scored)
	}
}

func TestQuestionsOnOneStateAreDistinctCases(t *testing.T) {
	q := scoreRows(t, 300, func(i int) string {
		return fmt.Sprintf(`{"state":"an exam","type":"boolean","question":"%d is even?","label":%t}`, i%100, i%2 == 0)
	}).Questions()[0]
	if q.Scored != 300 || q.Cases != 100 {
		t.Errorf("%d answers on %d cases, want 300 on 100", q.Scored, q.Cases)
	}
}

// longSimulation skips a test under -short, as the race detector's run has it: there it takes long and has nothing to find.
func longSimulation(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
}
