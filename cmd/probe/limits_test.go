//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// measuresMemory skips a test under -short, which is how the race detector runs: its own memory would pass any cap.
func measuresMemory(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("measures the program's memory")
	}
}

// capped is the program with at most 4 GB of data and a minute of CPU time, on a scenario with this root.
func capped(t *testing.T, root, args string) *exec.Cmd {
	t.Helper()
	measuresMemory(t)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -d 4000000 && ulimit -t 60 && exec probe --simulate "+args)
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, "s.yaml"), []byte("root: "+root), 0o666); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestScenariosThatWouldTakeAllMemory(t *testing.T) {
	t.Parallel()
	const (
		doubling = `{kind: step, run: "%s(reduce(1..40, [#acc, #acc], [1]))"}`
		tenfold  = `{kind: emit, value: "{{input}}{{input}}{{input}}{{input}}{{input}}{{input}}{{input}}{{input}}{{input}}{{input}}"}, `
		waits    = `{kind: parallel, copies: 1000, each: {kind: wait, for: 1h}}`
	)
	for _, c := range []struct{ root, args, want string }{
		{fmt.Sprintf(doubling, "flatten"), "-n 2", "larger than 16 MiB"},
		{fmt.Sprintf(doubling, "string"), "-n 2", "larger than 16 MiB"},
		{fmt.Sprintf(doubling, "toJSON"), "-n 2", "larger than 16 MiB"},
		{"{kind: chain, steps: [" + strings.Repeat(tenfold, 6) + "{kind: wait, for: 1s}]}", "-n 120", "memory limit"},
		{waits, "-n 100000", "give -c 2997 or less"},
		{waits, "-c 3000 --duration 2h", "give -c 2997 or less"},
		{"", "--scenario stagger --asks 1000 -n 100000", "too many calls under way"},
	} {
		cmd := capped(t, c.root, "--scenario s.yaml "+c.args)
		out, _ := cmd.CombinedOutput()
		if !strings.Contains(strings.Join(strings.Fields(string(out)), " "), c.want) {
			t.Errorf("%s %s: %v, with output:\n%.2000s", c.root, c.args, cmd.ProcessState, out)
		}
	}
}

func TestAQuestionForEachOfManyCasesIsPooled(t *testing.T) {
	t.Parallel()
	cmd := capped(t, "", "--target mock --fail-rate 0 --cases c.jsonl --json --require 'quality.boolean.accuracy>85%'")
	var rows strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&rows, `{"state":"Parcel %d","question_id":"q%[1]d","question":{"type":"boolean","instructions":"Is %[1]d odd?"},"label":%t}`+"\n", i, i%2 == 1)
	}
	if err := os.WriteFile(filepath.Join(cmd.Dir, "c.jsonl"), []byte(rows.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), `"scored": 100000`) || strings.Count(string(out), `"ece":`) != 1 {
		t.Errorf("%v, with output:\n%.2000s", err, out)
	}
}

func TestReadingAHugeInputCountsAsMemory(t *testing.T) {
	t.Parallel()
	const root = `{kind: chain, steps: [{kind: emit, value: "{{input.a}}"}, {kind: wait, for: 1s}]}`
	cmd := capped(t, root, "--scenario s.yaml --cases c.jsonl -n 850")
	line := `{"state": {"a": 1, "\n` + strings.Repeat("x", 1_000_000) + `": 2}}` // a name with an escape is copied
	if err := os.WriteFile(filepath.Join(cmd.Dir, "c.jsonl"), []byte(line), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "memory limit") {
		t.Errorf("%v, with output:\n%.2000s", cmd.ProcessState, out)
	}
}
