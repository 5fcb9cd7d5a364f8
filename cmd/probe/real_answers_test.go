package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	json "github.com/goccy/go-json"
)

// A publishedRow is one of Jev's real answers, from either of two published runs.
type publishedRow struct {
	Label, Predicted string
	Confidence       float64
	Probabilities    map[string]float64

	Item   string `json:"item_id"`
	Target *int
	Output struct{ Noul float64 }
}

func (r publishedRow) label() any {
	if r.Target != nil {
		return *r.Target
	}
	return r.Label
}

func (r publishedRow) answer() map[string]any {
	if r.Target != nil {
		return map[string]any{"type": "noul", "noul": r.Output.Noul}
	}
	return map[string]any{"type": "choice", "choice": r.Predicted, "confidence": r.Confidence, "probabilities": r.Probabilities}
}

// TestRealAnswers serves Jev's real answers, and wants the figures that were computed from them elsewhere.
func TestRealAnswers(t *testing.T) {
	for _, run := range []struct {
		name, question string
		want           map[string]float64
	}{
		{
			"claims", `{type: choice, instructions: "Does the source support the claim?", options: [supported, unsupported, not_addressed]}`,
			map[string]float64{"scored": 42, "wrong": 6, "accuracy": 36.0 / 42, "brier": 0.2376, "log_loss": 0.4017, "ece": 0.1045},
		},
		{
			"pubmedqa", `{type: noul, instructions: "Is the answer yes?"}`,
			map[string]float64{"scored": 50, "wrong": 0, "accuracy": 1, "brier": 0.04495, "log_loss": 0.2143, "ece": 0.1868},
		},
	} {
		t.Run(run.name, func(t *testing.T) {
			rows := readPublished(t, run.name)
			server := httptest.NewServer(servePublished(rows))
			defer server.Close()

			var cases []byte
			for i, row := range rows {
				cases = fmt.Appendf(cases, "%d,%v\n", i, row.label())
			}
			dir := t.TempDir()
			for name, text := range map[string]string{"cases.csv": "row,q\n" + string(cases), "questions.yaml": "q: " + run.question} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			var stderr bytes.Buffer
			probe := exec.Command("probe", "--target", server.URL+"/v1/systemone", "--cases", "cases.csv", "--questions", "questions.yaml", "--json")
			probe.Dir, probe.Stderr = dir, &stderr
			out, err := probe.Output()
			if err != nil {
				t.Fatalf("%v\n%s", err, &stderr)
			}
			var summary struct{ Quality map[string]map[string]any }
			if err := json.Unmarshal(out, &summary); err != nil {
				t.Fatal(err)
			}
			for name, want := range run.want {
				// The published figures have four decimals.
				if got, ok := summary.Quality["q"][name].(float64); !ok || math.Abs(got-want) > 0.00005 {
					t.Errorf("%s is %v, want %v", name, summary.Quality["q"][name], want)
				}
			}
		})
	}
}

// TestThresholdsOnRealAnswers wants what a script of exact binomial sums gave for the same answers.
func TestThresholdsOnRealAnswers(t *testing.T) {
	const claims = `{type: choice, instructions: "Supported?", options: [supported, unsupported, not_addressed]}`
	const pubmedqa = `{type: noul, instructions: "Is the answer yes?"}`
	claimsOptions := [][2]float64{{16.0 / 20, 16.0 / 17}, {15.0 / 17, 15.0 / 19}, {1, 5.0 / 6}}
	for _, want := range []struct {
		name, question, allowed  string
		atLeast, coverage, bound float64
		options                  [][2]float64 // precision and recall
	}{
		{"claims", claims, "15%", 0, 0, 0, claimsOptions},
		{"claims", claims, "20%", 0.99, 17.0 / 42, 0.16157, claimsOptions},
		{"claims", claims, "25%", 0.59, 34.0 / 42, 0.2493, claimsOptions},
		// Its 40 right answers of true would be enough, but they are about 8 cases.
		{"pubmedqa", pubmedqa, "10%", 0, 0, 0, [][2]float64{{1, 1}, {1, 1}}},
		{"pubmedqa", pubmedqa, "50%", 0.7, 8.0 / 10, 0.36942, [][2]float64{{1, 1}, {1, 1}}},
	} {
		rows := readPublished(t, want.name)
		var served atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			answers := map[string]any{"q": rows[served.Add(1)-1].answer()}
			_ = json.NewEncoder(w).Encode(map[string]any{"model": "jev-1.13", "answers": answers})
		}))
		cases := []byte("item,q\n")
		for i, row := range rows {
			cases = fmt.Appendf(cases, "%s,%v\n", cmp.Or(row.Item, strconv.Itoa(i)), row.label())
		}
		type quality struct {
			Threshold struct {
				AtLeast  float64 `json:"at_least"`
				Bound    float64 `json:"error_bound"`
				Coverage float64
			}
			ByOption []struct{ Precision, Recall struct{ Value float64 } } `json:"by_option"`
		}
		got := jsonOf[struct{ Quality map[string]quality }](t, t.TempDir(),
			map[string]string{"cases.csv": string(cases), "q.yaml": "q: " + want.question}, "-c", "1", "--cases=cases.csv",
			"--questions=q.yaml", "--target", server.URL+"/v1/systemone", "--max-error", want.allowed).Quality["q"]
		server.Close()
		gaps := math.Abs(got.Threshold.AtLeast-want.atLeast) + math.Abs(got.Threshold.Coverage-want.coverage) +
			math.Abs(got.Threshold.Bound-want.bound)
		for i, o := range want.options {
			gaps += math.Abs(got.ByOption[i].Precision.Value-o[0]) + math.Abs(got.ByOption[i].Recall.Value-o[1])
		}
		if gaps > 1e-5 {
			t.Errorf("%s at %s: %+v, want %+v", want.name, want.allowed, got, want)
		}
	}
}

func readPublished(t *testing.T, name string) (rows []publishedRow) {
	text, err := os.ReadFile("../../../shared/data/" + name + ".run.jsonl")
	if err != nil {
		t.Skip("the published answers are not here")
	}
	for line := range bytes.Lines(text) {
		var row publishedRow
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func servePublished(rows []publishedRow) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct{ State struct{ Row int } }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"model": "jev-1.13", "answers": map[string]any{"q": rows[request.State.Row].answer()},
			"usage": map[string]int{"input_tokens": 600, "output_tokens": 10},
		})
	}
}
