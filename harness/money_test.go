package harness_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// bill answers with a status and this usage.
func bill(w http.ResponseWriter, status int, usage string) bool {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"model":"m","answers":{"even":{"type":"boolean","probability":1}},"usage":{%s}}`, usage)
	return true
}

func wantCost(t *testing.T, s *reports.Summary, want float64) {
	t.Helper()
	if math.Abs(float64(s.Cost)-want) > 1e-9 {
		t.Errorf("the cost is $%v, want $%v", s.Cost, want)
	}
}

func TestCostIsWhatTheTargetBilled(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		usage  string
		price  *float64
		each   float64
		basis  string
	}{
		"a stated cost":            {200, `"inputTokens":1000,"cost":0.00015`, nil, 0.00015, "billed for"},
		"which wins over a price":  {200, `"inputTokens":1000,"cost":0.00015`, new(9.0), 0.00015, "billed for"},
		"free credit":              {200, `"inputTokens":1000,"cost":0`, nil, 0, "billed for"},
		"a cost alone":             {200, `"cost":0.002`, nil, 0.002, "billed for"},
		"tokens at list price":     {200, `"inputTokens":1000`, nil, 0.000042, "at list price"},
		"tokens at a given price":  {200, `"inputTokens":1000`, new(0.15), 0.00015, "at $0.15 a million"},
		"a failure with its usage": {504, `"inputTokens":1000`, nil, 0.000042, "at list price"},
		"a failure with its cost":  {400, `"inputTokens":1000,"cost":0.00015`, nil, 0.00015, "billed for"},
		"a failure with no bill":   {504, ``, nil, 0, "at list price"},
	} {
		t.Run(name, func(t *testing.T) {
			server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool { return bill(w, c.status, c.usage) })
			dir := t.TempDir()
			live, _ := harness.Run(t.Context(), harness.Config{
				Target: server.Options, Load: harness.Load{Iterations: 5}, Client: quickRetries, Price: c.price, Out: dir,
			})
			stored, _ := harness.Report(harness.ReportOptions{}, dir)
			for _, s := range []*reports.Summary{live.Summary, stored.Summary} {
				wantCost(t, s, c.each*float64(server.attempts.Load()))
				var text strings.Builder
				if err := reports.WriteText(&text, s); err != nil || !strings.Contains(text.String(), c.basis) {
					t.Errorf("the report lacks %q:\n%s", c.basis, &text)
				}
			}
		})
	}
}

func TestAPriceAppliesToTheMock(t *testing.T) {
	s := run(t, harness.Config{Simulate: true, Price: new(2.0)})
	wantCost(t, s, float64(s.Tokens.Input)*2/1e6)
}

func dearServer(t *testing.T) *parityServer {
	return newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		return bill(w, 200, `"inputTokens":276,"cost":0.001`)
	})
}

func TestTheCapHoldsAtADearerModel(t *testing.T) {
	server := dearServer(t)
	result, err := harness.Run(t.Context(), harness.Config{
		Target: server.Options, Load: harness.Load{Iterations: 1000, Concurrency: 8}, MaxCost: 0.1,
	})
	if n := server.attempts.Load(); !errors.Is(err, harness.ErrSpendCap) || n > 100 || n < 95 {
		t.Fatalf("%d attempts at $0.001, and %v", n, err)
	}
	wantCost(t, result.Summary, 0.001*float64(server.attempts.Load()))
	if got := result.Summary.CostPer1000; math.Abs(float64(got)-1) > 1e-9 {
		t.Errorf("1,000 calls cost $%v", got)
	}
}

func TestTheCapSaysWhenMissingBillsFilledIt(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool { return bill(w, 504, ``) })
	_, err := harness.Run(t.Context(), harness.Config{Target: server.Options, Client: quickRetries, MaxCost: 0.0002})
	if !errors.Is(err, harness.ErrSpendCap) || !strings.Contains(err.Error(), "attempts without a bill") {
		t.Error(err)
	}
}

func TestAStudyRemembersTheBillsOfItsEarlierRuns(t *testing.T) {
	server := dearServer(t)
	base := harness.Config{
		Scenario: scenarios.Options{Scenario: "parity"}, Target: server.Options, Load: harness.Load{Iterations: 40}, MaxCost: 0.1,
	}
	_, err := harness.Compare(t.Context(), harness.CompareConfig{Variants: harness.Windows(base, 0)})
	if n := server.attempts.Load(); !errors.Is(err, harness.ErrSpendCap) || n > 100 {
		t.Errorf("%d attempts at $0.001, and %v", n, err)
	}
}

func TestAnEstimateFollowsTheBillsSoFar(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, n int) bool {
		if n%2 == 1 {
			return bill(w, 200, ``)
		}
		return bill(w, 200, `"inputTokens":3000,"cost":0.003`)
	})
	s := run(t, harness.Config{Target: server.Options, Load: harness.Load{Iterations: 10, Concurrency: 1}})
	if wantCost(t, s, 0.03); s.Tokens.Estimated != 15000 {
		t.Errorf("tokens: %+v", s.Tokens)
	}
}

func TestARefusedKeyCostsNothing(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool { return bill(w, 401, ``) })
	result, err := harness.Run(t.Context(), harness.Config{
		Scenario: scenarios.Options{Scenario: "tribunal"}, Target: server.Options, Client: client.Options{NoBatching: true},
	})
	if wantCost(t, result.Summary, 0); !errors.Is(err, harness.ErrKeyRefused) {
		t.Error(err)
	}
}

func TestAFirewallThatBlocksAllIsNotTakenForABadKey(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		http.Error(w, "<html><title>Attention Required!</title></html>", http.StatusForbidden)
		return true
	})
	result, err := harness.Run(t.Context(), harness.Config{
		Target: server.Options, Load: harness.Load{Iterations: 50, Concurrency: 1},
	})
	if !errors.Is(err, harness.ErrKeyRefused) || result.Summary.Stop != "requests blocked" {
		t.Fatalf("%v, after a stop for %q", err, result.Summary.Stop)
	}
	if text := err.Error(); !strings.Contains(text, "firewall") || strings.Contains(text, "key") {
		t.Error(text)
	}
}

func TestARefusedRequestFailsAlone(t *testing.T) {
	var busy sync.Once
	var blocked atomic.Int64
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, n int) (refused bool) {
		busy.Do(func() {
			w.Header().Set("Retry-After", "1")
			refused = bill(w, 402, ``)
		})
		if !refused && n%10 == 1 {
			blocked.Add(1)
			http.Error(w, "<html><title>Attention Required!</title>Sorry, you have been blocked</html>", http.StatusForbidden)
			return true
		}
		return refused
	})
	s := run(t, harness.Config{Target: server.Options, Load: harness.Load{Iterations: 40, Concurrency: 1, Deadline: time.Minute}})
	if !s.Complete || blocked.Load() != 4 || s.Calls.OK != 35 {
		t.Errorf("stop %q, %d calls ok, attempts %v", s.Stop, s.Calls.OK, s.Attempts.ByStatus)
	}
}

// These only plan, and send nothing.
func TestEveryTargetThatMayBillHasACap(t *testing.T) {
	t.Setenv("TEST_KEY", "a-key-for-this-test")
	const local = "http://127.0.0.1:9"
	for _, c := range []struct {
		target transport.Options
		want   float64
	}{
		{transport.Options{}, 0},
		{transport.Options{Target: local + "/v1/evaluate"}, 0},
		{transport.Options{Target: "http://localhost:9/typesafe/v1/systemone"}, 0},
		{transport.Options{Target: local + "/v1/evaluate", KeyEnv: "TEST_KEY"}, 1},
		{transport.Options{Target: local + "/s3cr3tpart/v1/evaluate"}, 1},
		{transport.Options{Target: local + "/v1/evaluate?code=s3cr3tpart"}, 1},
		{transport.Options{Target: local + "/v1/evaluate", Headers: []string{"X-Team: s3cr3tpart"}}, 1},
		{transport.Options{Target: "https://gateway.test/v1/evaluate"}, 1},
		{transport.Options{Target: "http://192.0.2.1/v1/evaluate"}, 1},
	} {
		if got := prepare(t, harness.Config{Target: c.target}).Estimate().MaxCost; got != c.want {
			t.Errorf("%+v has the cap %v, want %v", c.target, got, c.want)
		}
	}
}

func TestACappedRunNeedsThePriceOfAnotherModel(t *testing.T) {
	for model, known := range map[string]bool{
		"": true, "jev-preview": true, "typesafe-ai/jev": true, "~typesafe/jev-latest": true, "typesafe/jev-1.13-20260917": true,
		"acme/judge-2": false, "jev-pro": false,
	} {
		c := harness.Config{Target: transport.Options{Target: "http://127.0.0.1:9/v1/evaluate", Model: model}}
		prepare(t, c)
		c.MaxCost = 1
		_, err := harness.Prepare(c)
		if fault, _ := errors.AsType[*harness.SettingError](err); known != (err == nil) || !known && fault.Setting != "price" {
			t.Errorf("%q: %v", model, err)
		}
		c.Price = new(0.15)
		prepare(t, c)
	}
}
