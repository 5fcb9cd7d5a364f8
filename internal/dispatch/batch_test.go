package dispatch_test

import (
	"os"
	"strconv"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func readVectors[T any](t *testing.T, name string) []T {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []T }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d cases, %v", len(file.Cases), err)
	}
	return file.Cases
}

type batchVector struct {
	Name    string
	Options struct {
		Batch          *bool
		WindowMs       millis
		MaxQuestions   int
		MaxConcurrency *int
	}
	Calls []struct {
		ID, Model        string
		AtMs, CancelAtMs millis
		State            json.RawMessage
		Questions        int
		Batch            *bool
	}
	Replies []int
	Expect  struct {
		Requests []wantRequest
		Calls    []wantCall
	}
}

type wantRequest struct {
	SendMs, EndMs          millis
	Members, WireIDs       []string
	Attempt, Questions     int
	Model, BatchID, Result string
}

type wantCall struct {
	ID, Outcome               string
	DoneMs, LatencyMs         millis
	Attempts, Status          int
	InputTokens, OutputTokens float64
	Batch                     struct {
		ID              string
		Size, Questions int
	}
}

func TestBatchingVectors(t *testing.T) {
	for _, v := range readVectors[batchVector](t, "batching.json") {
		t.Run(v.Name, func(t *testing.T) {
			r := newRig(t, client.Options{
				Retry: "jevchain", Jitter: new(0.0), NoBatching: v.Options.Batch != nil && !*v.Options.Batch,
				Window: v.Options.WindowMs.duration(), MaxQuestions: v.Options.MaxQuestions, MaxInFlight: v.Options.MaxConcurrency,
			}, 0)
			r.script = statuses(v.Replies...)
			var calls []*dispatch.Call
			turns := map[millis][]*dispatch.Call{}
			for _, spec := range v.Calls {
				c := r.call(string(spec.State), spec.Questions)
				c.Node, c.Model, c.Alone = spec.ID, spec.Model, spec.Batch != nil && !*spec.Batch
				calls, turns[spec.AtMs] = append(calls, c), append(turns[spec.AtMs], c)
				if spec.CancelAtMs > 0 {
					r.loop.At(spec.CancelAtMs.duration(), c.Cancel)
				}
			}
			for at, calls := range turns {
				r.askAt(at.duration(), calls...)
			}
			r.loop.Run()

			if diff := cmp.Diff(v.Expect.Requests, r.requestRows(calls)); diff != "" {
				t.Errorf("requests (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(v.Expect.Calls, r.callRows(calls), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
		})
	}
}

func batchID(b dispatch.Batch) string {
	if b.Number == 0 {
		return ""
	}
	return "batch_" + strconv.Itoa(b.Number)
}

func (r *rig) requestRows(calls []*dispatch.Call) (rows []wantRequest) {
	tries := map[*jev.Request]int{}
	for _, e := range r.sent {
		row := wantRequest{SendMs: inMillis(e.start), EndMs: inMillis(e.end), Model: e.Model, Questions: len(e.Questions), Result: e.result}
		var batch dispatch.Batch
		for _, c := range calls {
			if r.packedIn[c.ID] == e.Request {
				batch, row.Members = r.results[c.ID].Batch, append(row.Members, c.Node)
			}
		}
		tries[e.Request]++
		row.Attempt, row.BatchID = tries[e.Request], batchID(batch)
		for _, q := range e.Questions {
			if len(e.Questions) <= 8 {
				row.WireIDs = append(row.WireIDs, q.ID)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *rig) callRows(calls []*dispatch.Call) (rows []wantCall) {
	for _, c := range calls {
		got, result := r.calls[c.ID], r.results[c.ID]
		row := wantCall{ID: c.Node, Outcome: string(got.Outcome), DoneMs: inMillis(got.End)}
		switch {
		case got.Cause == record.NoQuestions:
			row.Outcome = "no_questions"
		case got.Outcome == record.Failed:
			row.Status = result.Status
		case got.Outcome == record.OK:
			row.Attempts, row.LatencyMs = result.Attempts, inMillis(result.End-result.Closed)
			row.InputTokens, row.OutputTokens = result.InputTokens, result.OutputTokens
			row.Batch.ID, row.Batch.Size, row.Batch.Questions = batchID(result.Batch), result.Batch.Size, result.Batch.Questions
		}
		rows = append(rows, row)
	}
	return rows
}
