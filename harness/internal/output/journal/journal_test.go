package journal_test

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/harness/internal/output/trace/tracetest"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

const sampleJournal = "../../replay/testdata/huncho-journal.jsonl"

type sample struct {
	States []jsontext.Value
	Hashes []struct {
		Value  jsontext.Value
		SHA256 string
	}
}

func readSample(t *testing.T) sample {
	var vectors struct{ JournalSample sample }
	if err := json.Unmarshal(must.Get(os.ReadFile("../../../../scenarios/testdata/decisions.json")), &vectors); err != nil {
		t.Fatal(err)
	}
	return vectors.JournalSample
}

func TestHashVectors(t *testing.T) {
	hashes := readSample(t).Hashes
	if len(hashes) != 4 {
		t.Fatalf("read %d vectors", len(hashes))
	}
	for _, v := range hashes {
		if got := must.Get(journal.Hash(string(v.Value))); got != v.SHA256 {
			t.Errorf("%s hashes to %s, want %s", v.Value, got, v.SHA256)
		}
	}
	// JavaScript reads both as one number.
	if must.Get(journal.Hash(`[9007199254740993]`)) != must.Get(journal.Hash(`[9007199254740992.0]`)) {
		t.Error("a long whole number kept digits that JavaScript loses")
	}
}

// objects decodes a journal, and puts the number of a record's line in place of its id.
func objects(t *testing.T, text []byte) (records []map[string]any) {
	lines := map[any]int{}
	for line := range bytes.Lines(text) {
		var r map[string]any
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		if id := must.Get(uuid.Parse(r["id"].(string))); id.Version() != 4 || lines[r["id"]] != 0 {
			t.Errorf("the id %v is repeated, or no random UUID", id)
		}
		records = append(records, r)
		lines[r["id"]] = len(records)
		delete(r, "about")
		delete(r, "runId")
	}
	for _, r := range records {
		for _, key := range []string{"id", "parentId"} {
			if id, ok := r[key]; ok {
				r[key] = lines[id]
			}
		}
	}
	return records
}

func TestSampleStatesGiveSampleJournal(t *testing.T) {
	var roots, pages []journal.Record
	must.Get(journal.Read(sampleJournal, func(_ int, r *journal.Record) error {
		if r.ParentID == "" {
			roots = append(roots, *r)
		} else {
			pages = append(pages, *r)
		}
		return nil
	}))
	script := tracetest.Script{Scenario: scenarios.Options{Scenario: "../../replay/testdata/racks.yaml"}}
	for i, state := range readSample(t).States {
		script.Scenario.Inputs = append(script.Scenario.Inputs, state)
		script.Due = append(script.Due, time.Duration(i)*5*time.Second)
	}
	script.Reply = func(n int, a gateway.Attempt) (*gateway.Reply, time.Duration) {
		answers, wake := must.Get(wire.ParseAnswers(a.Questions[:2], roots[n].Answers)), wire.BooleanAnswer(0)
		if i := slices.IndexFunc(pages, func(r journal.Record) bool { return r.ParentID == roots[n].ID }); i >= 0 {
			wake = must.Get(wire.ParseAnswers(jev.Questions{{ID: "wake", Question: a.Questions[2].Question}}, pages[i].Answers))[0]
		}
		return &gateway.Reply{Status: 200, Model: a.Model, Answers: append(answers, wake), Usage: gateway.Usage{Input: 230, Output: 3}}, time.Duration(roots[n].Millis) * time.Millisecond
	}
	var out bytes.Buffer
	script.Run(journal.NewWriter(&out))
	want := objects(t, must.Get(os.ReadFile(sampleJournal)))
	if diff := cmp.Diff(want, objects(t, out.Bytes())); diff != "" || len(want) != 17 {
		t.Errorf("%d records (-want +got):\n%s", len(want), diff)
	}
}

func TestOnlyDecisionsThatSucceedAreWritten(t *testing.T) {
	var out bytes.Buffer
	tracetest.Script{
		Scenario: scenarios.Options{Scenario: "support"}, Due: []time.Duration{0, time.Second},
		Reply: func(n int, _ gateway.Attempt) (*gateway.Reply, time.Duration) {
			if n == 1 {
				return &gateway.Reply{Status: 400}, time.Millisecond
			}
			return &gateway.Reply{Status: 200, Answers: []jev.Answer{wire.BooleanAnswer(0.9)}, Usage: gateway.Usage{Input: 100 * n}}, time.Duration(n) * time.Millisecond
		},
	}.Run(journal.NewWriter(&out))
	var got [][]any
	for _, r := range objects(t, out.Bytes()) {
		got = append(got, []any{r["huncho"], r["parentId"], r["ms"], r["usage"].(map[string]any)["inputTokens"], r["t"]})
	}
	const at = "2026-10-01T09:00:01.005Z"
	if diff := cmp.Diff([][]any{{"support.escalate", 2, 3.0, 300.0, at}, {"support.route", nil, 2.0, 200.0, at}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
