package recordfile

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// kept is a sink that copies its events.
type kept []record.Event

func (k *kept) Add(e record.Event) { *k = append(*k, e.Clone()) }

// oneCall is a whole run of one call, due at the instant due.
func oneCall(shard record.Shard, due time.Duration) []record.Event {
	id := int64(shard.Index)
	start := record.CallStart{Iteration: id, Node: "$", Due: due}
	return []record.Event{
		{Run: &record.Run{Format: record.Format, Seed: 7, Shard: shard, Scenario: record.Scenario{Questions: []record.Question{{Key: "<q>", Type: jev.Boolean, Options: []string{"false", "true"}}}}}},
		{IterationStart: &record.IterationStart{ID: id, Due: due}},
		{CallStart: &start},
		{Attempt: &record.Attempt{Request: 1, Number: 1, Iteration: id, Calls: []int64{0}, Questions: 1, Start: due, End: due + 10, Status: 200}},
		{Call: &record.Call{CallStart: start, End: due + 10, Outcome: record.OK, Request: 1, Attempts: 1, Parts: record.Parts{Wire: 10}, Answers: []record.Answer{{Question: "<q>", Pick: 1, Value: 0.7}}}},
		{Iteration: &record.Iteration{ID: id, Due: due, End: due + 10, Outcome: record.OK}},
		{End: &record.End{At: due + 10}},
	}
}

func encode(t testing.TB, events []record.Event) string {
	t.Helper()
	var out bytes.Buffer
	w := NewWriter(&out, func(err error) { t.Error(err) })
	for _, e := range events {
		w.Add(e)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func folder(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEventsComeBackAsWritten(t *testing.T) {
	want := oneCall(record.Shard{}, 5)
	text := encode(t, want)
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n\r\n"), strings.TrimSpace(text)} {
		var got kept
		if warnings, err := Read(&got, folder(t, saved)); err != nil || warnings != nil {
			t.Fatal(warnings, err)
		}
		if diff := cmp.Diff(want, []record.Event(got)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestALineIsItsEventAsJSON(t *testing.T) {
	for _, e := range append(oneCall(record.Shard{}, 5), record.Event{Node: &record.Node{Path: "$", Outcome: record.OK}}) {
		want, err := json.MarshalWithOption(e, json.DisableHTMLEscape())
		if got := encode(t, []record.Event{e}); err != nil || got != string(want)+"\n" {
			t.Errorf("got %s, want %s (%v)", got, want, err)
		}
	}
}

// Every field of every event is drawn, so one that the writer leaves out or misnames shows here.
func TestWriterKeepsToTheTagsOfEveryField(t *testing.T) {
	members := func(t *rapid.T, line []byte) (m map[string]any) {
		if err := stdjson.Unmarshal(line, &m); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		return m
	}
	var w Writer // one for all, so that the numbers it remembers meet others
	rapid.Check(t, func(t *rapid.T) {
		attempt, call := rapid.Make[record.Attempt]().Draw(t, "attempt"), rapid.Make[record.Call]().Draw(t, "call")
		attempt.Calls = append([]int64{}, attempt.Calls...)
		for _, e := range []record.Event{
			{IterationStart: new(rapid.Make[record.IterationStart]().Draw(t, "start"))}, {CallStart: &call.CallStart},
			{Attempt: &attempt}, {Call: &call}, {Node: new(rapid.Make[record.Node]().Draw(t, "node"))},
			{Iteration: new(rapid.Make[record.Iteration]().Draw(t, "iteration"))},
		} {
			got, _ := w.appendLine(nil, &e)
			want, _ := stdjson.Marshal(e)
			if diff := cmp.Diff(members(t, want), members(t, got)); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}
		}
	})
}

func TestOddValuesStayJSON(t *testing.T) {
	odd := []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 1e21, 1e-7}
	got := text(list(nil, "", odd, new(numbers).one), " ", "\xff\x00\n")
	if want := `[null,null,-0,1000000000000000000000,0.0000001] "` + "\uFFFD" + `\u0000\n"`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCutOffLastLineIsSkippedWithAWarning(t *testing.T) {
	text, _, _ := strings.Cut(encode(t, oneCall(record.Shard{}, 0)), `"answers"`)
	var got kept
	warnings, err := Read(&got, folder(t, text))
	if err != nil || len(got) != 4 || len(warnings) != 1 || !strings.Contains(warnings[0], "cut off") {
		t.Errorf("%d events, warnings %q, error %v", len(got), warnings, err)
	}
}

func TestDamageIsNamed(t *testing.T) {
	text := encode(t, oneCall(record.Shard{}, 0))
	for _, c := range []struct{ old, new, want string }{
		{`"format":1,`, `"format":2,"seed":"x",`, "record.jsonl:1: the record has format version 2"},
		{`{"run"`, `{"id"`, "record.jsonl:1: this is not the first line"},
		{`"calls":[0]`, `"calls":[0`, "record.jsonl:4: the line is damaged"},
		{`"pick":1`, `"pick":2`, "record.jsonl:5: the line is damaged"},
		{`"value":0.7`, `"value":7`, "record.jsonl:5: the line is damaged"},
		{`"outcome":"ok"`, `"outcome":"of"`, "record.jsonl:5: the line is damaged"},
		{`{"iteration":{`, `{"iteration":null,"x":{`, "record.jsonl:6: the line is damaged"},
		{`{"iteration":{`, `["iteration":{`, "record.jsonl:6: the line is damaged"},
		{text, text + text, "record.jsonl:8: there is more after"},
		{text, "", "is empty"},
	} {
		if _, err := Read(&kept{}, folder(t, strings.Replace(text, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestShardsMergeByTimeWithDistinctNumbers(t *testing.T) {
	first, second := folder(t, encode(t, oneCall(record.Shard{Index: 0, Count: 2}, 0))), folder(t, encode(t, oneCall(record.Shard{Index: 1, Count: 2}, 5)))
	var got kept
	if _, err := Read(&got, second, first); err != nil {
		t.Fatal(err)
	}
	a, b := oneCall(record.Shard{}, 0), oneCall(record.Shard{Index: 1}, 5)
	b[2].CallStart.ID, b[3].Attempt.Request, b[3].Attempt.Calls[0], b[4].Call.ID, b[4].Call.Request = 1, 2, 1, 1, 2
	want := []record.Event{a[0], a[1], a[2], b[1], b[2], a[3], a[4], a[5], b[3], b[4], b[5], b[6]}
	if diff := cmp.Diff(want, []record.Event(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWrongShardsAreNamed(t *testing.T) {
	shard := func(index int) string { return folder(t, encode(t, oneCall(record.Shard{Index: index, Count: 3}, 0))) }
	foreign := oneCall(record.Shard{Index: 2, Count: 3}, 0)
	foreign[0].Run.Seed++
	whole := folder(t, encode(t, oneCall(record.Shard{}, 0)))
	for want, dirs := range map[string][]string{
		"missing shard 1/3;":      {shard(0), shard(2)},
		"shard 1/3 is repeated":   {shard(0), shard(1), shard(1), shard(2)},
		"they differ in the seed": {shard(0), shard(1), folder(t, encode(t, foreign))},
		"is a whole run":          {whole, whole},
		"has no record.jsonl":     {t.TempDir()},
	} {
		if _, err := Read(&kept{}, dirs...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEventsReachTheDiskWithoutClose(t *testing.T) {
	in, out := io.Pipe()
	w := NewWriter(out, func(error) {})
	for _, e := range oneCall(record.Shard{}, 0)[1:3] {
		w.Add(e)
	}
	lines := make([]byte, 1000)
	if n, err := in.Read(lines); err != nil || !bytes.HasPrefix(lines[:n], []byte(`{"iteration_start"`)) {
		t.Errorf("read %q, %v", lines[:n], err)
	}
	in.Close()
	_ = w.Close()
}

func TestStuckDiskFailsARealTimeRun(t *testing.T) {
	in, out := io.Pipe()
	var failure error
	w := NewWriter(out, func(err error) { failure = err })
	big := record.Event{End: &record.End{Message: strings.Repeat("x", 1<<20)}}
	for range 2 * (spool.RealBacklog>>20 + 2) {
		w.Add(big)
	}
	in.Close()
	if err := w.Close(); !errors.Is(err, spool.ErrBacklog) || !errors.Is(failure, spool.ErrBacklog) {
		t.Errorf("Close gave %v and the callback %v", err, failure)
	}
}

func TestFailedDiskDoesNotHangASimulation(t *testing.T) {
	in, out := io.Pipe()
	in.Close()
	w := NewWriter(out, func(error) {})
	w.Add(record.Event{Run: &record.Run{Simulated: true}})
	for range 10 {
		w.Add(record.Event{End: &record.End{Message: strings.Repeat("x", spool.SimulatedBacklog)}})
	}
	if err := w.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestAWiresLetterIsReadAsItsName(t *testing.T) {
	stored, err := os.ReadFile("../../../cmd/probe/testdata/stored/v1/run/record.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{"C": "vercel", "D": "vercel-typesafe", "E": "typesafe", "openrouter": "openrouter"} {
		text := strings.Replace(string(stored), `"wire":"C"`, `"wire":"`+written+`"`, 1)
		r, err := NewReader(strings.NewReader(text), "record.jsonl")
		if err != nil {
			t.Fatal(err)
		}
		if r.Run.Target.Wire != want {
			t.Errorf("%s was read as %q, want %q", written, r.Run.Target.Wire, want)
		}
	}
}
