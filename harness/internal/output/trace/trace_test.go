package trace_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/harness/internal/output/trace/tracetest"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

const ms = time.Millisecond

func decode[T any](text []byte) (v T) { return *must.Get(&v, json.Unmarshal(text, &v)) }

func equal[T any](t *testing.T, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func once(t *testing.T, script tracetest.Script) []byte {
	var out bytes.Buffer
	script.Due = []time.Duration{0}
	script.Run(trace.NewWriter(&out))
	equal(t, "lines", bytes.Count(out.Bytes(), []byte("\n")), 1)
	return out.Bytes()
}

func TestSampleChainGivesSampleTrace(t *testing.T) {
	want := must.Get(os.ReadFile("../../../../scenarios/testdata/jevchain-trace.json"))
	answers := map[uint64]jev.Answer{}
	type call struct{ Questions, Answers jsontext.Value }
	for _, s := range decode[struct{ Spans []struct{ Calls []call } }](want).Spans {
		for _, c := range s.Calls {
			questions := must.Get(jevtest.ParseQuestions(c.Questions))
			for i, a := range must.Get(wire.ParseAnswers(questions, c.Answers)) {
				answers[questions[i].Digest] = a
			}
		}
	}
	got := once(t, tracetest.Script{
		Scenario: scenarios.Options{Scenario: "../../../../scenarios/testdata/jevchain-chain.json", Bind: map[string]scenarios.Code{
			"tidy": scenarios.Func(func(s scenarios.Scope) (any, error) {
				s.Spend(2 * ms)
				s.Log("nothing to tidy")
				return s.Get("input"), nil
			}),
		}},
		Reply: func(n int, a gateway.Attempt) (*gateway.Reply, time.Duration) {
			reply := &gateway.Reply{Status: 200, Model: "jev-1.13.0", Usage: gateway.Usage{Input: 200 + 10*len(a.Questions), Output: len(a.Questions)}}
			for _, q := range a.Questions {
				reply.Answers = append(reply.Answers, answers[q.Digest])
			}
			if n == 2 {
				reply = &gateway.Reply{Status: 503}
			}
			return reply, []time.Duration{310, 260, 120, 280, 240, 330}[n] * ms
		},
	})
	// Summaries are free text, and a requestId is optional.
	own := cmpopts.IgnoreMapEntries(func(key string, _ any) bool {
		return slices.Contains([]string{"about", "probe", "runId", "summary", "requestId"}, key)
	})
	equal(t, "trace", decode[any](got), decode[any](want), own, cmpopts.EquateApprox(1e-12, 0))
	if !regexp.MustCompile(`"runId":"run_[0-9a-f]{16}"`).Match(got) || bytes.Count(got, []byte(`"summary":"Took `)) != 3 {
		t.Errorf("no run id, or not three summaries: %s", got)
	}
}

type outline struct {
	Status string
	Output any
	Error  *trace.Error
	Halted struct{ Path, NodeID string }
	Usage  struct{ Calls, Requests int }
	Spans  []struct {
		Path, Status   string
		End            float64
		Error          trace.Error
		Calls, Retries []any
	}
}

func (o outline) spans() (lines []string) {
	for _, s := range o.Spans {
		lines = append(lines, fmt.Sprintf("%s %s %q at %v, %d calls, %d retries", s.Path, s.Status, s.Error.Code, s.End, len(s.Calls), len(s.Retries)))
	}
	return lines
}

// race is a gate and an ask, side by side in two requests. The ask takes 10 s.
func race(t *testing.T, gate *gateway.Reply, deadline time.Duration) outline {
	path := filepath.Join(t.TempDir(), "race.yaml")
	must.Get(0, os.WriteFile(path, []byte(`root:
  kind: parallel
  id: both
  branches:
    a: {kind: gate, id: first, state: one, ask: {type: boolean, instructions: A}, pass: {min: 0.5}, then: {kind: emit, id: e, value: 1}}
    b: {kind: ask, id: second, state: two, questions: {q: {type: boolean, instructions: B}}}
`), 0o600))
	return decode[outline](once(t, tracetest.Script{
		Scenario: scenarios.Options{Scenario: path}, Deadline: deadline,
		Reply: func(_ int, a gateway.Attempt) (*gateway.Reply, time.Duration) {
			if a.State.JSON == `"one"` {
				return gate, 10 * ms
			}
			return says(1), 9 * time.Second
		},
	}))
}

func says(p float64) *gateway.Reply {
	return &gateway.Reply{Status: 200, Answers: []jev.Answer{wire.BooleanAnswer(p)}}
}

func TestFailureCancelsSiblings(t *testing.T) {
	got := race(t, &gateway.Reply{Status: 529, Message: "busy"}, 0)
	equal(t, "error", got.Error, &trace.Error{Name: "JevOverloadedError", Code: "overloaded", Message: "busy", Status: 529, NodeID: "first", Path: "$/a"})
	equal(t, "run", fmt.Sprint(got.Status, " ", got.Output, got.Usage), "error <nil> {0 0}")
	equal(t, "spans", got.spans(), []string{
		`$ error "overloaded" at 780, 0 calls, 0 retries`, `$/a error "overloaded" at 780, 0 calls, 2 retries`, `$/b error "cancelled" at 780, 0 calls, 0 retries`,
	})
}

func TestErrorCodes(t *testing.T) {
	for code, reply := range map[string]*gateway.Reply{
		"auth_error": {Status: 403}, "validation_error": {Status: 422}, "rate_limited": {Status: 429}, "server_error": {Status: 500}, "api_error": {Status: 404},
		"connection_error": {Fault: gateway.Broken}, "bad_response": {Status: 200, Answers: []jev.Answer{{Invalid: "none"}}},
	} {
		if e := race(t, reply, 0).Error; e == nil || e.Code != code || e.Message == "" {
			t.Errorf("got %+v, want the code %s", e, code)
		}
	}
}

func TestHalt(t *testing.T) {
	got := race(t, says(0.1), 0)
	equal(t, "run", fmt.Sprint(got.Status, " ", got.Output, got.Error, got.Halted), "halted <nil> <nil> {$/a first}")
	equal(t, "spans", got.spans(), []string{
		`$ halted "" at 10, 0 calls, 0 retries`, `$/a halted "" at 10, 1 calls, 0 retries`, `$/b halted "" at 10, 0 calls, 0 retries`,
	})
}

func TestDeadline(t *testing.T) {
	got := race(t, says(0.9), time.Second)
	equal(t, "run", got.Status+" "+got.Error.Code+" "+got.Error.Path, "error timeout $/b")
}

func TestLongStringsAreCutButNotInStates(t *testing.T) {
	long, name := strings.Repeat("é\"", 2500), strings.Repeat("k", 5000)
	input := map[string]any{"a": []any{long, 1.0, "short", long}, name: long}
	got := decode[struct {
		Input any
		Spans []struct{ Calls []struct{ State any } }
	}](once(t, tracetest.Script{
		Scenario: scenarios.Options{Inputs: []any{input}, Root: &scenarios.Ask{Questions: jev.Questions{{ID: "q", Question: must.Get(jev.NewQuestion(jev.Boolean, "Q?"))}}}},
		Reply:    func(int, gateway.Attempt) (*gateway.Reply, time.Duration) { return says(1), ms },
	}))
	cut := strings.Repeat("é\"", 2000)
	equal[any](t, "input", got.Input, map[string]any{"a": []any{cut, 1.0, "short", cut}, name: cut})
	equal[any](t, "state", got.Spans[0].Calls[0].State, input)
}
