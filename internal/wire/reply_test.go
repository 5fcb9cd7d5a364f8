package wire

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

func decodeBody(questions jev.Questions, status int, body string) gateway.Reply {
	return exchange{Vercel, questions, status, []byte(body)}.decode(new(ReplyDecoder))
}

func newQuestion(t *testing.T, kind jev.Type, options ...string) *jev.Question {
	t.Helper()
	q, err := jev.NewQuestion(kind, "Which?", options...)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestBadAnswerIsInvalidAndSparesItsNeighbours(t *testing.T) {
	boolean, choice, score := newQuestion(t, jev.Boolean), newQuestion(t, jev.Choice, "a", "é"), newQuestion(t, jev.Score, "low", "high")
	spread := func(probabilities string) string {
		return `"q":{"type":"choice","choice":"a","probabilities":` + probabilities + `}`
	}
	for _, c := range []struct {
		q            *jev.Question
		member, want string
	}{
		{boolean, `"other":{"type":"boolean","probability":1}`, "the reply has no answer to it"},
		{boolean, `"Q":{"type":"boolean","probability":1}`, "the reply has no answer to it"},
		{boolean, `"q":null`, `its type is "", not "boolean"`},
		{boolean, `"q":[{"type":"boolean","probability":1}]`, `its type is "", not "boolean"`},
		{boolean, `"q":{"type":"refusal"}`, "the model refused to answer it"},
		{boolean, `"q":{"type":"noul","noul":1}`, `its type is "noul", not "boolean"`},
		{boolean, `"q":{"type":"boolean"}`, `it has no number in "probability"`},
		{boolean, `"q":{"type":"boolean","probability":null}`, `it has no number in "probability"`},
		{boolean, `"q":{"type":"boolean","probability":"0.9"}`, `it has no number in "probability"`},
		{boolean, `"q":{"type":"boolean","probability":1.2}`, "its probability is 1.2, outside 0 to 1"},
		{boolean, `"q":{"type":"boolean","probability":-0.01}`, "its probability is -0.01, outside 0 to 1"},
		{boolean, `"q":{"type":"boolean","probability":1844674407370955161.7}`, "its probability is 1.8446744073709553e+18, outside 0 to 1"},
		{boolean, `"q":{"type":"boolean","probability":1e999}`, "its probability is +Inf, outside 0 to 1"},
		{boolean, `"q":{"type":"boolean","probability":1},"q":{"type":"boolean","probability":0}`, ""},
		{boolean, `"\u0071":{"probability":0,"extra":{"type":1},"type":"boolean"}`, ""},
		{choice, spread(`{"\u00e9":0.25,"a":0.75}`), ""},
		{choice, spread(`null`), "its probabilities are not an object"},
		{choice, spread(`{"a":1}`), `it has no probability for "é"`},
		{choice, spread(`{"a":1,"é":0,"c":0}`), `it gives a probability to "c", which was not offered`},
		{choice, spread(`{"a":1,"é":0,"a":1}`), ""},
		{choice, spread(`{"a":1.2,"é":-0.2}`), `its probability for "a" is 1.2, outside 0 to 1`},
		{choice, spread(`{"a":0,"é":0}`), "its probabilities add up to 0, not 1"},
		{choice, spread(`{"a":1,"é":0},"confidence":7`), ""},
		{choice, `"q":{"type":"choice","choice":"c","probabilities":{"a":1,"é":0}}`, `its choice is "c", which was not offered`},
		{choice, `"q":{"type":"choice","probabilities":{"a":1,"é":0}}`, "it has no choice"},
		{score, `"q":{"type":"score","score":1}`, ""},
		{choice, `"q":{"type":"choice","choice":"é"}`, ""},
		{choice, spread(`{"a":0.49,"é":0.5}`), ""},
		{choice, spread(`{"a":0.05,"é":0.95}`), `it chose "a" at 0.05, beside "é" at 0.95`},
		{score, `"q":{"type":"score","score":0.99,"probabilities":{"0":0,"1":1}}`, ""},
		{score, `"q":{"type":"score","score":0,"probabilities":{"0":0,"1":1}}`, "its score is 0, but its probabilities come to 1"},
		{score, `"q":{"type":"score","probabilities":{"0":0,"1":1}}`, `it has no number in "score"`},
		{score, `"q":{"type":"score","score":2,"probabilities":{"0":0,"1":1}}`, "its score is 2, outside 0 to 1"},
		{score, `"q":{"type":"score","score":1,"probabilities":{"1":0,"2":1}}`, `it gives a probability to "2", which was not offered`},
	} {
		questions := jev.Questions{{ID: "before", Question: boolean}, {ID: "q", Question: c.q}, {ID: "after", Question: boolean}}
		r := decodeBody(questions, 200, `{"answers":{"after":{"type":"boolean","probability":0.9},`+c.member+`,"before":{"type":"boolean","probability":0.1}}}`)
		if !r.OK() {
			t.Errorf("%s: %+v", c.member, r)
		} else if a := r.Answers; a[1].Invalid != c.want || a[0].Value != 0.1 || a[2].Value != 0.9 {
			t.Errorf("%s: got %+v, want %q between 0.1 and 0.9", c.member, a, c.want)
		}
	}
}

func TestSumTolerance(t *testing.T) {
	for _, c := range []struct {
		options int
		sum     float64
		valid   bool
	}{
		{2, 0.99, true}, {2, 1.01, true}, {2, 0.989, false}, {2, 1.02, false},
		{3, 0.99, true}, {3, 0.98, false}, {4, 0.98, true}, {40, 1.18, true}, {40, 1.21, false}, {77, 0.62, true}, {77, 0.61, false},
		{255, 0.01, true}, {255, 0, false},
	} {
		var options, members []string
		for i := range c.options {
			options = append(options, strconv.Itoa(i))
			members = append(members, fmt.Sprintf(`"%d":%v`, i, c.sum/float64(c.options)))
		}
		questions := jev.Questions{{ID: "q", Question: newQuestion(t, jev.Choice, options...)}}
		a := decodeBody(questions, 200, `{"answers":{"q":{"type":"choice","choice":"1","probabilities":{`+strings.Join(members, ",")+`}}}}`).Answers[0]
		if (a.Invalid == "") != c.valid || c.valid && a.Pick != 1 {
			t.Errorf("%d options that add up to %v: %+v", c.options, c.sum, a)
		}
	}
}

func TestAnswersComeInRequestOrder(t *testing.T) {
	var d ReplyDecoder
	for _, n := range []int{3, 100, 40} {
		var questions jev.Questions
		members := make([]string, n)
		for i, place := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
			id := strconv.Itoa(n - i)
			questions = append(questions, jev.Named{ID: id, Question: newQuestion(t, jev.Boolean)})
			members[place] = fmt.Sprintf(`%q:{"type":"noul","noul":%v}`, id, float64(i)/100)
		}
		r := exchange{TypeSafe, questions, 200, []byte(`{"answers":{` + strings.Join(members, ",") + `}}`)}.decode(&d)
		for i := range questions {
			if a := r.Answers[i]; a.Invalid != "" || a.Value != float64(i)/100 {
				t.Errorf("answer %d of %d is %+v", i, n, a)
			}
		}
	}
}

func TestUndecodableSuccessIsABadResponse(t *testing.T) {
	questions := jev.Questions{{ID: "q", Question: newQuestion(t, jev.Boolean)}}
	for body, want := range map[string]string{
		``:                             "the response is not JSON: the body is empty",
		`<p>Welcome</p>`:               "the response is not JSON: <p>Welcome</p>",
		`{"answers":{"q":{"type":"bo`:  `the response is not JSON: {"answers":{"q":{"type":"bo`,
		`{"answers":{}} {}`:            `the response is not JSON: {"answers":{}} {}`,
		`null`:                         "the response has no answers: null",
		`{"answers":[]}`:               `the response has no answers: {"answers":[]}`,
		`{"error":{"message":"Busy"}}`: "the response has no answers: Busy",
	} {
		if r := decodeBody(questions, 200, body); r.Fault != gateway.BadResponse || r.Message != want || r.Answers != nil {
			t.Errorf("%s: got %+v, want %q", body, r, want)
		}
	}
}

func TestOptionalParts(t *testing.T) {
	questions := jev.Questions{{ID: "q", Question: newQuestion(t, jev.Choice, "a", "b")}}
	tries := func(list string) string {
		return `"providerMetadata":{"gateway":{"routing":{"modelAttempts":[{"providerAttempts":[` + list + `]}]}}}`
	}
	var d ReplyDecoder
	for _, c := range []struct {
		members    string
		tokens     int
		provider   time.Duration
		confidence float64
	}{
		{tries(`{"startTime":1000,"endTime":1030},{"startTime":1040,"endTime":1140}`), 0, 130 * time.Millisecond, 0.5},
		{tries(`{"endTime":1030},{"startTime":1040}`), 0, 0, 0.5},
		{`"providerMetadata":{"typesafe":{"confidence":{"z":1,"q":0.51}}},"usage":{"input_tokens":7}`, 7, 0, 0.51},
		{`"usage":"none","model":5,"providerMetadata":[]`, 0, 0, 0.5},
		{`"usage":{"inputTokens":-3},"providerMetadata":null`, 0, 0, 0.5},
		{`"usage":{"inputTokens":1e30}`, 0, 0, 0.5},
	} {
		body := `{` + c.members + `,"answers":{"q":{"type":"choice","choice":"a","probabilities":{"a":0.75,"b":0.25}}}}`
		r := exchange{Vercel, questions, 200, []byte(body)}.decode(&d)
		if !r.OK() || r.Usage.Input != c.tokens || r.Provider != c.provider || r.Answers[0].Confidence != c.confidence {
			t.Errorf("%s: %+v", c.members, r)
		}
	}
}

func TestFailureMessages(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":"Slow down"}`:                                  "Slow down",
		`{"message":"Bad model","error_type":"invalid_request"}`: "Bad model",
		`{"detail":{"error_type":"max_tokens_exceeded"}}`:        "max_tokens_exceeded",
		`{"detail":"Too many choices."}`:                         "Too many choices.",
		`{"detail":[{"loc":["body","state"],"msg":"Field required","input":"private"},{"msg":"Empty"}]}`: "state: Field required; Empty",
		`<html><head><title>502 Bad Gateway</title></head></html>`:                                       "502 Bad Gateway",
		"upstream timed out\n": "upstream timed out",
		`{"code":7}`:           `{"code":7}`,
		``:                     "the body is empty",
	} {
		if r := decodeBody(nil, 400, body); r.Message != want || r.Cause() != "400" || r.OK() || r.NotJSON == strings.HasPrefix(body, "{") {
			t.Errorf("%s: got %+v, want %q", body, r, want)
		}
	}
}

func TestParseRetryAfter(t *testing.T) {
	const ignored = -1
	now := time.Date(2026, 10, 21, 7, 28, 0, 0, time.UTC)
	for headers, want := range map[[2]string]time.Duration{
		{"", "2"}: 2 * time.Second, {"", " 0 "}: 0, {"", "1.5"}: 1500 * time.Millisecond,
		{"250", "9"}: 250 * time.Millisecond, {"soon", "9"}: 9 * time.Second,
		{"", "Wed, 21 Oct 2026 07:28:30 GMT"}: 30 * time.Second,
		{"", strings.Repeat("9", 400)}:        365 * 24 * time.Hour,

		{"", ""}: ignored, {"", "-1"}: ignored, {"-1", ""}: ignored, {"", "NaN"}: ignored, {"Inf", "0x10"}: ignored, {"", "120junk"}: ignored,
		{"", "Wed, 41 Oct 2026 07:28:30 GMT"}: ignored, {"", "Wed, 21 Oct 2026 07:27:00 GMT"}: -time.Minute,
	} {
		if got, ok := ParseRetryAfter(headers[0], headers[1], now); ok != (want != ignored) || ok && got != want {
			t.Errorf("%q: got %v, %v, want %v", headers, got, ok, want)
		}
	}
}

func TestTheStatedBillIsReadOnEveryWireAndStatus(t *testing.T) {
	type bill struct {
		tokens int
		cost   float64
		stated bool
	}
	var d ReplyDecoder // shared, so that one bill would show in the next
	for members, want := range map[string]bill{
		`"usage":{"inputTokens":3000},"providerMetadata":{"gateway":{"cost":"0.00045"}}`:   {3000, 0.00045, true},
		`"usage":{"input_tokens":3000},"provider_metadata":{"gateway":{"cost":"0.00045"}}`: {3000, 0.00045, true},
		`"usage":{"input_tokens":300,"cost":4.5e-5}`:                                       {300, 0.000045, true},
		`"providerMetadata":{"gateway":{"cost":"0","marketCost":"0.00001596"}}`:            {0, 0, true},
		`"model":7,"usage":{"cost":"0.5"}`:                                                 {0, 0.5, true},
		`"usage":{"input_tokens":300}`:                                                     {300, 0, false},
		`"usage":{"cost":null}`:                                                            {},
		`"usage":{"cost":-1}`:                                                              {},
		`"usage":{"cost":"NaN"}`:                                                           {},
		`"usage":{"cost":1e999}`:                                                           {},
		`"usage":{"cost":{"total":1}}`:                                                     {},
	} {
		for _, w := range All {
			for _, status := range []int{200, 400, 504} {
				for _, rest := range []string{`"answers":{}`, `"error":{"message":"Too slow"}`} {
					r := exchange{w, nil, status, []byte("{" + rest + "," + members + "}")}.decode(&d)
					if (bill{r.Usage.Input, r.Cost, r.HasCost}) != want {
						t.Errorf("%s, %d, %s: got %+v, want %+v", w.Name, status, members, r, want)
					}
				}
			}
		}
	}
}

func TestTheStatedConfidenceIsKeptOnEveryWire(t *testing.T) {
	questions := jev.Questions{
		{ID: "c", Question: newQuestion(t, jev.Choice, "a", "b")}, {ID: "s", Question: newQuestion(t, jev.Score, "low", "high")},
	}
	sent := gateway.Reply{Answers: []jev.Answer{ // no formula gives these
		{Probabilities: []float64{0.9, 0.1}, Confidence: 0.33}, {Value: 0.1, Probabilities: []float64{0.9, 0.1}, Confidence: 0.44},
	}}
	for _, w := range All {
		body := w.AppendReply(nil, &jev.Request{Questions: questions}, &sent, Stamp{Time: time.Now()})
		if diff := cmp.Diff(sent.Answers, exchange{w, questions, 200, body}.decode(new(ReplyDecoder)).Answers); diff != "" {
			t.Errorf("%s: %s", w.Name, diff)
		}
	}
	got := decodeBody(questions, 200, `{"answers":{"c":{"type":"choice","choice":"b"},"s":{"type":"score","score":0.7}},
		"providerMetadata":{"typesafe":{"confidence":{"c":0.33,"s":7}}}}`)
	if diff := cmp.Diff([]jev.Answer{{Pick: 1, Confidence: 0.33}, {Pick: 1, Value: 0.7}}, got.Answers); diff != "" {
		t.Errorf("without probabilities: %s", diff)
	}
}
