package wire

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/jevtest"
	"github.com/jevprobe/probe/jev"
)

// An exchange is a captured request and its response.
type exchange struct {
	wire      *Wire
	questions jev.Questions
	status    int
	body      []byte
}

func readExchange(t testing.TB, path string) exchange {
	t.Helper()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !filepath.IsLocal(path) {
		t.Skip("the live captures are not beside the repository")
	}
	var capture struct {
		Request struct {
			Path string
			Body struct{ Questions json.RawMessage }
		}
		Response struct {
			Status int
			Body   json.RawMessage
		}
	}
	if err := errors.Join(err, json.Unmarshal(data, &capture)); err != nil {
		t.Fatal(err)
	}
	x := exchange{wire: Ending(capture.Request.Path, Spoken()), status: capture.Response.Status, body: capture.Response.Body}
	if x.wire == nil {
		x.wire = Vercel // the AI SDK's wires answer in its shape
	}
	if x.questions, err = jevtest.ParseQuestions(capture.Request.Body.Questions); err != nil {
		t.Fatal(err)
	}
	return x
}

func (x exchange) decode(d *ReplyDecoder) (r gateway.Reply) {
	d.Decode(&r, x.wire, x.questions, x.status, x.body)
	return r
}

func TestDecodeCaptures(t *testing.T) {
	const live, sdk, ms = "../../../shared/captures/live-", "testdata/replies/sdk-", time.Millisecond
	yes := func(p, confidence float64) jev.Answer { return jev.Answer{Pick: 1, Value: p, Confidence: confidence} }
	pull := jev.Answer{Probabilities: []float64{0.99, 0.01}, Confidence: 0.98}
	billing := jev.Answer{Probabilities: []float64{1, 0, 0}, Confidence: 1}
	three := []jev.Answer{
		yes(0.97, 0.94),
		{Probabilities: []float64{0.9, 0.07, 0.03}, Confidence: 0.85},
		{Pick: 1, Value: 1.2, Probabilities: []float64{0.1, 0.6, 0.3}, Confidence: 0.4},
	}
	var shared ReplyDecoder // so that anything left from one reply shows in another
	for path, want := range map[string]gateway.Reply{
		live + "a": {Status: 200, Usage: gateway.Usage{Input: 389, Output: 70}, Cost: 0.000016338, HasCost: true, Provider: 286 * ms, Answers: []jev.Answer{
			billing, {Pick: 1, Value: 1.05, Probabilities: []float64{0.13, 0.69, 0.18}, Confidence: 0.54}, yes(0.99, 0.98)}},
		live + "b": {Status: 200, Model: "typesafe-ai/jev", Usage: gateway.Usage{Input: 460, Output: 65}, Cost: 0.00001932, HasCost: true, Provider: 149 * ms, Answers: []jev.Answer{
			pull, yes(0.79, 0.58), {Pick: 3, Value: 2.62, Probabilities: []float64{0.08, 0.03, 0.06, 0.83}, Confidence: 0.64}}},
		live + "c": {Status: 200, Model: "typesafe-ai/jev", Usage: gateway.Usage{Input: 408, Output: 51}, Cost: 0.000017136, HasCost: true, Provider: 134 * ms, Answers: []jev.Answer{pull, yes(0.79, 0.58)}},
		live + "d": {Status: 200, Model: "jev-latest", Usage: gateway.Usage{Input: 408, Output: 51}, Answers: []jev.Answer{pull, yes(0.8, 0.6)}},
		live + "e": {Status: 200, Model: "jev-1.13.0", Usage: gateway.Usage{Input: 389, Output: 70}, Answers: []jev.Answer{
			billing, {Pick: 1, Value: 1.08, Probabilities: []float64{0.14, 0.64, 0.22}, Confidence: 0.47}, yes(0.98, 0.96)}},

		sdk + "a-three-questions": {Status: 200, Usage: gateway.Usage{Input: 380, Output: 68}, Cost: 0.00001596, HasCost: true, Answers: three},
		sdk + "d-three-questions": {Status: 200, Model: "typesafe-ai/jev", Usage: gateway.Usage{Input: 380, Output: 68}, Cost: 0.00001596, HasCost: true, Answers: three},
		sdk + "e-three-questions": {Status: 200, Model: "jev-1.13.0", Usage: gateway.Usage{Input: 380, Output: 68}, Answers: three},
		sdk + "a-503-retries":     {Status: 503, Message: "Service temporarily unavailable. Please try again shortly."},
		sdk + "b-429-retry-after": {Status: 429, Message: "The upstream provider is currently experiencing high demand. Please retry shortly."},
		sdk + "e-529-retries":     {Status: 529, Message: "We are currently experiencing high traffic and cannot process your request. Please try again later."},
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if diff := cmp.Diff(want, readExchange(t, path+".json").decode(&shared), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func FuzzDecodeReply(f *testing.F) {
	paths, _ := filepath.Glob("testdata/replies/*.json")
	for _, path := range paths {
		x := readExchange(f, path)
		f.Add(x.wire.snakeCase, x.status, x.body)
	}
	known := readExchange(f, "testdata/replies/sdk-a-three-questions.json")
	f.Fuzz(func(t *testing.T, typeSafe bool, status int, body []byte) {
		x := exchange{Vercel, known.questions, status, body}
		if typeSafe {
			x.wire = TypeSafe
		}
		var d ReplyDecoder
		r := x.decode(&d)
		if r.OK() != (len(r.Answers) == len(x.questions)) || r.OK() != (r.Message == "") || min(r.Usage.Input, r.Usage.Output, int(r.Provider)) < 0 {
			t.Fatalf("the reply contradicts itself: %+v", r)
		}
		for i, a := range r.Answers {
			options := len(x.questions[i].Options)
			inRange := a.Pick >= 0 && a.Pick < options && a.Value >= 0 && a.Value <= float64(options-1) && a.Confidence >= 0 && a.Confidence <= 1
			for _, p := range a.Probabilities {
				inRange = inRange && p >= 0 && p <= 1
			}
			if !inRange {
				t.Fatalf("answer %d is out of range: %+v", i, a)
			}
		}
		if diff := cmp.Diff(known.decode(new(ReplyDecoder)), known.decode(&d)); diff != "" {
			t.Fatalf("the body changed how the next is read:\n%s", diff)
		}
		if diff := cmp.Diff(r, x.decode(&d)); diff != "" {
			t.Fatalf("the last body changed how this one is read:\n%s", diff)
		}
	})
}

func BenchmarkDecodeReply(b *testing.B) {
	for _, name := range []string{"a-parity", "a-three-questions", "e-three-questions"} {
		x := readExchange(b, "testdata/replies/sdk-"+name+".json")
		if err := (*jsontext.Value)(&x.body).Compact(); err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			var d ReplyDecoder
			b.ReportAllocs()
			for b.Loop() {
				x.decode(&d)
			}
		})
	}
}

func TestRequestIsWhatTheSDKSends(t *testing.T) {
	for _, path := range []string{"testdata/replies/sdk-d-three-questions.json", "testdata/replies/sdk-e-three-questions.json"} {
		x := readExchange(t, path)
		data, _ := os.ReadFile(path)
		var capture struct{ Request struct{ Body map[string]any } }
		err := json.Unmarshal(data, &capture)
		state, _ := json.Marshal(capture.Request.Body["state"])
		request := &jev.Request{Model: capture.Request.Body["model"].(string), State: jev.State{JSON: string(state)}, Questions: x.questions}
		var got map[string]any
		if err := errors.Join(err, json.Unmarshal(x.wire.AppendRequest(nil, request), &got)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(capture.Request.Body, got); diff != "" {
			t.Errorf("%s (-SDK +ours)\n%s", path, diff)
		}
	}
}

func TestEnding(t *testing.T) {
	for path, want := range map[string]*Wire{
		"/v1/evaluate": Vercel, "/proxy/typesafe/v1/systemone": VercelTypeSafe, "/api/v1/systemone/": TypeSafe, "/api/alpha/decisions": OpenRouter, "/v1": nil, "": nil,
	} {
		if got := Ending(path, Spoken()); got != want {
			t.Errorf("%q: got %v, want %v", path, got, want)
		}
	}
}

// The figures are those of live replies, which round to a hundredth.
func TestDerivedAnswers(t *testing.T) {
	for _, c := range []struct {
		got               jev.Answer
		pick              int
		value, confidence float64
	}{
		{BooleanAnswer(0.5), 1, 0.5, 0},
		{BooleanAnswer(0.1), 0, 0.1, 0.8},
		{SpreadAnswer(jev.Choice, []float64{0.01, 0.99}), 1, 0, 0.98},
		{SpreadAnswer(jev.Choice, []float64{0.5, 0.5}), 0, 0, 0},
		{SpreadAnswer(jev.Choice, []float64{1}), 0, 0, 1},
		{SpreadAnswer(jev.Score, []float64{0.13, 0.69, 0.18}), 1, 1.05, 0.54},
		{SpreadAnswer(jev.Score, []float64{0.08, 0.03, 0.06, 0.83}), 3, 2.64, 0.64},
	} {
		if a := c.got; a.Pick != c.pick || math.Abs(a.Value-c.value) > 0.006 || math.Abs(a.Confidence-c.confidence) > 0.006 {
			t.Errorf("got %+v, want pick %d, value %v, confidence %v", a, c.pick, c.value, c.confidence)
		}
	}
}
