package wire

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

var sdkHeaders = http.Header{"Ai-Gateway-Protocol-Version": {"0.0.1"}, "Ai-Model-Id": {"typesafe-ai/jev"}}.Get

// A servedExchange is a recorded request and its response.
type servedExchange struct {
	file    string
	wire    *Wire
	Request struct {
		Path string
		Body jsontext.Value
	}
	Response struct {
		Status int
		Body   jsontext.Value
	}
}

func servedExchanges(t testing.TB, pattern string) (exchanges []servedExchange) {
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		x := servedExchange{file: filepath.Base(file)}
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &x)
		}
		if err != nil {
			t.Fatal(err)
		}
		x.wire = At(x.Request.Path)
		exchanges = append(exchanges, x)
	}
	return exchanges
}

func servedTree(t *testing.T, body []byte) (tree map[string]any) {
	t.Helper()
	if err := json.Unmarshal(body, &tree); err != nil {
		t.Fatalf("%v: %s", err, body)
	}
	return tree
}

// serveAgain checks that a recorded reply comes out the same when it is read and written again.
func serveAgain(t *testing.T, x servedExchange, ignored ...string) {
	request, refusal := new(RequestDecoder).Decode(x.wire, sdkHeaders, x.Request.Body)
	if refusal != nil {
		t.Fatalf("%s: %s", x.file, refusal.Message)
	}
	var reply gateway.Reply
	new(ReplyDecoder).Decode(&reply, x.wire, request.Questions, 200, x.Response.Body)
	if reply.Model == "" {
		reply.Model = request.Model
	}
	got := x.wire.AppendReply(nil, request, &reply, Stamp{Time: time.Now()})
	ignored = append(ignored, "generationId", "startTime", "endTime")
	ignore := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return slices.Contains(ignored, key) })
	if diff := cmp.Diff(servedTree(t, x.Response.Body), servedTree(t, got), ignore); diff != "" {
		t.Errorf("%s: %s", x.file, diff)
	}
}

func TestServeWhatTheSDKsAccepted(t *testing.T) {
	usual := map[int]*Refusal{503: RefusalOf(503), 529: RefusalOf(529), 429: TokenRateExceeded}
	exchanges := servedExchanges(t, "testdata/served/*.json")
	if len(exchanges) == 0 {
		t.Fatal("no exchanges")
	}
	for _, x := range exchanges {
		if x.Response.Status == 200 {
			left := []string{"gateway"} // what the recording stub kept short or left out
			if x.wire == Decision {
				left = append(left, "model")
			}
			serveAgain(t, x, left...)
			continue
		}
		body, status := x.wire.AppendRefusal(nil, usual[x.Response.Status])
		if diff := cmp.Diff(servedTree(t, x.Response.Body), servedTree(t, body)); diff != "" || status != x.Response.Status {
			t.Errorf("%s: status %d: %s", x.file, status, diff)
		}
	}
}

func TestServeWhatTheServiceSent(t *testing.T) {
	exchanges := servedExchanges(t, "../../../shared/captures/live-*.json")
	if len(exchanges) == 0 {
		t.Skip("no live captures")
	}
	for _, x := range exchanges {
		left := []string{"fallbacksAvailable", "planningReasoning", "inferenceCost", "inputInferenceCost", "outputInferenceCost"}
		if x.wire == VercelTypeSafe {
			left = append(left, "gateway") // cut from the capture
		}
		serveAgain(t, x, left...)
	}
}

func TestServeRefusesAsTheServiceDoes(t *testing.T) {
	const noul, boolean = `{"type":"noul","instructions":"?"}`, `{"type":"boolean","instructions":"?"}`
	asking := func(q string) string { return `{"model":"m","state":"s","questions":{"q":` + q + `}}` }
	options := make([]string, 256)
	for i := range options {
		options[i] = fmt.Sprintf(`"o%d":null`, i)
	}
	tooMany := asking(`{"type":"choice","criteria":{` + strings.Join(options, ",") + `}}`)
	const vague = `{"detail":{"error_type":"api_usage_error","message":"Invalid request."}}`
	var d RequestDecoder
	for _, c := range []struct {
		wire   *Wire
		body   string
		status int
		want   string
	}{
		{TypeSafe, `{"providerOptions":{},` + asking(noul)[1:], 400, vague},
		{TypeSafe, asking(boolean), 400, vague},
		{TypeSafe, asking(`{"type":"rank"}`), 400, vague},
		{TypeSafe, tooMany, 400, `{"detail":"Too many choices. Must have at most 255 choices."}`},
		{VercelTypeSafe, tooMany, 400, `{"detail":"Too many choices. Must have at most 255 choices."}`},
		{TypeSafe, asking(`{"type":"score","criteria":[1,2,3,4,5,6,7,8,9,10,11]}`), 400, `{"detail":"Too many score levels. Must have at most 10 levels."}`},
		{TypeSafe, asking(`{"type":"choice","criteria":{}}`), 400, `{"detail":"Choice question must have at least one choice: q"}`},
		{TypeSafe, asking(`{"type":"noul"}`), 400, `{"detail":"Noul question must have criteria or instructions: q"}`},
		{TypeSafe, `{"model":"m","state":null}`, 422, `{"detail":[{"type":"missing","loc":["body","state"],"msg":"Field required","input":{"model":"m","state":null}}]}`},
		{TypeSafe, `{"state":"s"}`, 422, `["body","model"]`},
		{TypeSafe, `{"model":"m","state":"s","questions":{}}`, 422, `["body","questions"]`},
		{VercelTypeSafe, `{"model":"m"}`, 400, `{"message":"Invalid request: state is missing or empty","error_type":"invalid_request"}`},
		{Vercel, asking(noul), 400, `want boolean, choice or score","type":"invalid_request_error"}}`},
		{Vercel, asking(boolean + `,"q":` + boolean), 400, "duplicate"},
		{Vercel, asking(boolean) + "{}", 400, "more after"},
		{Vercel, asking(boolean) + " {", 400, "more after"},
		{Vercel, asking(boolean) + "\x00", 400, "more after"},
		{Vercel, strings.Replace(asking(boolean), `"q"`, "\"\xff\"", 1), 400, "not UTF-8"},
		{Vercel, asking(boolean)[:50], 400, "not valid JSON"},
		{Vercel, `{"model":"m","state":5}`, 400, "a string, an object or an array"},
		{Vercel, `[]`, 400, "not a JSON object"},
		{Evaluation, `{"stateParts":[{"type":"text","text":"s"}]}`, 400, "state is missing"},
		{Decision, `{"stateParts":[{"type":"file","data":"AA=="}]}`, 400, "only text and json parts"},
	} {
		_, refusal := d.Decode(c.wire, sdkHeaders, []byte(c.body))
		if refusal == nil {
			t.Errorf("%s took %.100s", c.wire.Name, c.body)
			continue
		}
		if body, status := c.wire.AppendRefusal(nil, refusal); status != c.status || !strings.Contains(string(body), c.want) {
			t.Errorf("%s %.100s: got %d %s, want %d %s", c.wire.Name, c.body, status, body, c.status, c.want)
		}
	}
}

func TestServeStateParts(t *testing.T) {
	for parts, want := range map[string]string{
		`{"type":"text","text":"hi"}`:                                `"hi"`,
		`{"type":"json","value":{"b":1, "a":2}}`:                     `{"a":2,"b":1}`,
		`{"type":"text","text":"hi"},{"type":"json","value":[true]}`: `["hi",[true]]`,
	} {
		r, refusal := new(RequestDecoder).Decode(Decision, sdkHeaders, []byte(`{"stateParts":[`+parts+`],"questions":{"q":{"type":"boolean","instructions":"?"}}}`))
		if refusal != nil || r.State.Canonical != want {
			t.Errorf("%s: %+v %+v", parts, r, refusal)
		}
	}
}

func TestServeRemembersQuestionsInBoundedMemory(t *testing.T) {
	var d RequestDecoder
	decode := func(instructions string) *jev.Question {
		body := []byte(`{"state":"s","questions":{"q":{"type":"boolean","instructions":"` + instructions + `"}}}`)
		r, _ := d.Decode(Evaluation, sdkHeaders, body)
		clear(body)
		return r.Questions[0].Question
	}
	if first, second := decode("same"), decode("same"); first != second || string(first.Instructions) != `"same"` {
		t.Errorf("%p, then %p with %q", first, second, first.Instructions)
	}
	const size = 50_000
	for i := range 150 {
		decode(fmt.Sprint(i, strings.Repeat("x", size)))
	}
	if held := 2 * size * len(d.byText); held > questionCacheBytes || len(d.byText) > 150 {
		t.Errorf("it holds %d bytes in %d questions", held, len(d.byText))
	}
}

// Whatever comes in, what goes out is JSON, and a reply is one that the client accepts.
func FuzzDecodeRequest(f *testing.F) {
	for _, x := range servedExchanges(f, "testdata/served/*.json") {
		body := x.Request.Body.Clone()
		if err := body.Compact(); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(slices.Index(All, x.wire)), []byte(body))
	}
	var d RequestDecoder
	f.Fuzz(func(t *testing.T, wire uint8, body []byte) {
		w := All[int(wire)%len(All)]
		r, refusal := d.Decode(w, sdkHeaders, body)
		if refusal != nil {
			if out, status := w.AppendRefusal(nil, refusal); !jsontext.Value(out).IsValid() || status/100 != 4 {
				t.Fatalf("%d %s", status, out)
			}
			return
		}
		var sent, got gateway.Reply
		for _, q := range r.Questions {
			a := BooleanAnswer(0.25)
			if q.Type != jev.Boolean {
				a = SpreadAnswer(q.Type, append(make([]float64, len(q.Options)-1), 1))
			}
			sent.Answers = append(sent.Answers, a)
		}
		out := w.AppendReply(nil, r, &sent, Stamp{Time: time.Now()})
		new(ReplyDecoder).Decode(&got, w, r.Questions, 200, out)
		if diff := cmp.Diff(sent.Answers, got.Answers); diff != "" || !jsontext.Value(out).IsValid() {
			t.Fatalf("%s\n%s", out, diff)
		}
	})
}

func TestTokenEstimatesAreNearTheServicesBills(t *testing.T) {
	exchanges := servedExchanges(t, "../../../shared/captures/live-*.json")
	if len(exchanges) == 0 {
		t.Skip("no live captures")
	}
	for _, x := range exchanges {
		request, _ := new(RequestDecoder).Decode(x.wire, sdkHeaders, x.Request.Body)
		var reply gateway.Reply
		new(ReplyDecoder).Decode(&reply, x.wire, request.Questions, 200, x.Response.Body)
		estimate, billed := request.EstimateTokens(), reply.Usage.Input
		t.Logf("%s: estimated %d, billed %d", x.file, estimate, billed)
		if math.Abs(float64(estimate)/float64(billed)-1) > 0.08 || request.TokenCeiling() < billed {
			t.Errorf("%s: the ceiling is %d", x.file, request.TokenCeiling())
		}
	}
}
