package scenarios_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

func TestEveryBuiltin(t *testing.T) {
	for _, name := range scenarios.Builtins() {
		t.Run(name, func(t *testing.T) {
			description, text, err := scenarios.FindBuiltin(name)
			if err != nil || description == "" {
				t.Fatalf("%q, %v", description, err)
			}
			const n = 60
			r := newRig(t, scenarios.Options{Scenario: name}).run(n, time.Second)
			inputs := map[string]bool{}
			for _, trace := range r.traces {
				equal(t, "outcome", trace.Outcome, record.OK)
				input := string(trace.Spans[0].Input)
				inputs[input] = true
				if state, err := jev.ParseState([]byte(input)); err != nil || state.Canonical != input {
					t.Errorf("the input %s is not canonical JSON (%v)", input, err)
				}
			}
			equal(t, "distinct inputs", len(inputs), n)
			checkMockKnowsLabels(t, r)

			printed := newRig(t, scenarios.Options{Scenario: write(t, "mine.yaml", string(text))}).run(n, time.Second)
			equal(t, "calls of the printed file", printed.calls, r.calls)
		})
	}
}

// checkMockKnowsLabels wants Truth, which sees only what is on the wire, to give the labels in the record.
func checkMockKnowsLabels(t *testing.T, r *rig) {
	t.Helper()
	for _, call := range r.calls {
		i := slices.IndexFunc(r.traces[call.Iteration].Spans, func(s *scenarios.Span) bool { return s.Path == call.Node })
		for j, a := range call.Answers {
			if a.Label == jev.NoLabel {
				continue
			}
			asked := r.traces[call.Iteration].Spans[i].Calls[0]
			state, _ := jev.ParseState([]byte(asked.State.JSON))
			equal(t, "truth of "+a.Question+" about "+state.JSON, r.scenario.Truth(state, asked.Questions[j].Question), a.Label)
		}
	}
}

func TestParity(t *testing.T) {
	r := newRig(t, scenarios.Options{}).run(4, 0)
	for i, call := range r.calls {
		equal(t, "request", string(wire.Vercel.AppendRequest(nil, r.sent[i].Request)),
			fmt.Sprintf(`{"model":"jev-latest","state":{"n":%d},"questions":{"even":{"type":"boolean","instructions":"Is the number even?"}}}`, i))
		equal(t, "label", call.Answers[0].Label, []int{1, 0, 1, 0}[i])
	}
	equal(t, "calls", len(r.calls), 4)
	equal(t, "node events", len(r.nodes), 0)
	equal(t, "one call", r.scenario.Info().OneCall, true)
	equal(t, "defaults", r.scenario.Defaults(), scenarios.Defaults{Retry: "ai-sdk", Profile: "vercel-burst"})

	even := r.sent[0].Questions[0].Question
	for state, want := range map[string]int{`{ "n": 12 }`: 1, `{"n":7}`: 0, `{"n":7,"x":1}`: jev.NoLabel, `"n"`: jev.NoLabel, `{"n":"x"}`: jev.NoLabel} {
		parsed, _ := jev.ParseState([]byte(state))
		equal(t, "truth of "+state, r.scenario.Truth(parsed, even), want)
	}
}

func TestRewordedQuestionHasNoLabel(t *testing.T) {
	_, text, _ := scenarios.FindBuiltin("parity")
	odd := write(t, "odd.yaml", strings.Replace(string(text), "number even?", "number odd?", 1))
	equal(t, "label", newRig(t, scenarios.Options{Scenario: odd}).run(1, 0).calls[0].Answers[0].Label, jev.NoLabel)
}

func TestStatesAndFirstInput(t *testing.T) {
	r := newRigWith(t, load(t, scenarios.Options{States: 3}), client.Options{}, scenarios.RunOptions{FirstInput: 1}).run(4, time.Second)
	var got []string
	for i, call := range r.calls {
		got = append(got, fmt.Sprint(r.sent[i].State.JSON, " ", call.State))
	}
	equal(t, "states", got, []string{`{"n":1} 2`, `{"n":2} 3`, `{"n":0} 1`, `{"n":1} 2`})
	equal(t, "distinct", r.scenario.Info().States, 3)
}

func TestTribunal(t *testing.T) {
	s := load(t, scenarios.Options{Scenario: "tribunal"})
	merged := newRigWith(t, s, client.Options{}, scenarios.RunOptions{}).run(20, 0)
	apart := newRigWith(t, s, client.Options{NoBatching: true}, scenarios.RunOptions{}).run(20, 0)
	equal(t, "requests", []int{len(merged.sent), len(apart.sent)}, []int{20, 60})
	for id, trace := range merged.traces {
		equal(t, "verdict", output(trace), output(apart.traces[id]))
	}
	for _, call := range merged.calls {
		var loan struct {
			DaysLate int
			Item     string
		}
		if err := json.Unmarshal(merged.traces[call.Iteration].Spans[0].Input, &loan); err != nil {
			t.Fatal(err)
		}
		holds := func(pattern ...string) bool {
			return slices.ContainsFunc(pattern, func(word string) bool { return strings.Contains(loan.Item, word) })
		}
		right := map[string][]bool{
			"shelf":    {holds("novel", "atlas"), holds("DVD", "Blu-ray"), holds("chess", "dominoes")},
			"overdue":  {loan.DaysLate == 0, loan.DaysLate > 0},
			"lateness": {loan.DaysLate == 0, loan.DaysLate >= 1 && loan.DaysLate <= 7, loan.DaysLate >= 8},
		}
		a := call.Answers[0]
		equal(t, fmt.Sprint(a.Question, loan), a.Label, slices.Index(right[a.Question], true))
	}
}

func TestStagger(t *testing.T) {
	const n = 100
	r := newRig(t, scenarios.Options{Scenario: "stagger", Asks: 5, Spread: new(20 * ms)}).run(n, time.Second)
	var sum time.Duration
	scored := 0
	for _, call := range r.calls {
		offset := call.Due % time.Second
		if sum += offset; offset >= 20*ms {
			t.Errorf("a call came %v after its iteration", offset)
		}
		if call.Answers[0].Label != jev.NoLabel {
			scored++
		}
	}
	// The mean of 500 even draws from 20 ms has a standard error of 0.26 ms.
	if mean := sum / (5 * n); (mean - 10*ms).Abs() > ms {
		t.Errorf("the mean offset is %v, want about 10ms", mean)
	}
	equal(t, "calls, requests and scored answers", []int{len(r.calls), len(r.sent), scored}, []int{5 * n, 5 * n, n})

	together := newRig(t, scenarios.Options{Scenario: "stagger", Spread: new(time.Duration(0))}).run(1, 0)
	equal(t, "calls and requests with no spread", []int{len(together.calls), len(together.sent)}, []int{8, 1})
}

func TestSupport(t *testing.T) {
	const n = 200
	byLevel := newRig(t, scenarios.Options{Scenario: "support"}).run(n, 0)
	atOnce := newRig(t, scenarios.Options{Scenario: "support", Speculative: new(true)}).run(n, 0)
	levels := 0
	for id, trace := range byLevel.traces {
		levels += len(trace.Spans[0].Decided.Path)
		equal(t, "output", output(atOnce.traces[id]), output(trace))
	}
	if levels == n || levels == 2*n {
		t.Fatalf("all %d iterations reached the same level", n)
	}
	equal(t, "requests", []int{len(byLevel.sent), len(atOnce.sent)}, []int{levels, n})
	equal(t, "speculative ids", idsOf(atOnce.sent[0].Questions), []string{"urgent", "escalate.human"})
	for _, call := range atOnce.calls {
		ticket := string(atOnce.traces[call.Iteration].Spans[0].Input)
		urgent := strings.Contains(ticket, "right now") || strings.Contains(ticket, "within the hour")
		human := strings.Contains(ticket, "a person") || strings.Contains(ticket, "phone me")
		equal(t, "keys", []string{call.Answers[0].Question, call.Answers[1].Question}, []string{"urgent", "human"})
		equal(t, "labels of "+ticket, []bool{call.Answers[0].Label == 1, call.Answers[1].Label == 1}, []bool{urgent, human})
	}
}
