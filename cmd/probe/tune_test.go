package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// TestTunesAdviceWorksAsPrinted gives the settings to a run, and runs the comparison, on other seeds.
func TestTunesAdviceWorksAsPrinted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	probe := func(result any, args ...string) {
		t.Helper()
		out, err := probeIn(t, dir, append(args, "--json")...).Output()
		if err != nil || json.Unmarshal(out, result) != nil {
			t.Fatalf("probe %q: %v\n%s", args, err, out)
		}
	}
	const work = "--scenario parity -n 2000 --latency 200ms --fail-rate 10% --fault 'hang: {rate: 3%}' " +
		"--require 'calls.p95<900ms' --require 'calls.success>=99%' "
	var tuning struct {
		Settings map[string]string
		Command  string
	}
	probe(&tuning, shellWords("tune "+work+"--seed 1")...)

	run := shellWords(work + "--simulate --seed 2")
	for flag, value := range tuning.Settings {
		run = append(run, "--"+flag, value)
	}
	probe(&struct{}{}, run...) // a gate that fails is an error

	var comparison struct {
		Recommended string
		Variants    []struct{ Name string }
	}
	probe(&comparison, append(shellWords(tuning.Command)[1:], "--simulate", "--seed", "3", "--rounds", "3")...)
	if v := comparison.Variants; len(v) != 2 || comparison.Recommended != v[1].Name {
		t.Errorf("%s gave %+v", tuning.Command, comparison)
	}
}

// A window makes every call slower, and is advised for its cost alone.
func TestTunesCheckJudgesByCost(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	probe := func(line string) (result struct{ Finding, Command string }) {
		t.Helper()
		out, err := probeIn(t, dir, shellWords(line+" --seed 1 --json")...).Output()
		if err != nil || json.Unmarshal(out, &result) != nil {
			t.Fatalf("probe %s: %v\n%s", line, err, out)
		}
		return result
	}
	tuned := probe("tune --retry none --scenario stagger --asks 2 --rate 20 --duration 100s --latency 100ms " +
		"--fail-rate 0 --require 'calls.p95<1s'")
	checked := probe(strings.TrimPrefix(tuned.Command, "probe ") + " --simulate --rounds 3")
	for _, finding := range []string{tuned.Finding, checked.Finding} {
		if !strings.HasPrefix(finding, "Use --batch-window") || strings.Contains(finding, "--retry ") {
			t.Errorf("%s\nThe check is %s", finding, tuned.Command)
		}
	}
	if !strings.Contains(tuned.Finding, "Without it, keep your settings") {
		t.Error(tuned.Finding)
	}
}
