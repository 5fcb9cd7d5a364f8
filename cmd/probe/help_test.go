package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestHelpExamplesWork runs each command's examples in order, in a folder that has the sample cases.
func TestHelpExamplesWork(t *testing.T) {
	commands := rootCommand().Commands()
	t.Parallel()
	for _, cmd := range commands {
		t.Run(cmd.Name(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			help, err := probeIn(t, dir, cmd.Name(), "--help").Output()
			parts := strings.Split(string(help), "\n\n")
			if err != nil || !strings.HasPrefix(parts[1], "Examples:\n") {
				t.Fatalf("%v: the help does not start with examples:\n%s", err, help)
			}
			for line := range strings.Lines(string(help)) {
				if len(line) > helpWidth+1 {
					t.Errorf("too wide: %s", line)
				}
			}
			for line := range strings.Lines(parts[1]) {
				if example, ok := strings.CutPrefix(line, "  probe "); ok {
					runExample(t, dir, example)
				}
			}
		})
	}
}

func TestHelpListsEachCommandUnderOneJob(t *testing.T) {
	help, err := probeIn(t, t.TempDir(), "--help").Output()
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(help), "\nFrom your application to its settings:\n")
	rest, _, _ = strings.Cut(rest, "\nCommon flags")
	var listed, all []string
	for line := range strings.Lines(rest) {
		if strings.HasPrefix(line, "  ") {
			listed = append(listed, strings.Fields(line)[0])
		}
	}
	for _, cmd := range rootCommand().Commands() {
		all = append(all, cmd.Name())
	}
	if !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(all))) {
		t.Errorf("the help lists %v of %v", listed, all)
	}
}

func runExample(t *testing.T, dir, example string) {
	example, _, _ = strings.Cut(example, " # ")
	example, _, _ = strings.Cut(example, " | ")
	example, file, _ := strings.Cut(example, " > ")
	args := shellWords(example)
	switch {
	case args[0] == "mock", args[0] == "capture":
		args = append(args, "--help") // it would serve for ever, so this checks only its flags
	case slices.Contains(args, "1h"), args[0] == "-n", args[0] == "capacity",
		args[0] == "compare" && args[1] == "--simulate" && !slices.Contains(args, "--out"):
		args = append(args, "--dry-run") // to keep the test short
	}
	cmd := probeIn(t, dir, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil && file != "" {
		err = os.WriteFile(filepath.Join(dir, strings.TrimSpace(file)), out, 0o600)
	}
	if err != nil {
		t.Errorf("probe %s: %v: %s", example, err, &stderr)
	}
}
