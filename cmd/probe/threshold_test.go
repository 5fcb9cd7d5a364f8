package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
)

// unevenAnswer is unlike the mock's: it has thousandths, and a confidence that its probabilities do not give.
// Half of the answers lie on a hundredth, where a threshold can tie with them.
func unevenAnswer(kind string, row int) (answer map[string]any, label any) {
	random := rand.New(rand.NewPCG(uint64(row), 1))
	steps := []float64{100, 1000}[row%2]
	sure := 1 - math.Round(steps*0.45*math.Pow(random.Float64(), 2))/steps
	right := random.Float64() > 3*(1-sure)*(1-sure)
	if kind == "boolean" {
		yes := row%3 == 0
		if !yes {
			sure = 1 - sure
		}
		return map[string]any{"type": "noul", "noul": math.Round(1000*sure) / 1000}, yes == right
	}
	label = "a"
	if !right {
		label = "b"
	}
	probabilities := map[string]float64{"a": 0.7, "b": 0.3}
	return map[string]any{"type": "choice", "choice": "a", "confidence": sure, "probabilities": probabilities}, label
}

// serveUneven refuses every tenth row.
func serveUneven(kind string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			State     struct{ Row int }
			Questions map[string]any
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.State.Row%10 == 0 {
			http.Error(w, "refused", http.StatusBadRequest)
			return
		}
		answers := map[string]any{}
		for id := range request.Questions {
			answers[id], _ = unevenAnswer(kind, request.State.Row)
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"model": "m", "answers": answers})
	}
}

type printedThreshold struct {
	Coverage     float64
	Acted, Wrong int
	AtLeast      *float64 `json:"at_least"`
	AtMost       *float64 `json:"at_most"`
	Scenario     map[string]string
}

// jsonOf writes files, runs the program beside them, and reads what it prints.
func jsonOf[T any](t *testing.T, dir string, files map[string]string, args ...string) (printed T) {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var stderr bytes.Buffer
	probe := probeIn(t, dir, append(args, "--json")...)
	probe.Stderr = &stderr
	out, err := probe.Output()
	if err != nil {
		t.Fatalf("%v\n%s\n%v", err, &stderr, files)
	}
	if err := json.Unmarshal(out, &printed); err != nil {
		t.Fatal(err)
	}
	return printed
}

// TestThePrintedLinesActAsPromised pastes each line into a scenario, and counts what that acts on.
func TestThePrintedLinesActAsPromised(t *testing.T) {
	t.Parallel()
	const rows = 600
	nodes := map[string]string{
		"boolean gate":     "{kind: gate, ask: ASK, then: EMIT, otherwise: EMIT, LINE}",
		"boolean decision": "{kind: decision, id: d, questions: {q: ASK}, when: [LINE], else: unsure}",
		"choice gate":      "{kind: gate, ask: ASK, pass: {label: a, min: 0}, then: EMIT, LINE}",
		"choice route":     "{kind: route, ask: ASK, branches: {a: EMIT, b: EMIT}, LINE}",
		"choice cascade":   "{kind: cascade, tiers: [{id: t, ask: ASK, LINE}], fallback: EMIT}",
		"choice decision":  "{kind: decision, id: d, questions: {q: ASK}, when: [LINE], else: unsure}",
	}
	for kind, ask := range map[string]string{
		"boolean": "{type: boolean, instructions: Is it so}",
		"choice":  "{type: choice, instructions: Which, options: [a, b]}",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			server, dir := httptest.NewServer(serveUneven(kind)), t.TempDir()
			defer server.Close()
			target := "--target=" + server.URL + "/v1/systemone"
			var cases, states []byte
			for row := range rows {
				_, label := unevenAnswer(kind, row)
				cases, states = fmt.Appendf(cases, "%d,%v\n", row, label), fmt.Appendf(states, "%d\n", row)
			}
			files := map[string]string{
				"cases.csv": "row,q\n" + string(cases), "states.csv": "row\n" + string(states), "q.yaml": "q: " + ask,
			}
			type quality map[string]struct{ Threshold printedThreshold }
			promised := jsonOf[struct{ Quality quality }](t, dir, files, target, "--cases=cases.csv",
				"--questions=q.yaml", "--max-error=5%").Quality["q"].Threshold
			if promised.Coverage < 0.3 || promised.Coverage > 0.85 || kind == "boolean" && promised.AtMost == nil {
				t.Fatalf("this threshold would prove little: %+v", promised)
			}
			if kind == "boolean" {
				promised.Scenario["decision"] += ", " + promised.Scenario["decision_false"]
				delete(promised.Scenario, "decision_false")
			}
			for node, line := range promised.Scenario {
				root := strings.NewReplacer("ASK", ask, "LINE", line).Replace(nodes[kind+" "+node])
				root = strings.NewReplacer("EMIT", "{kind: emit, value: 1}", "...", "{kind: emit, value: 0}").Replace(root)
				acted := actedOn(t, dir, target, root)
				if acted != promised.Acted || math.Abs(float64(acted)/rows-promised.Coverage) > 1e-9 {
					t.Errorf("%s acts on %d of %d, and the promise was %+v", root, acted, rows, promised)
				}
			}
			sameFromAJournal(t, dir, target, kind, ask, promised)
		})
	}
}

func actedOn(t *testing.T, dir, target, root string) (acted int) {
	type node struct {
		Taken []struct {
			Name  string
			Count int
		}
	}
	files := map[string]string{"s.yaml": "name: s\ncases: states.csv\nroot: " + root}
	for _, taken := range jsonOf[struct{ Nodes []node }](t, dir, files, target, "--scenario=s.yaml").Nodes[0].Taken {
		if taken.Name != "unsure" && taken.Name != "lowConfidence" && taken.Name != "fallback" {
			acted += taken.Count
		}
	}
	return acted
}

func sameFromAJournal(t *testing.T, dir, target, kind, ask string, want printedThreshold) {
	scenario := "name: s\ncases: states.csv\n" +
		"root: {kind: decision, id: d, key: '{{input.row}}', questions: {q: " + ask + "}, else: wait}"
	jsonOf[any](t, dir, map[string]string{"s.yaml": scenario}, target, "--scenario=s.yaml", "--journal=j.jsonl")
	journal, err := os.ReadFile(filepath.Join(dir, "j.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var labels []byte
	for line := range bytes.Lines(journal) {
		var record struct {
			ID, T string
			Key   int `json:",string"`
		}
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		_, label := unevenAnswer(kind, record.Key)
		labels = fmt.Appendf(labels, `{"id": %q, "t": %q, "truth": %#v}`+"\n", record.ID, record.T, label)
	}
	files := map[string]string{"labels.jsonl": string(labels), "twice.jsonl": string(journal) + string(journal)}
	got := jsonOf[struct{ Threshold printedThreshold }](t, dir, files,
		"replay", "twice.jsonl", "--scenario=s.yaml", "--labels=labels.jsonl", "--max-error=5%").Threshold
	if got.Acted != want.Acted || got.Wrong != want.Wrong || got.Scenario["gate"] != want.Scenario["gate"] {
		t.Errorf("a replay gives %+v, and the run gave %+v", got, want)
	}
}
