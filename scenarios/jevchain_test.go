package scenarios_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

const (
	sampleChain = "testdata/jevchain-chain.json"
	cycling     = "iterations cycle through the scenario's examples (1), and those on one example can merge their calls; cases gives other inputs"
)

// A sampleSpan is the part of a span in jevchain's trace that the interpreter decides.
type sampleSpan struct {
	Path, ParentPath, Edge, NodeID, Kind, Title, Status string
	Start, End                                          int64
	Input, Output                                       jsontext.Value
	Calls                                               []sampleCall
	Logs                                                []sampleLog
	Decision                                            sampleDecision
}

type sampleCall struct {
	Tier                      string
	State, Questions, Answers jsontext.Value
	InputTokens, OutputTokens float64
	Start, End                int64
	Attempts                  int
	Batch                     struct{ Size, Questions int }
}

type sampleLog struct {
	At      int64
	Message string
}

type sampleDecision struct {
	Taken, Metric string
	Value         float64
	Edges         []sampleEdge
}

type sampleEdge struct {
	Edge  string
	Value *float64
}

func sampleSpanOf(t *testing.T, s *scenarios.Span) sampleSpan {
	got := sampleSpan{
		Path: s.Path, Edge: s.Edge, NodeID: s.ID, Kind: s.Kind, Title: s.Title, Status: string(s.Outcome),
		Start: s.Start.Milliseconds(), End: s.End.Milliseconds(), Input: s.Input, Output: s.Output,
	}
	if s.Parent != nil {
		got.ParentPath = s.Parent.Path
	}
	for _, c := range s.Calls {
		answers, err := scenarios.AppendAnswers(nil, c.Questions, c.Result.Answers)
		if err != nil {
			t.Fatal(err)
		}
		call := sampleCall{
			Tier: c.Tier, State: jsontext.Value(c.State.JSON), Questions: c.Questions.AppendJSON(nil, "noul"), Answers: answers,
			InputTokens: c.Result.InputTokens, OutputTokens: c.Result.OutputTokens,
			Start: c.Start.Milliseconds(), End: c.Result.End.Milliseconds(), Attempts: c.Result.Attempts,
		}
		call.Batch.Size, call.Batch.Questions = c.Result.Batch.Size, c.Result.Batch.Questions
		got.Calls = append(got.Calls, call)
	}
	for _, line := range s.Logs {
		got.Logs = append(got.Logs, sampleLog{line.At.Milliseconds(), line.Message})
	}
	if v := s.Fork; v != nil {
		got.Decision = sampleDecision{Taken: v.Taken, Metric: v.Metric, Value: v.Value}
		for _, e := range v.Edges {
			got.Decision.Edges = append(got.Decision.Edges, sampleEdge{e.Name, e.Value})
		}
	}
	return got
}

func TestSampleChainGivesSampleTrace(t *testing.T) {
	var want struct{ Spans []sampleSpan }
	readJSON(t, "testdata/jevchain-trace.json", &want)
	answers := map[uint64]jev.Answer{}
	for _, span := range want.Spans {
		for _, call := range span.Calls {
			var texts map[string]jsontext.Value
			decode(t, call.Answers, &texts)
			questions, _ := jevtest.ParseQuestions(call.Questions)
			for _, q := range questions {
				answers[q.Digest] = parseAnswer(t, q.Question, texts[q.ID])
			}
		}
	}
	s := load(t, scenarios.Options{Scenario: sampleChain, Bind: map[string]scenarios.Code{
		"survey.join": scenarios.Template("{{branches}}"),
		"tidy": scenarios.Func(func(s scenarios.Scope) (any, error) {
			s.Spend(2 * ms)
			s.Log("nothing to tidy")
			// A struct, since a map would lose the order of the keys.
			type parcel struct {
				ID    any `json:"id"`
				Value any `json:"declaredEur"`
			}
			return struct {
				Note   any    `json:"note"`
				Parcel parcel `json:"parcel"`
			}{s.Get("input.note"), parcel{s.Get("input.parcel.id"), s.Get("run.parcel.declaredEur")}}, nil
		}),
	}})
	r := newRigWith(t, s, client.Options{Retry: s.Defaults().Retry, Jitter: new(0.0)}, scenarios.RunOptions{})
	delays := []time.Duration{310, 260, 120, 280, 240, 330}
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) {
		reply := answered(a, func(_ jev.State, q jev.Named) jev.Answer { return answers[q.Digest] })
		if len(r.sent) == 3 {
			reply = &gateway.Reply{Status: 503}
		}
		return reply, delays[len(r.sent)-1] * ms
	}
	var got []sampleSpan
	for _, span := range r.once().Spans {
		got = append(got, sampleSpanOf(t, span))
	}
	equal(t, "spans", got, want.Spans, cmpopts.EquateEmpty())
	equal(t, "notes", s.Info().Notes, []string{cycling})

	var models, keys []string
	for _, a := range r.sent {
		models = append(models, a.Model)
	}
	const latest, pinned = "jev-latest", "jev-1.13.0"
	equal(t, "models", models, []string{latest, pinned, latest, latest, latest, pinned})
	for _, q := range s.Info().Questions {
		keys = append(keys, q.Key)
	}
	equal(t, "keys", keys, []string{
		"broken", "extent", "upset", "genuine.decision", "costly", "desk.decision", "today",
		"refund.quick.decision", "refund.full.decision", "late.decision",
	})
	calls, _ := s.Bounds()
	equal(t, "most calls", calls, 7)
}

func TestUnboundCode(t *testing.T) {
	r := newRig(t, scenarios.Options{Scenario: sampleChain})
	equal(t, "notes", r.scenario.Info().Notes, []string{
		`the step "tidy" is not bound (bind), so it passes its input on`,
		`the join "survey.join" is not bound (bind), so its parallel outputs the object of its branches`,
		cycling,
	})
	r.answer(func(s jev.State, q jev.Named) jev.Answer {
		if q.Type == jev.Boolean {
			return wire.BooleanAnswer(0.9)
		}
		return drawn(s, q)
	})
	spans := r.once().Spans
	equal(t, "the step's output", string(spans[1].Output), string(spans[0].Input))
	var joined map[string]any
	decode(t, spans[2].Output, &joined)
	equal(t, "the join's output", fmt.Sprint(len(joined), joined["genuine"]), "4 true")

	path := write(t, "chain.json", `{"format": "jevchain/v1", "examples": ["hello"], "root": {"kind": "ask", "id": "a", "colour": "red",
		"state": {"$ref": "a.state"}, "questions": {"q": {"type": "noul", "instructions": "Q?"}}}}`)
	_, err := scenarios.Load(scenarios.Options{Scenario: path})
	wantError(t, err, "chain.json:2:", `"a.state"`, "bind")
	for expression, want := range map[string]string{"upper(input": "bind a.state: unexpected token", "inptu": "unknown name inptu"} {
		_, err = scenarios.Load(scenarios.Options{Scenario: path, Bind: map[string]scenarios.Code{"a.state": scenarios.Expr(expression)}})
		wantError(t, err, want)
	}
	bind := map[string]scenarios.Code{"a.state": scenarios.Expr("upper(input)")}
	equal(t, "bound state", newRig(t, scenarios.Options{Scenario: path, Bind: bind}).run(1, 0).sent[0].State.JSON, `"HELLO"`)
	bind["other"] = scenarios.Expr("1")
	_, err = scenarios.Load(scenarios.Options{Scenario: path, Bind: bind})
	wantError(t, err, `no $ref named "other"`)
}

func TestCasesReplaceExamples(t *testing.T) {
	file := write(t, "c.jsonl", `{"id": "c1", "state": {"note": "Lost.", "parcel": {"id": "P-1"}}, "labels": {"upset": true, "genuine.decision": false}}`)
	r := newRig(t, scenarios.Options{Scenario: sampleChain, Cases: cases.Options{Cases: file}}).run(1, 0)
	equal(t, "state", r.sent[0].State.JSON, `"Lost."`)
	var labelled []string
	for _, call := range r.calls {
		for _, a := range call.Answers {
			if a.Label != jev.NoLabel {
				labelled = append(labelled, fmt.Sprint(call.Case, " ", a.Question, " ", a.Label))
			}
		}
	}
	slices.Sort(labelled)
	equal(t, "labels", labelled, []string{"c1 genuine.decision 0", "c1 upset 1"})
	checkMockKnowsLabels(t, r)
}
