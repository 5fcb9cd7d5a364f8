package scenarios_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// In these files, @Q is a boolean question, @C a choice of x and y, @E an emit and @D a decision's first keys.
var shorthand = strings.NewReplacer(
	"@Q", "{type: boolean, instructions: Q}",
	"@C", "{type: choice, instructions: C, criteria: {x: null, y: null}}",
	"@E", "{kind: emit, value: 1}",
	"@D", "kind: decision, id: d, questions: {q: {type: boolean, instructions: Q}}",
)

func TestWrongFiles(t *testing.T) {
	// Each fault is on its file's last line.
	for text, want := range map[string]string{
		"root: @E\nretyr: none":                                 `unknown key "retyr"; did you mean "retry"?`,
		"root: @E\nretry: jevchian":                             `did you mean "jevchain"?`,
		"root: @E\nformat: jevchain/v2":                         `unknown format`,
		"root: @E\nload: {rate: -1}":                            `above 0`,
		"root: @E\nload: {rate: 1, concurrency: 2}":             `cannot go with`,
		"root: @E\nload: {duration: 10}":                        `10`,
		"root: @E\ngenerate: parity\nexamples: [a]":             `not both`,
		"root: @E\nexamples:\n- a\n- null":                      `null`,
		"name: nothing":                                         `"root" is missing`,
		"- a list":                                              `object`,
		"root:\n  kind: parallels":                              `did you mean "parallel"?`,
		"root: {id: x}":                                         `"kind" is missing`,
		"root:\n  kind: ask\n  question: {q: @Q}":               `unknown key "question"; did you mean "questions"?`,
		"root: {kind: ask}":                                     `needs cases`,
		"root:\n  kind: ask\n  questions:\n    q: {type: bool}": `want boolean`,
		"root:\n  kind: ask\n  questions:\n    q: {type: boolean, instruction: Q}":                             `did you mean "instructions"?`,
		"root:\n  kind: chain\n  steps:\n  - @E\n  - null":                                                     `needs a node`,
		"root:\n  kind: parallel\n  branches: {a: @E}\n  join: branches.a +":                                   `join: unexpected token`,
		"root:\n  kind: parallel\n  branches: {a: @E}\n  join: brnches.a":                                      `unknown name brnches`,
		"root:\n  kind: parallel\n  branches: {one: @E}\n  join: branches.ome":                                 `no branch "ome"; did you mean "one"?`,
		"root:\n  kind: parallel\n  each: @E\n  copies: 1001":                                                  `want 1 to 1000`,
		"root:\n  kind: step\n  run: now()":                                                                    `unknown name now`,
		"root:\n  kind: step\n  run: let input = 1; input":                                                     `input`,
		"root:\n  kind: emit\n  value: '{{inptu.a}}'":                                                          `did you mean "input"?`,
		"root:\n  kind: emit\n  value: '{{results.nobody}}'":                                                   `no node has that id`,
		"root:\n  kind: emit\n  id: me\n  value: '{{results.me}}'":                                             `cannot be ready`,
		"root: {kind: chain, steps: [\n  {kind: emit, value: '{{results.1}}'}, @E]}":                           `results.1 cannot be ready`,
		"root: {kind: chain, steps: [@E,\n  {kind: emit, value: '{{answers.0.q}}'}]}":                          `answers.0 cannot be ready`,
		"root: {kind: gate, ask: @Q, pass: {min: 1}, then: @E,\n  otherwise: {kind: step, run: results.then}}": `results.then cannot be ready`,
		"root: {kind: route, ask: @C, branches: {x: @E, y: @E,\n  z: @E}}":                                     `"z" is not an option`,
		"root: {kind: route, ask: @C,\n  branches: {x: @E}}":                                                   `"y" has no branch`,
		"root: {kind: route, branches: {x: @E},\n  ask: @Q}":                                                   `must ask a choice`,
		"root: {kind: route, ask: @C, branches: {x: @E, y: @E},\n  alsoAsk: {decision: @Q}}":                   `two of its questions have the id "decision"`,
		"root: {kind: gate, ask: @Q, then: @E,\n  pass: {}}":                                                   `needs a min or a max`,
		"root: {kind: gate, ask: @Q, then: @E,\n  pass: {min: 0.7, max: 0.2}}":                                 `min (0.7) is above max (0.2)`,
		"root: {kind: gate, ask: @C, then: @E,\n  pass: {min: 0.5}}":                                           `a choice needs a label`,
		"root: {kind: cascade, fallback: @E, tiers: [\n  {id: fallback, ask: @Q, minConfidence: 1}]}":          `an id of its own`,
		"root: {kind: cascade, fallback: @E, tiers: [\n  {id: a, ask: @Q, minConfidence: 70}]}":                `want 0 to 1`,
		"root: {kind: wait}": `needs for or spread`,
		"root: {@D, when: [{question: q, outcome: a, enter: 0.5,\n  exit: 0.6}]}":                     `exit (0.6) is above enter (0.5)`,
		"root: {@D, when: [\n  {question: q, outcome: a}]}":                                           `"enter" is missing`,
		"root: {@D, when: [{enter: 1, outcome: a,\n  question: p}]}":                                  `asks no question "p"`,
		"root: {@D, when: [{outcome: a,\n  test: answers.p.noul > 0}]}":                               `asks no question "p"`,
		"root: {@D, when: [{outcome: a,\n  test: input.x}]}":                                          `unknown name input`,
		"root: {@D, when: [\n  {question: q, enter: 1}]}":                                             `needs an outcome`,
		"root: {@D, else: calm, branch: {\n  clam: null}}":                                            `branches on "clam", which is none of its outcomes; did you mean "calm"?`,
		"root: {kind: decision, else: a, questions: {q: @Q}}":                                         `needs an id`,
		"root: {kind: walk, over: input, visit: {@D, else: a},\n  descend: b}":                        `no outcome of its visit`,
		"root: {kind: walk, over: input, visit: {@D, else: a},\n  maxDepth: 33}":                      `want 1 to 32`,
		"root: {kind: walk, over: input,\n  visit: @E}":                                               `must be a decision`,
		"format: jevchain/v1\nroot: {id: w,\n  kind: wait}":                                           `unknown kind "wait"`,
		"format: jevchain/v1\nroot: @E":                                                               `has no id`,
		"root: " + strings.Repeat("{kind: chain, steps: [\n  ", 32) + "@E" + strings.Repeat("]}", 32): `nest more than 32 deep`,
		"root: {kind: parallel, copies: 1000, each: {kind: parallel, copies: 1000,\n  each: @E}}":     `more than 10000 nodes`,
	} {
		path := write(t, "wrong.yaml", shorthand.Replace(text))
		_, err := scenarios.Load(scenarios.Options{Scenario: path})
		wantError(t, err, fmt.Sprintf("%s:%d: ", path, strings.Count(text, "\n")+1), want)
	}
}

func TestWrongOptions(t *testing.T) {
	loop := chain()
	loop.Steps = append(loop.Steps, loop, loop)
	file := write(t, "c.jsonl", `{"state": "one"}`)
	for want, o := range map[string]scenarios.Options{
		`did you mean "tribunal"?`:          {Scenario: "tribunl"},
		"missing.yaml":                      {Scenario: "missing.yaml"},
		"asks does not apply":               {Asks: 3},
		"asks must be from 1":               {Scenario: "stagger", Asks: 1001},
		"spread does not apply":             {Spread: new(ms)},
		"spread must be from 0":             {Scenario: "stagger", Spread: new(-ms)},
		"speculative does not apply":        {Speculative: new(false)},
		"questions needs cases":             {Cases: cases.Options{Questions: "q.json"}},
		"holds no questions":                {Cases: cases.Options{Cases: file}},
		"only 2 inputs":                     {Inputs: []any{1, 2}, States: 3},
		"input 2: the state is null":        {Inputs: []any{1, nil}},
		"no examples":                       {Scenario: write(t, "c.json", `{"format": "jevchain/v1", "root": {"kind": "emit", "id": "e"}}`)},
		"nest more than 32 deep":            {Root: loop},
		`chain "0" at $/0: it needs`:        {Root: chain(chain())},
		`two of its branches are named "a"`: {Root: &scenarios.Parallel{Branches: append(parallel(emit("1")).Branches, parallel(emit("2")).Branches...)}},
	} {
		_, err := scenarios.Load(o)
		wantError(t, err, want)
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	_, text, _ := scenarios.FindBuiltin("walk")
	clean := newRig(t, scenarios.Options{Scenario: "walk"}).run(5, 0)
	for name, text := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(string(text), "\n", "\r\n"),
		"blank lines":  "# A title\n\n---\n" + strings.ReplaceAll(string(text), "\n", "\n\n"),
		"letter case": strings.NewReplacer(
			"kind: walk", "Kind: Walk", "maxDepth", "max_depth", "type: boolean", "Type: NOUL", "instructions", "Instructions", "root:", "ROOT:",
		).Replace(string(text)),
	} {
		equal(t, name, newRig(t, scenarios.Options{Scenario: write(t, "Walk.YML", text)}).run(5, 0).calls, clean.calls)
	}
}

func TestFileCarriesItsLoadAndCases(t *testing.T) {
	path := write(t, "s.yaml", `
		cases: c.jsonl
		questions: q.json
		retry: Huncho
		profile: bad-day.yaml
		load: {iterations: 7, rate: 2.5, arrivals: poisson, duration: 1m, deadline: 800ms}
		require: calls.p95<1s
		root: {kind: ask}`)
	dir := filepath.Dir(path)
	for name, text := range map[string]string{"c.jsonl": `{"state": "one"}`, "q.json": `{"q": {"type": "noul", "instructions": "Q"}}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := newRig(t, scenarios.Options{Scenario: path}).run(1, 0)
	equal(t, "state", r.sent[0].State.JSON, `"one"`)
	equal(t, "defaults", r.scenario.Defaults(), scenarios.Defaults{
		Retry: "huncho", Profile: filepath.Join(dir, "bad-day.yaml"), Require: []string{"calls.p95<1s"},
		Iterations: 7, Rate: 2.5, Arrivals: "poisson", Duration: time.Minute, Deadline: 800 * ms,
	})
	other := cases.Options{Cases: write(t, "other.jsonl", `{"state": "two"}`)}
	r = newRig(t, scenarios.Options{Scenario: path, Cases: other}).run(1, 0)
	equal(t, "other cases, with the file's questions", r.sent[0].State.JSON+r.sent[0].Questions[0].ID, `"two"q`)
}

func TestFilesInTheDocsRun(t *testing.T) {
	ran := 0
	for _, page := range []string{"scenarios.md", "decisions.md"} {
		text, err := os.ReadFile(filepath.Join("..", "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			for _, it := range newRig(t, scenarios.Options{Scenario: write(t, "doc.yaml", block[1])}).run(6, 0).ended {
				equal(t, page, it.Outcome, record.OK)
				ran++
			}
		}
	}
	equal(t, "iterations", ran, 3*6)
}
