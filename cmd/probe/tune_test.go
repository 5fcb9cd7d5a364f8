package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/need"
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
	probe(&comparison, append(shellWords(tuning.Command)[1:], "--simulate", "--seed", "3")...)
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
	checked := probe(strings.TrimPrefix(tuned.Command, "probe ") + " --simulate")
	for _, finding := range []string{tuned.Finding, checked.Finding} {
		if !strings.HasPrefix(finding, "Use --batch-window") || strings.Contains(finding, "--retry ") {
			t.Errorf("%s\nThe check is %s", finding, tuned.Command)
		}
	}
	if !strings.Contains(tuned.Finding, "Without it, keep your settings") {
		t.Error(tuned.Finding)
	}
}

func TestTunesCheckTakesUnderNineMinutes(t *testing.T) {
	t.Parallel()
	for load, want := range map[string]string{
		"--rate 20 --duration 1m":     "--duration 20s",
		"--rate 1 -n 2000":            "--duration 20s",
		"--stages 1m:10,30s:20,10s:0": "--stages 5s:10,15s:20",
	} {
		var result struct {
			Command string
			Seconds float64 `json:"estimated_seconds"`
		}
		dir := t.TempDir()
		probe := func(line string) {
			out, err := probeIn(t, dir, shellWords(line+" --json")...).Output()
			if err != nil || json.Unmarshal(out, &result) != nil {
				t.Fatalf("probe %s: %v\n%s", line, err, out)
			}
		}
		probe("tune --seed 1 --scenario parity --retry ai-sdk --latency 100ms --fail-rate 0 --require 'calls.p50<1s' " + load)
		probe(strings.TrimPrefix(result.Command, "probe ") + " --vary hedge=off,1s --dry-run")
		if !strings.Contains(result.Command, want) || result.Seconds == 0 || result.Seconds > 9*60 {
			t.Errorf("%s takes %v s with two variants", result.Command, result.Seconds)
		}
	}
}

// The gateway has a path of its own, and wants a key and a header.
func TestTunesCheckReachesTheGatewayAsPrinted(t *testing.T) {
	t.Parallel()
	need.Program(t, "sh")
	const key, team = "key-5f2c81d7a09b", "team-77c1e0"
	dir := t.TempDir()
	mock := startServer(t, dir, "mock", "--latency", "20ms", "--fail-rate", "0")
	defer mock.stop(os.Kill)
	behind, _ := url.Parse(mock.url + "/v1/systemone")
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = behind }}
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/acme/ask" || r.Header.Get("Authorization") != "Bearer "+key || r.Header.Get("X-Team") != team {
			http.Error(w, `{"error": "who are you?"}`, http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	defer gateway.Close()
	shell := func(line string) []byte {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		cmd.Env = append(os.Environ(), "TARGET_URL="+gateway.URL+"/acme/ask", "HEADER_X_TEAM="+team)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return out
	}
	shell("echo GATEWAY_KEY=" + key + " >keys.env")
	shell(`probe --target "$TARGET_URL" --wire typesafe --key-env GATEWAY_KEY --env-file keys.env --header "X-Team: ` +
		team + `" --scenario stagger --batch-window 10ms -n 100 --concurrency 8 --out run && probe fit run`)
	// On a busy machine the fit may doubt its own timing, or see another load, which is beside the point here.
	profile := regexp.MustCompile(`(?m)^ +doubts:.*\n( +- .*\n)*`).ReplaceAll(shell("cat run/profile.yaml"), nil)
	profile = regexp.MustCompile(`least: \d+\n( +)most: \d+`).ReplaceAll(profile, []byte("least: 1\n${1}most: 10000"))
	if err := os.WriteFile(filepath.Join(dir, "gateway.yaml"), profile, 0o600); err != nil {
		t.Fatal(err)
	}
	var tuning struct{ Command string }
	tuned := shell("probe tune --profile gateway.yaml --asks 3 -n 4 --require 'calls.p50<1m' --seed 1 --json")
	if err := json.Unmarshal(tuned, &tuning); err != nil {
		t.Fatal(err)
	}
	if stored := string(profile) + string(tuned); strings.Contains(stored, key) || strings.Contains(stored, team) {
		t.Errorf("a secret is in:\n%s\n%s", profile, tuning.Command)
	}
	checked := string(shell(tuning.Command))
	if !strings.Contains(checked, gateway.URL) || !strings.Contains(checked, "--batch-window") {
		t.Errorf("%s gave:\n%s", tuning.Command, checked)
	}
}

// Two calls up to a second apart merge in a window of 20 ms one time in 25. That saves about 2%, which compare ignores.
func TestTuneAdvisesNoSavingThatItsCheckWouldIgnore(t *testing.T) {
	t.Parallel()
	out, err := probeIn(t, t.TempDir(), shellWords("tune --seed 1 --asks 2 --spread 1s --rate 5 -n 2000 --latency 100ms "+
		"--fail-rate 0 --require 'calls.p95<125ms' --json")...).Output()
	var tuning struct {
		Finding string
		Today   struct {
			Cost float64 `json:"cost_per_1000_ok_usd"`
		}
		Tried []struct {
			Meets bool
			Cost  float64 `json:"cost_per_1000_ok_usd"`
		}
	}
	if err != nil || json.Unmarshal(out, &tuning) != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	least := tuning.Today.Cost
	for _, tried := range tuning.Tried {
		if tried.Meets {
			least = min(least, tried.Cost)
		}
	}
	if saving := 1 - least/tuning.Today.Cost; saving < 0.01 || !strings.HasPrefix(tuning.Finding, "Keep your settings") {
		t.Errorf("with %.3f to save: %s", saving, tuning.Finding)
	}
}
