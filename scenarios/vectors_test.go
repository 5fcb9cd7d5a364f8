package scenarios_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A decisionVector is one of the cases of testdata/decisions.json, which describes its own notation.
type decisionVector struct {
	Name, Root string
	Input      jsontext.Value
	Nodes      map[string]struct {
		Questions jsontext.Value
		When      []struct {
			Question, Label, Is, Outcome string
			Enter, Min                   float64
			Exit, ExitMin                *float64
		}
		Else        string
		Branch      jsontext.Value
		Speculative bool
		Memory      *int
		Shape       scenarios.Fields
	}
	Steps []struct {
		AtMs     int
		Key      string
		Fresh    bool
		Previous jsontext.Value
		Answers  map[string]map[string]jsontext.Value
		Fail     []string
	}
	Expect []vectorResult
}

type vectorResult struct {
	Outcome, Error string
	Path           []string
	DoneMs         int64
	Requests       []vectorRequest
	Records        []vectorRecord
}

type vectorRequest struct {
	Node        string
	SendMs      int64
	State       any
	QuestionIDs []string
}

type vectorRecord struct {
	Huncho, ID, ParentID, Outcome, Via, Previous string
	Path                                         []string
	InputTokens                                  float64
	Ms                                           int64
}

func decode(t tester, data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%v", err)
	}
}

func readJSON(t tester, path string, into any) {
	t.Helper()
	root, err := document.Read(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	decode(t, root.JSON(), into)
}

func (v *decisionVector) decision(t *testing.T, name string) *scenarios.Decision {
	n := v.Nodes[name]
	questions, err := jevtest.ParseQuestions(n.Questions)
	if err != nil {
		t.Fatal(err)
	}
	d := &scenarios.Decision{ID: name, Questions: questions, Else: n.Else, Speculative: n.Speculative, Memory: n.Memory}
	if n.Shape != nil {
		d.Shape = n.Shape
	}
	for _, c := range n.When {
		d.When = append(d.When, scenarios.Clause{
			Outcome: c.Outcome, Question: c.Question, Label: c.Label, Is: c.Is, Enter: c.Enter + c.Min, Exit: cmp.Or(c.Exit, c.ExitMin),
		})
	}
	branch, _ := document.Parse("branch.json", n.Branch)
	members, _ := branch.Members()
	for _, m := range members {
		b := scenarios.Branch{Name: m.Key}
		if child, _ := m.Text(); !m.Is(document.Null) {
			b.Node = v.decision(t, child)
		}
		d.Branches = append(d.Branches, b)
	}
	return d
}

// options makes each step an input, whose key and previous outcome the root reads, and whose "input" it decides on.
func (v *decisionVector) options(t *testing.T) scenarios.Options {
	root := v.decision(t, v.Root)
	root.Key, root.Previous = scenarios.Template("{{run.key}}"), scenarios.Template("{{run.previous}}")
	o := scenarios.Options{Root: &scenarios.Chain{Steps: []scenarios.Node{&scenarios.Emit{Value: scenarios.Template("{{input.input}}")}, root}}}
	for _, step := range v.Steps {
		input := map[string]any{"key": step.Key, "input": map[string]string{"text": "sample"}}
		if v.Input != nil {
			input["input"] = v.Input
		}
		if step.Previous != nil {
			var previous string // null is none
			decode(t, step.Previous, &previous)
			input["previous"] = previous
		}
		o.Inputs = append(o.Inputs, input)
	}
	return o
}

// parseAnswer reads an answer in huncho's and jevchain's shape, or a bare probability.
func parseAnswer(t tester, q *jev.Question, text jsontext.Value) jev.Answer {
	var a struct {
		Noul, Score, Confidence float64
		Choice                  string
		Probabilities           map[string]float64
	}
	if text.Kind() == '0' {
		decode(t, text, &a.Noul)
	} else {
		decode(t, text, &a)
	}
	switch {
	case a.Noul > 1:
		return jev.Answer{Invalid: fmt.Sprintf("the probability is %v", a.Noul)}
	case q.Type == jev.Boolean:
		return wire.BooleanAnswer(a.Noul)
	}
	var probabilities []float64
	for i := range q.Options {
		probabilities = append(probabilities, a.Probabilities[q.Key(i)])
	}
	answer := wire.SpreadAnswer(q.Type, probabilities)
	answer.Value, answer.Confidence = a.Score, a.Confidence
	return answer
}

// run runs each step as an iteration.
func (v *decisionVector) run(t *testing.T) *rig {
	r := newRig(t, v.options(t))
	owners := map[string]string{} // question ids are distinct across a vector's nodes
	for name := range v.Nodes {
		for _, q := range v.decision(t, name).Questions {
			owners[q.ID] = name
		}
	}
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) {
		step := v.Steps[r.lastStart.Iteration] // a decision's call is sent as it starts
		if slices.Contains(step.Fail, owners[a.Questions[0].ID]) {
			return &gateway.Reply{Status: 500}, 100 * ms
		}
		return answered(a, func(_ jev.State, q jev.Named) jev.Answer {
			id := q.ID[strings.LastIndex(q.ID, ".")+1:]
			if text, ok := step.Answers[owners[id]][id]; ok {
				return parseAnswer(t, q.Question, text)
			}
			return jev.Answer{Invalid: "the vector has none, as its node is not reached"}
		}), 100 * ms
	}
	for i, step := range v.Steps {
		due := time.Duration(step.AtMs) * ms
		r.loop.At(due, func() { r.runner.Start(int64(i), due) })
	}
	r.loop.Run()
	return r
}

// resultOf puts a trace in the vectors' notation. Decisions are named by their place among the records.
func resultOf(t *testing.T, trace *scenarios.Trace) vectorResult {
	errors := map[string]string{ending.NoOutcome: "PolicyError", record.InvalidAnswer: "AnswerError", "500": "ProviderError"}
	got := vectorResult{DoneMs: trace.End.Milliseconds(), Error: errors[trace.Cause]}
	if trace.Outcome == record.OK {
		decode(t, trace.Spans[0].Output, &got)
	}
	for _, s := range trace.Spans {
		for _, call := range s.Calls {
			request := vectorRequest{Node: s.ID, SendMs: call.Start.Milliseconds(), QuestionIDs: idsOf(call.Questions)}
			decode(t, []byte(call.State.JSON), &request.State)
			got.Requests = append(got.Requests, request)
		}
		if d := s.Decided; d != nil {
			line := vectorRecord{Huncho: s.ID, ID: s.Path, Outcome: d.Outcome, Via: string(d.Via), Previous: d.Previous, Path: d.Path}
			if d.Parent != nil {
				line.ParentID = d.Parent.Path
			}
			for _, call := range s.Calls {
				line.InputTokens, line.Ms = call.Result.InputTokens, (call.Result.End - call.Start).Milliseconds()
			}
			got.Records = slices.Insert(got.Records, 0, line)
		}
	}
	return got
}

// renumber replaces ids by places, since only which are equal matters.
func renumber(records []vectorRecord) []vectorRecord {
	places := map[string]string{}
	for i, r := range records {
		places[r.ID] = strconv.Itoa(i)
	}
	for i := range records {
		records[i].ID, records[i].ParentID = places[records[i].ID], places[records[i].ParentID]
	}
	return records
}

func TestDecisionVectors(t *testing.T) {
	var file struct{ Cases []decisionVector }
	readJSON(t, "testdata/decisions.json", &file)
	equal(t, "vectors", len(file.Cases), 14)
	for _, v := range file.Cases {
		t.Run(v.Name, func(t *testing.T) {
			switch {
			case v.Expect[0].Error == "ConfigError":
				_, err := scenarios.Load(v.options(t))
				wantError(t, err, `two questions under the id "alert.wake"`)
			case v.Steps[len(v.Steps)-1].Fresh:
				v.checkAsWalk(t)
			default:
				r := v.run(t)
				for i, want := range v.Expect {
					got := resultOf(t, r.traces[int64(i)])
					renumber(got.Records)
					renumber(want.Records)
					equal(t, fmt.Sprint("step ", i), got, want, cmpopts.EquateEmpty())
				}
			}
		})
	}
}

// checkAsWalk runs the vector whose later steps are fresh decisions under its
// first. Here they are one iteration, a walk under that decision, so their times differ.
func (v *decisionVector) checkAsWalk(t *testing.T) {
	root := v.decision(t, v.Root)
	root.Branches = []scenarios.Branch{{Name: "alert", Node: &scenarios.Walk{
		Over: scenarios.Template("{{input.next}}"), Descend: "call",
		Build: func(scenarios.Scope) (*scenarios.Decision, error) { return v.decision(t, "sub"), nil },
	}}}
	item := jsontext.Value(`{"id":"n1"}`)
	root.Shape = scenarios.JSON(`{"next":[{"id":"n1"},{"id":"n1"}]}`)
	r := newRig(t, scenarios.Options{Root: root, Inputs: []any{item}})
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) {
		step := v.Steps[len(r.sent)-1]
		return answered(a, func(_ jev.State, q jev.Named) jev.Answer {
			return parseAnswer(t, q.Question, append(step.Answers["top"][q.ID], step.Answers["sub"][q.ID]...))
		}), 100 * ms
	}
	got := resultOf(t, r.once()).Records
	slices.Reverse(got)
	var want []vectorRecord
	for _, step := range v.Expect {
		want = append(want, step.Records...)
	}
	equal(t, "records", renumber(got), renumber(want))
}

func wantError(t tester, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v; want one with %q", err, part)
		}
	}
}
