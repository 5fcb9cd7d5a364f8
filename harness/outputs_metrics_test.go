package harness_test

import (
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/prometheus"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

func scrape(t *testing.T, url string) map[string]float64 {
	response, err := http.Get(url)
	if err != nil {
		t.Error(err)
		return nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	samples := map[string]float64{}
	for line := range strings.Lines(string(body)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		samples[name], _ = strconv.ParseFloat(value, 64)
	}
	return samples
}

func TestMetricsAreLive(t *testing.T) {
	urls, seen := make(chan string, 1), make(chan map[string]float64, 1)
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 3 {
			seen <- scrape(t, <-urls)
		}
		return false
	})
	run(t, harness.Config{
		Target: server.Options, Load: harness.Load{Iterations: 5, Concurrency: 1},
		Outputs: plugged(prometheus.Output("0", func(url string) { urls <- url })),
	})
	got := <-seen
	if got[`probe_calls_total{outcome="ok"}`] != 3 || got["probe_calls_in_flight"] != 1 || got["probe_iterations_in_flight"] != 1 || got["probe_input_tokens_total"] != 3*276 {
		t.Errorf("during the fourth call: %v", got)
	}
}

func TestMetricsEndAtTheSummary(t *testing.T) {
	var url string
	var got map[string]float64
	c := harness.Config{
		Simulate: true, Seed: 7, Scenario: scenarios.Options{Scenario: "tribunal"}, Load: harness.Load{Iterations: 300, Rate: 5},
		Outputs: plugged(prometheus.Output(":0", func(at string) { url = at })),
		Sink: eventFunc(func(e record.Event) {
			if e.End != nil {
				got = scrape(t, url)
			}
		}),
	}
	c.Mock.FailRate = new(0.5)
	s := run(t, c)
	for name, want := range map[string]int64{
		`probe_run_info{scenario="tribunal",seed="7",simulated="true",target="mock"}`: 1,

		`probe_iterations_total{outcome="ok"}`:            s.Iterations.OK,
		`probe_iterations_total{outcome="failed"}`:        s.Iterations.Failed,
		`probe_calls_total{outcome="failed"}`:             s.Calls.Failed,
		`probe_call_duration_seconds_count{outcome="ok"}`: s.Calls.OK,
		`probe_attempts_total{status="503"}`:              s.Attempts.ByStatus["503"],
		"probe_requests_total":                            s.Requests.Total,
		"probe_retries_total":                             s.Attempts.Total - s.Requests.Total,
		"probe_output_tokens_total":                       s.Tokens.Output,
	} {
		if got[name] != float64(want) || want == 0 {
			t.Errorf("%s is %v, want %d", name, got[name], want)
		}
	}
	if cost := got["probe_cost_usd_total"]; math.Abs(cost-float64(s.Tokens.Input)*0.042e-6) > 1e-12 {
		t.Errorf("the cost is %v for %d tokens", cost, s.Tokens.Input)
	}
	if mean := 1000 * got[`probe_call_duration_seconds_sum{outcome="ok"}`] / float64(s.Calls.OK); mean < float64(s.Calls.Latency.Min) || mean > float64(s.Calls.Latency.Max) {
		t.Errorf("the mean latency is %v ms", mean)
	}
}

func TestBusyMetricsAddressStopsAllTraffic(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	server := newParityServer(t, nil)
	result, err := harness.Run(t.Context(), harness.Config{Target: server.Options, Outputs: plugged(prometheus.Output(busy.Addr().String(), nil))})
	fault, ok := errors.AsType[*harness.SettingError](err)
	if result != nil || !ok || fault.Setting != "metrics" || server.attempts.Load() != 0 {
		t.Errorf("got %v after %d attempts", err, server.attempts.Load())
	}
}

func TestMetricsKeepANameAsText(t *testing.T) {
	var url string
	output := prometheus.Output("0", func(at string) { url = at })
	run := &record.Run{Scenario: record.Scenario{Name: "a\"} 1\n\xff\\"}, Target: record.Target{Name: "{é}"}}
	must.Do(output.Open(run, nil))
	defer output.Close()
	output.Add(record.Event{Run: run})
	response, err := http.Get(url)
	must.Do(err)
	defer response.Body.Close()
	const want = `# HELP probe_run_info What is being run. Always 1.
# TYPE probe_run_info gauge
probe_run_info{scenario="a\"} 1\n` + "\uFFFD" + `\\",seed="0",simulated="false",target="{é}"} 1
`
	if page := string(must.Get(io.ReadAll(response.Body))); !strings.Contains(page, want) {
		t.Errorf("got\n%s", page)
	}
}
