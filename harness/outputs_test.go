package harness_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/otlp"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func plugged(o harness.Output) harness.Outputs { return harness.Outputs{Plugins: []harness.Output{o}} }

func warnedOf(s *reports.Summary, text string) bool {
	return slices.ContainsFunc(s.Warnings, func(w string) bool { return strings.Contains(w, text) })
}

// decideThenWait decides for one key, and then ends its iterations in another order.
func decideThenWait(t *testing.T) harness.Config {
	return harness.Config{
		Simulate: true, Load: harness.Load{Iterations: 300, Rate: 2}, Outputs: harness.Outputs{Journal: saved(t, "journal.jsonl", "")},
		Scenario: scenarios.Options{Scenario: saved(t, "s.yaml", `root:
  kind: chain
  steps:
    - {kind: decision, id: d, key: k, questions: {q: {type: boolean, instructions: Q}}, when: [{question: q, enter: 0.9, exit: 0.1, outcome: up}], else: down}
    - {kind: wait, spread: 30s}
`)},
	}
}

func TestJournalIsInTheOrderOfDecisions(t *testing.T) {
	c := decideThenWait(t)
	run(t, c)
	var last struct{ T, Outcome, Previous string }
	for line := range bytes.Lines(contentOf(t, c.Outputs.Journal)) {
		before := last
		if err := json.Unmarshal(line, &last); err != nil || last.T < before.T || last.Previous != before.Outcome {
			t.Fatalf("%+v follows %+v (%v)", last, before, err)
		}
	}
	r, err := harness.ReplayJournal(harness.ReplayConfig{Journal: c.Outputs.Journal, Scenario: c.Scenario})
	if err != nil || r.N != 300 || r.Changed != 0 || r.Flaps < 10 {
		t.Errorf("got %+v, %v; want 300 records with flaps and no change", r, err)
	}
}

func TestJournalWithNoLastLineBreak(t *testing.T) {
	c := decideThenWait(t)
	c.Load.Iterations = 3
	run(t, c)
	text := string(contentOf(t, c.Outputs.Journal))

	c.Outputs.Journal = saved(t, "whole.jsonl", "\uFEFF"+strings.TrimSpace(text))
	run(t, c)
	if r, err := harness.ReplayJournal(harness.ReplayConfig{Journal: c.Outputs.Journal, Scenario: c.Scenario}); err != nil || r.N != 6 {
		t.Errorf("got %+v, %v; want 6 records", r, err)
	}
	c.Outputs.Journal = saved(t, "cut.jsonl", text[:len(text)-9])
	if _, err := harness.Prepare(c); err == nil || !strings.Contains(err.Error(), "the last line is cut off") {
		t.Errorf("got %v", err)
	}
}

type eventFunc func(record.Event)

func (f eventFunc) Add(e record.Event) { f(e) }

func TestInterruptedRunAccountsForEveryDecisionAndIteration(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c, decided := decideThenWait(t), 0
	c.Load.Iterations, c.Outputs.Trace = 1e7, filepath.Join(t.TempDir(), "trace.jsonl")
	c.Sink = eventFunc(func(e record.Event) {
		if e.Node != nil && e.Node.Taken != "" {
			if decided++; decided == 100 {
				cancel()
			}
		}
	})
	result, err := harness.Run(ctx, c)
	if !errors.Is(err, harness.ErrInterrupted) {
		t.Fatal(err)
	}
	s, lines := result.Summary, func(path string) int { return bytes.Count(contentOf(t, path), []byte("\n")) }
	if !warnedOf(s, fmt.Sprintf("unfinished iterations: at least %d.", decided-lines(c.Outputs.Journal))) ||
		!warnedOf(s, fmt.Sprintf("unfinished or dropped: %d.", int(s.Iterations.Total)-lines(c.Outputs.Trace))) {
		t.Errorf("%d decisions and %d lines, but the warnings are %q", decided, lines(c.Outputs.Journal), s.Warnings)
	}
}

func TestFullDiskUnderATraceStopsTheRun(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	result, err := harness.Run(t.Context(), harness.Config{
		Simulate: true, Load: harness.Load{Iterations: 1e7, Rate: 10}, Mock: mockgateway.Options{Latency: new(time.Millisecond)}, Outputs: harness.Outputs{Trace: "/dev/full"},
	})
	if !errors.Is(err, harness.ErrUnwritable) || !strings.Contains(err.Error(), "trace") || result.Summary.Complete {
		t.Errorf("got %v", err)
	}
}

func TestNoOutputHoldsTheKey(t *testing.T) {
	const key = "sk-outputs-4f1d9c27b6e8"
	t.Setenv("OUTPUTS_KEY", key)
	server := newParityServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
		if echo := r.Header.Get("Authorization"); n%2 == 0 {
			http.Error(w, "bad request from "+echo, http.StatusBadRequest)
		} else {
			fmt.Fprintf(w, `{"model":%q,"answers":{"q":{"type":"boolean","probability":1}}}`, "model for "+echo)
		}
		return true
	})
	spans := newCollector(t, nil)
	c := decideThenWait(t)
	c.Simulate, c.Load, c.Target, c.Scenario.Spread = false, harness.Load{Iterations: 4}, server.Options, new(time.Duration(0))
	c.Target.KeyEnv, c.Outputs.Trace = "OUTPUTS_KEY", filepath.Join(t.TempDir(), "trace.jsonl")
	c.Outputs.Plugins = []harness.Output{otlp.Output(spans.URL)}
	run(t, c)
	for name, text := range map[string]string{"journal": string(contentOf(t, c.Outputs.Journal)), "trace": string(contentOf(t, c.Outputs.Trace)), "spans": fmt.Sprint(spans.spans)} {
		if strings.Contains(text, key) || !strings.Contains(text, "model for Bearer") || name != "journal" && !strings.Contains(text, "bad request from Bearer") {
			t.Errorf("the %s should have the server's words without the key: %s", name, text)
		}
	}
}
