package harness_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// answering is a gateway at a path of its own, which gives the answers that it is told to.
func answering(t *testing.T, answer func(jev.Named) string) transport.Options {
	var decoder wire.RequestDecoder
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, refusal := decoder.Decode(wire.Vercel, r.Header.Get, body)
		if refusal != nil || r.URL.Path != "/team/ask" {
			t.Errorf("%s: %+v", r.URL.Path, refusal)
			return
		}
		var members []string
		for _, q := range request.Questions {
			members = append(members, fmt.Sprintf("%q:%s", q.ID, answer(q)))
		}
		fmt.Fprintf(w, `{"answers":{%s}}`, strings.Join(members, ","))
	}))
	t.Cleanup(server.Close)
	return transport.Options{Target: server.URL + "/team/ask", Wire: "vercel"}
}

func TestAnswersWithoutProbabilitiesCountForAccuracyOnly(t *testing.T) {
	target := answering(t, func(q jev.Named) string {
		return map[jev.Type]string{
			jev.Boolean: `{"type":"boolean","probability":0.9}`,
			jev.Choice:  fmt.Sprintf(`{"type":"choice","choice":%q}`, q.Options[0]),
			jev.Score:   `{"type":"score","score":0.8}`,
		}[q.Type]
	})
	bare := 0
	for _, name := range []string{"tribunal", "triage", "support"} {
		s := run(t, harness.Config{Scenario: scenarios.Options{Scenario: name}, Load: harness.Load{Iterations: 12}, Target: target})
		if s.Iterations.OK == 0 || s.Iterations.Failed > 0 {
			t.Errorf("%s: %s", name, s.Finding)
		}
		for _, q := range s.Questions() {
			if q.Type == jev.Boolean {
				continue
			}
			bare++
			if !q.Accuracy.Known() || q.Brier.Known() || q.Verdict != stats.Unstated {
				t.Errorf("%s: %+v", name, q)
			}
		}
	}
	if bare == 0 {
		t.Error("no choice or score was scored")
	}
}

func TestARefusalIsACauseOfItsOwn(t *testing.T) {
	target := answering(t, func(jev.Named) string { return `{"type":"refusal"}` })
	result, _ := harness.Run(t.Context(), harness.Config{Load: harness.Load{Iterations: 3}, Target: target})
	s := result.Summary
	if s.Calls.Failed != 3 || s.Attempts.Total != 3 || !strings.Contains(s.Finding, "the model refused to answer") {
		t.Errorf("%+v: %s", s.Calls, s.Finding)
	}
}

func TestASimulationHeedsTheLongContextHeader(t *testing.T) {
	c := simulated("", 1)
	c.Mock.FailRate = new(0.0)
	long, _ := jev.NewQuestion(jev.Boolean, "Is it long?")
	c.Scenario = scenarios.Options{Inputs: []any{strings.Repeat("word ", 50_000)}, Root: &scenarios.Ask{Questions: jev.Questions{{ID: "q", Question: long}}}}
	for header, want := range map[string]int64{"X-Team: a": 0, "typesafe-danger-zone-long-context: true": 1} {
		c.Target.Headers = []string{header}
		result, err := harness.Run(t.Context(), c)
		if result == nil || result.Summary.Calls.OK != want {
			t.Errorf("with %s, want %d ok: %v", header, want, err)
		}
	}
}
