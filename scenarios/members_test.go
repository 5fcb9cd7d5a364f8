package scenarios_test

import (
	"strings"
	"testing"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

const racks = "examples: [{p: 1}, {p: 2, rack: {name: a}}]\n"

// prepare checks a file as a run does.
func prepare(t *testing.T, text string) (*scenarios.Scenario, error) {
	t.Helper()
	s, err := scenarios.Load(scenarios.Options{Scenario: write(t, "s.yaml", shorthand.Replace(text))})
	if err != nil {
		return nil, err
	}
	return s, s.CheckInputs()
}

// after is a chain of a node and then an emit.
func after(node, value string) string {
	return "{kind: chain, steps: [" + node + ", {kind: emit, value: '" + value + "'}]}"
}

func TestMistakesThatWouldGiveAPlausibleRun(t *testing.T) {
	const ask, score = "{kind: ask, id: a, questions: {q: @Q, c: @C}}", "{type: score, instructions: S, criteria: [a, b, c]}"
	for _, c := range [][2]string{
		{"{@D, when: [{question: q, enter: 80, exit: 60, outcome: a}]}", "enter is 80; want a probability"},
		{"{@D, when: [{question: q, enter: 1, exit: -1, outcome: a}]}", "exit is -1"},
		{"{kind: gate, ask: @Q, pass: {min: 80}, then: @E}", "min is 80"},
		{"{kind: gate, ask: " + score + ", pass: {max: 3}, then: @E}", "max is 3; want 0 to 2"},
		{"{kind: gate, ask: @Q, pass: {min: 1}, then: @E, unsure: {margin: 10, then: @E}}", "margin is 10"},
		{"{@D, else: a, key: input.rack}", `write "{{input.rack}}"`},
		{"{@D, else: a, key: {input.rack}}", `write "{{input.rack}}"`},
		{"{@D, else: a, shape: input}", `write "{{input}}"`},
		{"{@D, else: a, shape: {a: ['Rack ${run.rack}']}}", `write "{{run.rack}}"`},
		{"{@D, else: a, key: {{input.rack}}}", "in quotes"},
		{"{@D, else: a, key: '{{input.rak}}'}", `in every input, "input" has no member "rak"`},
		{"{@D, else: a, key: '{{run.rack.nane}}'}", `"run.rack" has no member "nane"; did you mean "name"?`},
		{"{@D, else: a, shape: [p, rak]}", `no member "rak"`},
		{"{@D, else: a, shape: [p], branch: {a: {kind: step, run: input.rack}}}", `"input" has no member "rack"`},
		{`{kind: step, run: '"a" in input.tags'}`, `no member "tags"`},
		{"{kind: walk, over: input.childs, visit: {@D, else: a}}", `no member "childs"`},
		{"{@D, when: [{test: answers.q.prob > 0.5, outcome: a}]}", `"answers.q" has no member "prob"`},
		{"{kind: parallel, branches: {b: " + ask + "}, join: branches.b.c.chioce}", `did you mean "choice"?`},
		{after(ask, "{{answers.a.qq.noul}}"), `"answers.a" has no member "qq"`},
		{after(ask, "{{results.a.c.probabilities.z}}"), `no member "z"; want one of "x", "y"`},
		{after(ask, "{{input.p}}"), `"input" has no member "p"`},
		{after("{kind: wait, for: 1ms}", "{{input.q}}"), `in every input`},
		{after("{@D, else: a}", "{{input.outcom}}"), `did you mean "outcome"?`},
		{after("{kind: emit, value: {a: 1}}", "{{input.b}}"), `no member "b"`},
		{after("{kind: cascade, id: c, fallback: @E, tiers: [{id: t, ask: @Q, minConfidence: 1}]}", "{{answers.c.decision}}"), `want one of "t"`},
	} {
		_, err := prepare(t, racks+"root: "+c[0])
		wantError(t, err, "s.yaml:2: ", c[1])
	}
	_, err := prepare(t, "root:\n  kind: emit\n  value: {{input.p}} is hot")
	wantError(t, err, "s.yaml:3: ", "in quotes")
	for _, example := range []string{"{state: x, label: 1}", "{id: a, state: x, label: other}", "{state: x, label: true, by: me}", "{p: 1, labels: {q: true}}"} {
		_, err := prepare(t, "root: {@D, else: a}\nexamples: ["+example+"]")
		wantError(t, err, "s.yaml:2: ", "all of an example is sent")
	}
}

func TestReadsThatMayBeRight(t *testing.T) {
	for _, root := range []string{
		"{@D, else: a, key: '{{input.rack.name}}', shape: [p, rack]}",
		"{@D, else: a, shape: [p], branch: {a: {kind: decision, id: e, questions: {q: @Q}, else: a, shape: [rack]}}}",
		"{kind: step, run: 'input.gone ?? 1'}",
		"{kind: step, run: 'input.gone == nil'}",
		`{kind: step, run: '"gone" in input ? input.gone.deeper : 0'}`,
		"{kind: emit, value: {from: input.txt, to: results.csv, by: run.sh}}",
		"{kind: step, run: 'input.gone?.deeper'}",
		"{kind: walk, over: '[{name: 1}]', visit: {@D, else: a, shape: [name]}}",
		after("{kind: step, run: '{a: 1}'}", "{{input.a}}"),
		after("{kind: gate, id: g, ask: @Q, pass: {min: 0, max: 1}, then: @E}", "{{answers.g.decision.probability}} from input.txt"),
	} {
		if _, err := prepare(t, racks+"root: "+root); err != nil {
			t.Error(err)
		}
	}
	for _, example := range []string{"{pod: a, labels: {app: web}}", "{title: Crash, state: open, labels: [bug]}", "{service: web, state: down, expected: up}"} {
		if _, err := prepare(t, "examples: ["+example+"]\nroot: {@D, else: a}"); err != nil {
			t.Error(err)
		}
	}
	s, err := prepare(t, racks+"format: jevchain/v1\nroot: {kind: emit, id: e, value: '{{input.gone}}'}")
	if err != nil || !strings.Contains(strings.Join(s.Info().Notes, "\n"), `no member "gone"`) {
		t.Errorf("jevchain's document: %v, or no note", err)
	}
}

func TestLoopsAreBounded(t *testing.T) {
	for code, want := range map[string]record.Outcome{
		"let a = 1..3000; sum(a, sum(a, sum(a, 1)))":                                    record.Failed,
		"1 % (sum(filter(map(1..4, # * 2), # > 4)) == 14 && any(1..3, # == 3) ? 1 : 0)": record.OK,
	} {
		r := newRig(t, scenarios.Options{Root: &scenarios.Step{Run: scenarios.Expr(code)}}).run(1, 0)
		equal(t, code, r.ended[0].Outcome, want)
	}
}
