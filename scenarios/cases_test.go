package scenarios_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

func labelled(r *rig) (lines []string) {
	for _, call := range r.calls {
		for _, a := range call.Answers {
			if a.Label != jev.NoLabel {
				lines = append(lines, fmt.Sprint(call.Case, " state ", call.State, " ", a.Question, "=", a.Label))
			}
		}
	}
	return lines
}

func TestTickets(t *testing.T) {
	files := cases.Options{Cases: "../../shared/data/tickets.cases.jsonl", Questions: "../../shared/data/tickets.questions.json"}
	if _, err := os.Stat(files.Cases); err != nil {
		t.Skip("the tickets are not beside the repository")
	}
	r := newRig(t, scenarios.Options{Cases: files}).run(66, time.Second)
	equal(t, "cases and labels", []int{r.scenario.Info().Cases, len(labelled(r))}, []int{66, 186})
	checkMockKnowsLabels(t, r)
}

func TestCasesCycle(t *testing.T) {
	files := cases.Options{
		Questions: write(t, "q.json", `{"p": {"type": "noul", "instructions": "P"}, "q": {"type": "noul", "instructions": "Q"}}`),
		Cases: write(t, "c.jsonl", `
			{"id": "a", "state": {"x": 1, "y": 2}, "labels": {"p": true}}
			{"id": "b", "state": "other", "labels": {"q": true}}
			{"id": "c", "state": {"y": 2, "x": 1.0}, "labels": {"q": false}}`),
	}
	r := newRig(t, scenarios.Options{Cases: files}).run(4, time.Second)
	equal(t, "labels", labelled(r), []string{"a state 1 p=1", "b state 2 q=1", "c state 1 q=0", "a state 1 p=1"})
	info := r.scenario.Info()
	equal(t, "cases, states and questions", []int{info.Cases, info.States, len(info.Questions)}, []int{3, 2, 2})
	checkMockKnowsLabels(t, r)
	calls, tokens := r.scenario.Bounds()
	equal(t, "bounds", []int{calls, tokens}, []int{1, r.sent[2].EstimateTokens()})

	equal(t, "with states", labelled(newRig(t, scenarios.Options{Cases: files, States: 1}).run(2, time.Second)), []string{"a state 1 p=1", "a state 1 p=1"})

	// The scenario words p its own way, asks it of a state that it makes, and leaves q out.
	for _, state := range []scenarios.Code{nil, scenarios.Template("About {{input}}")} {
		r = newRig(t, scenarios.Options{Cases: files, Root: &scenarios.Ask{Questions: booleans("p"), State: state}}).run(2, time.Second)
		equal(t, "own question", labelled(r), []string{"a state 1 p=1"})
		wantError(t, fmt.Errorf("%s", r.scenario.Info().Notes), `the scenario does not ask 1 of the cases' questions, such as "q"`)
		checkMockKnowsLabels(t, r)
	}
	clash := &scenarios.Ask{Questions: jev.Questions{{ID: "p", Question: question(jev.Choice, "P", "x", "y")}}}
	_, err := scenarios.Load(scenarios.Options{Cases: files, Root: clash})
	wantError(t, err, `the question "p" of the cases is not the scenario's`)
}

func TestQuestionPerRowAndArrivals(t *testing.T) {
	r := newRig(t, scenarios.Options{Cases: cases.Options{Cases: write(t, "c.jsonl", `
		{"id": "a", "at_ms": 1000, "state": "s", "type": "noul", "question": "Red?", "label": true}
		{"id": "b", "at_ms": 1250, "state": "s", "type": "noul", "question": "Blue?", "label": false}`)}}).run(2, time.Second)
	equal(t, "labels", labelled(r), []string{"a state 1 red=1", "b state 1 blue=0"})
	equal(t, "arrivals", r.scenario.Arrivals(), []time.Duration{0, 250 * ms})
	checkMockKnowsLabels(t, r)
}
