package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/need"
)

const sdkFolder = "../../mockgateway/testdata/sdks"

// A runningServer is probe capture or probe mock on a free port.
type runningServer struct {
	*exec.Cmd
	url string
	out *bufio.Reader
}

func startCapture(tb testing.TB, dir string, args ...string) runningServer {
	return startServer(tb, dir, "capture", args...)
}

func startServer(tb testing.TB, dir, command string, args ...string) runningServer {
	cmd := exec.CommandContext(tb.Context(), "probe", append([]string{command, "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Dir = dir
	pipe, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		tb.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	first, err := out.ReadString('\n')
	if err != nil {
		tb.Fatalf("probe %s %v: %v", command, args, cmd.Wait())
	}
	return runningServer{cmd, regexp.MustCompile(`http://[\d.:]+`).FindString(first), out}
}

// stop sends a signal, and gives the rest of the output and the exit code.
func (c runningServer) stop(signal os.Signal) (string, int) {
	_ = c.Process.Signal(signal) // the code tells of an earlier end
	rest, _ := io.ReadAll(c.out)
	_ = c.Wait()
	return string(rest), c.ProcessState.ExitCode()
}

type ownTimes struct{ OK, Failed []float64 }

// ownCounts are the application's.
type ownCounts struct {
	Attempts       int
	Calls, Tickets ownTimes
}

func runApplication(tb testing.TB, args ...string) (own ownCounts) {
	cmd := exec.CommandContext(tb.Context(), "node", append([]string{"app.mjs"}, args...)...)
	cmd.Dir, cmd.Stderr, cmd.Env = sdkFolder, tb.Output(), []string{"PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	if err = cmp.Or(err, json.Unmarshal(out, &own)); err != nil {
		tb.Fatal(err)
	}
	return own
}

type outcomes struct {
	Total, OK, Failed int
	Latency           struct{ P50, P95 float64 } `json:"latency_ms"`
}

type figures struct {
	Iterations, Calls outcomes
	Attempts          struct{ Total int }
	Recommended       string
}

func figuresOf(tb testing.TB, dir, command string) (f figures, text string, code int) {
	cmd := exec.CommandContext(tb.Context(), "probe", strings.Fields(command+" --json")...)
	cmd.Dir, cmd.Stderr = dir, tb.Output()
	out, _ := cmd.Output()
	if err := json.Unmarshal(out, &f); err != nil {
		tb.Fatalf("probe %s: %v", command, err)
	}
	return f, string(out), cmd.ProcessState.ExitCode()
}

func TestACaptureCountsAsTheApplicationDoes(t *testing.T) {
	need.SDKs(t, sdkFolder)
	t.Parallel()
	dir := t.TempDir()
	capture := startCapture(t, dir, "--out", "app", "--latency", "40ms", "--fail-rate", "0.2",
		"--fault", "errors: {status: 400, rate: 4%}", "--fault", "reset: {rate: 3%}")
	own := runApplication(t, capture.url, "40", "40")
	if out, code := capture.stop(os.Interrupt); code != 0 {
		t.Fatalf("exit code %d after:\n%s", code, out)
	}
	live, _ := os.ReadFile(filepath.Join(dir, "app", "summary.json"))
	got, rebuilt, _ := figuresOf(t, dir, "report app")
	if rebuilt != string(live) {
		t.Errorf("probe report gives another summary:\n%s\nthan the capture:\n%s", rebuilt, live)
	}
	calls := len(own.Calls.OK) + len(own.Calls.Failed)
	want := []int{own.Attempts, calls, len(own.Calls.OK), len(own.Calls.Failed), len(own.Tickets.OK),
		len(own.Tickets.Failed)}
	have := []int{got.Attempts.Total, got.Calls.Total, got.Calls.OK, got.Calls.Failed, got.Iterations.OK,
		got.Iterations.Failed}
	if !slices.Equal(have, want) || own.Attempts < calls+10 || len(own.Calls.Failed) == 0 {
		t.Errorf("the report has %v and the application %v, which should have met retries and a failure", have, want)
	}
}

func postOnce(t *testing.T, url string) {
	const ask = `{"model":"typesafe-ai/jev","state":"s","questions":{"q":{"type":"boolean","instructions":"?"}}}`
	request, _ := http.NewRequest("POST", url+"/v1/evaluate", strings.NewReader(ask))
	request.Header.Set("Traceparent", "00-1-1-01")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
}

func TestACaptureEndsByItsGatesAlone(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]int{"--fail-rate 1": 0, "--fail-rate 1 --require calls.success>=90%": 1} {
		capture := startCapture(t, t.TempDir(), strings.Fields("--latency 0 "+flags)...)
		postOnce(t, capture.url)
		if out, code := capture.stop(os.Interrupt); code != want || !strings.Contains(out, "1 of 1 failed") {
			t.Errorf("%s: exit code %d after:\n%s", flags, code, out)
		}
	}
	if f, _, code := figuresOf(t, t.TempDir(), "capture --listen 127.0.0.1:0 --duration 10ms"); code != 0 ||
		f.Calls.Total != 0 {
		t.Errorf("with no calls, the exit code is %d", code)
	}
}

func TestAKilledCaptureKeepsItsCalls(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	capture := startCapture(t, dir, "--out", "app", "--latency", "0")
	postOnce(t, capture.url)
	// The files must fill with no further call to push them.
	for _, name := range []string{"record.jsonl", "traffic.jsonl"} {
		for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
			text, _ := os.ReadFile(filepath.Join(dir, "app", name))
			if strings.Contains(string(text), `{"call":`) {
				break
			}
		}
	}
	capture.stop(os.Kill)
	if f, _, code := figuresOf(t, dir, "report app"); code != exitRunFailed || f.Calls.OK != 1 || f.Iterations.OK != 1 {
		t.Errorf("exit code %d with %+v", code, f)
	}
}

// TestTheGuideToCapturing runs the page's commands in order, with the application behind each capture.
func TestTheGuideToCapturing(t *testing.T) {
	need.SDKs(t, sdkFolder)
	t.Parallel()
	page, err := os.ReadFile("../../docs/test-your-application.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, commands := t.TempDir(), regexp.MustCompile(`(?m)^probe ([^#\r\n]+)`).FindAllStringSubmatch(string(page), -1)
	if len(commands) < 3 {
		t.Fatal("the page has too few commands")
	}
	for _, command := range commands {
		args := shellWords(command[1])
		if args[0] != "capture" {
			if out, err := probeIn(t, dir, args...).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", command[0], err, out)
			}
			continue
		}
		if i := slices.Index(args, "--target"); i >= 0 {
			args[i+1] = "mock" // no real one is called
		}
		capture := startCapture(t, dir, args[1:]...)
		runApplication(t, capture.url, "6", "5")
		if out, code := capture.stop(os.Interrupt); code != 0 || !strings.Contains(out, "All 6 iterations succeeded") {
			t.Errorf("%s: exit code %d after:\n%s", command[0], code, out)
		}
	}
}

// BenchmarkCaptureFidelity sets a capture beside the application's own times, its simulation, and a scenario
// that was written by hand. It needs a quiet machine.
func BenchmarkCaptureFidelity(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	need.SDKs(b, sdkFolder)
	within := func(name string, got, want, share float64) {
		b.ReportMetric(100*(got/want-1), "%-"+name)
		if !(math.Abs(got/want-1) <= share) {
			b.Errorf("%s: %.0f ms against %.0f", name, got, want)
		}
	}
	const mock = "--fail-rate 0.2"
	dir := b.TempDir()
	capture := startCapture(b, dir, strings.Fields("--out app "+mock)...)
	own := runApplication(b, capture.url, "600", "20")
	capture.stop(os.Interrupt)
	seen, _, _ := figuresOf(b, dir, "report app")
	slices.Sort(own.Calls.OK)
	within("seen-p50", seen.Calls.Latency.P50, stat.Quantile(0.5, stat.Empirical, own.Calls.OK, nil), 0.05)
	within("seen-p95", seen.Calls.Latency.P95, stat.Quantile(0.95, stat.Empirical, own.Calls.OK, nil), 0.05)

	simulated, _, _ := figuresOf(b, dir, "--traffic app --simulate --seed 1 --batch-window off "+mock)
	within("simulated-p50", simulated.Calls.Latency.P50, seen.Calls.Latency.P50, 0.1)
	within("simulated-p95", simulated.Calls.Latency.P95, seen.Calls.Latency.P95, 0.1)

	text, err := os.ReadFile("testdata/support-desk.yaml")
	var tickets []byte
	for i := range 600 {
		tickets = fmt.Appendf(tickets, `{"state":{"number":%d,"text":"I was charged twice for my order."}}`+"\n", i)
	}
	err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "desk.yaml"), text, 0o600),
		os.WriteFile(filepath.Join(dir, "tickets.jsonl"), tickets, 0o600))
	if err != nil {
		b.Fatal(err)
	}
	const compare = "compare --simulate --seed 1 " + mock
	captured, _, _ := figuresOf(b, dir, compare+" --traffic app")
	written, _, _ := figuresOf(b, dir, compare+" --scenario desk.yaml --cases tickets.jsonl --rate 20 -n 600")
	b.Logf("the capture gets %q, and the scenario %q", captured.Recommended, written.Recommended)
	if captured.Recommended != written.Recommended || written.Recommended == "" {
		b.Fail()
	}
}
