package harness_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// clashingLabels is a scenario whose node makes one state of cases with different labels.
func clashingLabels(t *testing.T) scenarios.Options {
	t.Helper()
	var rows strings.Builder
	for i := range 60 {
		fmt.Fprintf(&rows, `{"state": {"shelf": "s%d", "n": %d}, "labels": {"late": %t}}`+"\n", i%4, i, i%3 == 0)
	}
	dir := t.TempDir()
	o := scenarios.Options{Scenario: filepath.Join(dir, "s.yaml"), Cases: cases.Options{Cases: filepath.Join(dir, "c.jsonl")}}
	for path, text := range map[string]string{
		o.Cases.Cases: rows.String(),
		o.Scenario:    `root: {kind: ask, state: "{{input.shelf}}", questions: {late: {type: boolean, instructions: "Late?"}}}`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

// These tests say most under the race detector.
func TestParallelVariantsGiveTheSameResultEachTime(t *testing.T) {
	asked, _ := jev.NewQuestion(jev.Boolean, "Is it odd?")
	all := map[string]func() scenarios.Options{
		"cases": func() scenarios.Options { return clashingLabels(t) },
		"func": func() scenarios.Options {
			seen := map[int]bool{} // with no lock
			count := scenarios.Func(func(scenarios.Scope) (any, error) {
				seen[len(seen)] = true
				return strings.Repeat("word ", len(seen)), nil
			})
			return scenarios.Options{Root: &scenarios.Ask{State: count, Questions: jev.Questions{{ID: "odd", Question: asked}}}}
		},
	}
	for _, name := range scenarios.Builtins() {
		all[name] = func() scenarios.Options { return scenarios.Options{Scenario: name} }
	}
	for name, scenario := range all {
		var results [2]string
		for i := range results {
			base := harness.Config{Simulate: true, Seed: 1, Scenario: scenario(), Load: harness.Load{Iterations: 30}}
			variants := harness.Windows(base, 0, 20*time.Millisecond)
			result, err := harness.Compare(t.Context(), harness.CompareConfig{Variants: variants, Rounds: 3})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for _, v := range result.Variants {
				results[i] += figuresOf(v.Summary)
			}
		}
		if results[0] != results[1] {
			t.Errorf("%s gave\n%sand then\n%s", name, results[0], results[1])
		}
	}
}

func figuresOf(s *reports.Summary) string {
	figures := []any{s.Calls.OK, s.Calls.Latency.P95, s.Tokens.Input}
	for _, q := range s.Questions() {
		figures = append(figures, q.Key, q.Wrong, q.Brier)
	}
	return fmt.Sprintln(figures...)
}

func TestAPlanRunsManyTimesAtOnceAndStaysAsItWas(t *testing.T) {
	plan, err := harness.Prepare(harness.Config{Simulate: true, Seed: 1, Scenario: clashingLabels(t)})
	if err != nil {
		t.Fatal(err)
	}
	var results [4]string
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			result, err := plan.Run(t.Context())
			if err != nil || len(result.Summary.Questions()) != 1 {
				t.Errorf("run %d scored no answers: %v", i, err)
				return
			}
			results[i] = figuresOf(result.Summary)
		})
	}
	group.Wait()
	if first := results[0]; results != [4]string{first, first, first, first} {
		t.Errorf("the runs differ: %q", results)
	}
	if started := plan.Info().Started; !started.IsZero() {
		t.Errorf("a run wrote its start, %v, to the plan", started)
	}
}
