package mockgateway

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway/internal/model"
	"github.com/jevprobe/probe/mockgateway/internal/server"
)

func serve(t testing.TB, p *Profile) *Server {
	s := must.Get(Listen("127.0.0.1:0", p, 1, nil))
	t.Cleanup(s.Close)
	return s
}

// serveWithin is serve, with limits that a test reaches sooner.
func serveWithin(t *testing.T, p *Profile, limits server.Limits) *Server {
	s := must.Get(server.Listen("127.0.0.1:0", limits, func(l *loop.Loop) *model.Model { return model.New(l, p, 1, nil) }))
	t.Cleanup(s.Close)
	return s
}

const maxBodySize = 4 << 20

// A rawClient is one connection, on which a test writes whatever it likes.
type rawClient struct {
	net.Conn
	reader *bufio.Reader
}

func dial(t testing.TB, s *Server) *rawClient {
	c := must.Get(net.Dial("tcp", strings.TrimPrefix(s.URL(), "http://")))
	t.Cleanup(func() { c.Close() })
	_ = c.SetDeadline(time.Now().Add(time.Minute))
	return &rawClient{c, bufio.NewReader(c)}
}

func post(path, body string, headers ...string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: mock\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n%s",
		path, len(body), strings.Join(append(headers, ""), "\r\n"), body)
}

func get(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: mock\r\n\r\n" }

func bodyOf(r *jev.Request) string { return string(wire.Vercel.AppendRequest(nil, r)) }

var evenCall = post(wire.Vercel.Path, bodyOf(request(1)))

func (c *rawClient) send(text string) *rawClient {
	must.Get(io.WriteString(c, text))
	return c
}

type received struct {
	status int
	header http.Header
	body   string
	err    error
}

func (c *rawClient) receive() received {
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return received{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return received{response.StatusCode, response.Header, string(body), err}
}

func (r received) want(t *testing.T, status int, text string) {
	t.Helper()
	if r.err != nil || r.status != status || !strings.Contains(r.body, text) {
		t.Errorf("got %d %.300s (%v), want %d with %s", r.status, r.body, r.err, status, text)
	}
}

// await yields until the server's goroutines have made the condition true.
func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

func TestServerAnswersAsTheModelDoes(t *testing.T) {
	p := parsed("answers: {accuracy: 0.6}\nfaults: [errors: {rate: 0.5}]")
	c := dial(t, serve(t, p))
	for i := range 40 {
		a := gateway.Attempt{Request: request(i, even, team), Luck: uint64(1000 - i)}
		want := ask(p, 1, a)[0]
		got := c.send(post(wire.Vercel.Path, bodyOf(a.Request), fmt.Sprintf("%s: %x", wire.LuckHeader, a.Luck))).receive()
		if !want.OK() {
			got.want(t, 503, want.Message)
			continue
		}
		got.want(t, 200, fmt.Sprintf(`"even":{"type":"boolean","probability":%v},"team":{"type":"choice","choice":%q`,
			want.Answers[0].Value, team.Options[want.Answers[1].Pick]))
	}
}

func TestReplyIsNeverEarly(t *testing.T) {
	c := dial(t, serve(t, parsed("latency: {median: 20ms}")))
	start := time.Now()
	c.send(evenCall).receive().want(t, 200, "answers")
	if took := time.Since(start); took < 20*ms {
		t.Errorf("it took %v", took)
	}
}

func TestHangingUpFreesTheLoad(t *testing.T) {
	s := serve(t, parsed("faults: [capacity: {slots: 1, queue: 0}, hang: {rate: 1, time: 1h}]"))
	first := dial(t, s).send(evenCall)
	await(t, "the first arrives", func() bool { return s.Counts().InFlight == 1 })
	first.Close()
	await(t, "the first is abandoned", func() bool { return s.Counts().ByOutcome["abandoned"] == 1 })
	// Of two more, one gets the slot and hangs; only the other is refused.
	statuses := make(chan int, 2)
	for range 2 {
		c := dial(t, s).send(evenCall)
		go func() { statuses <- c.receive().status }()
	}
	if got := <-statuses; got != 503 {
		t.Errorf("status %d", got)
	}
	s.Close()
	if diff := cmp.Diff(map[string]int64{"abandoned": 2, "503": 1}, s.Counts().ByOutcome); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsOverHTTP(t *testing.T) {
	for fault, holds := range map[string]func(received) bool{
		"reset: {rate: 1}":          func(r received) bool { return r.status == 0 && r.err != nil },
		"cut_off: {rate: 1}":        func(r received) bool { return r.status == 200 && r.body != "" && r.err != nil },
		"not_json: {rate: 1}":       func(r received) bool { return r.status == 200 && strings.HasPrefix(r.body, "<html>") },
		"missing_answer: {rate: 1}": func(r received) bool { return strings.Contains(r.body, `"answers":{},`) },
		"out_of_range: {rate: 1}":   func(r received) bool { return strings.Contains(r.body, `"probability":1.2}`) },
		"outage: {status: 529}":     func(r received) bool { return r.status == 529 },
	} {
		if got := dial(t, serve(t, parsed("faults: ["+fault+"]"))).send(evenCall).receive(); !holds(got) {
			t.Errorf("%s: %+v", fault, got)
		}
	}
	c := dial(t, serve(t, parsed("faults: [rate_limit: {requests: 1, per: 1000h}]")))
	c.send(evenCall).receive().want(t, 200, "answers")
	if got := c.send(evenCall).receive(); got.status != 429 || len(got.header.Get("Retry-After")) != len("3600000") {
		t.Errorf("%+v", got)
	}
	s, start := serve(t, parsed("faults: [slow_connect: {time: 30ms}]")), time.Now()
	if dial(t, s).send(evenCall).receive(); time.Since(start) < 30*ms {
		t.Error("a new connection was not slow")
	}
}

func TestWaysToSendABody(t *testing.T) {
	c := dial(t, serve(t, &Profile{}))
	body := bodyOf(request(1))
	compressed := must.Get(zstd.NewWriter(nil)).EncodeAll([]byte(body), nil)
	c.send(post(wire.Vercel.Path+"?x=1", string(compressed), "Content-Encoding: zstd")).receive().want(t, 200, "answers")
	c.send(fmt.Sprintf("POST /v1/evaluate HTTP/1.1\r\nHost: mock\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(body), body))
	c.receive().want(t, 200, "answers")

	c.send(strings.TrimSuffix(post(wire.Vercel.Path, body, "Expect: 100-continue"), body)).receive().want(t, 100, "")
	c.send(body).receive().want(t, 200, "answers")

	c.send(evenCall + get("/health") + evenCall)
	for _, want := range []string{"answers", "ok", "answers"} {
		c.receive().want(t, 200, want)
	}
	c.send(post(wire.Vercel.Path, body, "Connection: close")).receive().want(t, 200, "answers")
	if _, err := c.reader.ReadByte(); err != io.EOF {
		t.Errorf("after Connection: close: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	s := serve(t, &Profile{})
	sdk := []string{"ai-gateway-protocol-version: 0.0.1", "ai-model-id: openai/gpt"}
	packed := must.Get(zstd.NewWriter(nil)).EncodeAll(bytes.Repeat([]byte{' '}, 2*maxBodySize), nil)
	huge := &jev.Request{Model: "jev-latest", State: jev.TextState(strings.Repeat("word ", 35_000)), Questions: jev.Questions{even}}
	for _, c := range []struct {
		request string
		status  int
		text    string
	}{
		{"hello\r\n\r\n", 400, "not valid HTTP"},
		{get("/"), 404, "/v1/evaluate"},
		{get(wire.Vercel.Path), 405, "POST"},
		{post("/health", "{}"), 405, "GET"},
		{post(wire.Vercel.Path, "{"), 400, "invalid_request_error"},
		{post(wire.Vercel.Path, "{}", "Cookie: "+strings.Repeat("a", 9000)), 431, "8 KiB"},
		{"POST /v1/evaluate HTTP/1.1\r\nHost: mock\r\nContent-Length: 99999999999\r\n\r\n", 413, "4 MiB"},
		{post(wire.Vercel.Path, strings.Repeat(" ", maxBodySize+1)), 413, "4 MiB"},
		{post(wire.Vercel.Path, string(packed), "Content-Encoding: zstd"), 413, "4 MiB"},
		{post(wire.Vercel.Path, "{}", "Content-Encoding: zstd"), 400, "decompressed"},
		{post(wire.Vercel.Path, "{}", "Content-Encoding: rar"), 415, "zstd"},
		{post(wire.Decision.Path, bodyOf(request(1))), 400, `"Unsupported gateway protocol version","type":"invalid_request_error","code":400`},
		{post(wire.Evaluation.Path, bodyOf(request(1)), sdk...), 404, "model_not_found"},
		{post(wire.TypeSafe.Path, `{"model":"jev-x","state":"s","questions":{"q":{"type":"noul","instructions":"?"}}}`), 400, "Unknown model: jev-x"},
		{post(wire.TypeSafe.Path, string(wire.TypeSafe.AppendRequest(nil, huge))), 400, `{"detail":{"error_type":"max_tokens_exceeded"}}`},
	} {
		dial(t, s).send(c.request).receive().want(t, c.status, c.text)
	}
	if got := s.Counts(); got.InFlight != 0 || got.Attempts != 10 {
		t.Errorf("%+v", got)
	}
}

func TestSlowRequestIsRefusedButIdleConnectionIsKept(t *testing.T) {
	s := serveWithin(t, &Profile{}, server.Limits{Timeout: 200 * ms})
	idle := dial(t, s)
	inHeader, inBody := dial(t, s).send(evenCall[:30]), dial(t, s).send(evenCall[:len(evenCall)-1])
	inHeader.receive().want(t, 408, "to arrive")
	inBody.receive().want(t, 408, "to arrive")
	idle.send(get("/v1/models")).receive().want(t, 200, "jev-latest")
}

func TestCountsAddUp(t *testing.T) {
	s := serve(t, parsed("latency: {median: 1ms, sigma: 1}\nfaults: [errors: {rate: 0.3}]"))
	want := Counts{Connections: 9, Attempts: 400, ByOutcome: map[string]int64{}, ByWire: map[string]int64{"vercel": 400}}
	var mu sync.Mutex
	var clients sync.WaitGroup
	for range 8 {
		c := dial(t, s)
		clients.Go(func() {
			for range 50 {
				status := c.send(evenCall).receive().status
				mu.Lock()
				want.ByOutcome[fmt.Sprint(status)]++
				mu.Unlock()
			}
		})
	}
	clients.Wait()
	want.Questions, want.InputTokens = want.ByOutcome["200"], 276*want.ByOutcome["200"]
	var got Counts
	if err := json.Unmarshal([]byte(dial(t, s).send(get("/counts")).receive().body), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestShutdownLetsAttemptsEnd(t *testing.T) {
	s := serve(t, parsed("latency: {median: 100ms}"))
	dial(t, s)
	busy := dial(t, s).send(evenCall)
	await(t, "it arrives", func() bool { return s.Counts().Attempts == 1 })
	var shutdown sync.WaitGroup
	shutdown.Go(func() { s.Shutdown(t.Context()) })
	busy.receive().want(t, 200, "answers")
	busy.Close()
	shutdown.Wait()
	if got := s.Counts().ByOutcome["200"]; got != 1 {
		t.Errorf("%d answered", got)
	}
}

func TestShutdownGivesUpOnAHangAndLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	s := serve(t, parsed("faults: [hang: {rate: 1}]"))
	dial(t, s).send(evenCall)
	dial(t, s).send(evenCall + evenCall)
	await(t, "both arrive", func() bool { return s.Counts().InFlight == 2 })
	ctx, cancel := context.WithTimeout(t.Context(), 10*ms)
	defer cancel()
	s.Shutdown(ctx)
	if got := s.Counts(); got.InFlight != 0 || got.ByOutcome["abandoned"] < 2 {
		t.Errorf("%+v", got)
	}
	await(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestLargeBodiesShareABudget(t *testing.T) {
	// A compressed body reserves the most that it could come to, so two of these fill the budget.
	s := serveWithin(t, parsed("faults: [hang: {rate: 1}]"), server.Limits{Timeout: 500 * ms, BodyBytes: 2 * maxBodySize})
	packed := must.Get(zstd.NewWriter(nil)).EncodeAll([]byte(bodyOf(request(1))+strings.Repeat(" ", maxBodySize/2)), nil)
	large := post(wire.Vercel.Path, string(packed), "Content-Encoding: zstd")
	refusals := make(chan received, 3)
	var clients []*rawClient
	for range 3 {
		c := dial(t, s).send(large)
		clients = append(clients, c)
		go func() { refusals <- c.receive() }()
	}
	(<-refusals).want(t, 503, "too many large requests")
	for _, c := range clients {
		c.Close()
	}
	await(t, "the others are abandoned", func() bool { return s.Counts().InFlight == 0 })
	// One that is read at all has had its share of the budget.
	dial(t, s).send(post(wire.Vercel.Path, "{}", "Content-Encoding: zstd")).receive().want(t, 400, "decompressed")
}

func TestEachWireTakesItsServicesModelsAndFields(t *testing.T) {
	s := serve(t, &Profile{})
	ask := func(w *wire.Wire, model, member string) received {
		r := &jev.Request{Model: model, State: jev.TextState("s"), Questions: jev.Questions{even}}
		body := "{" + member + string(w.AppendRequest(nil, r)[1:])
		return dial(t, s).send(post(w.Path, body, "ai-gateway-protocol-version: 0.0.1", "ai-model-id: "+model)).receive()
	}
	const (
		vercel     = " typesafe-ai/jev typesafe-ai/jev-1.14.0"
		typeSafe   = " jev-latest jev-preview jev-1.13.0"
		openRouter = " typesafe/jev-1.13 ~typesafe/jev-latest typesafe/jev-1.13-20260917"
	)
	for w, served := range map[*wire.Wire]string{
		wire.Evaluation: vercel, wire.Decision: vercel, wire.Vercel: vercel, wire.VercelTypeSafe: vercel + typeSafe,
		wire.TypeSafe: typeSafe, wire.OpenRouter: openRouter, wire.OpenRouterTypeSafe: openRouter + typeSafe,
	} {
		for model := range strings.FieldsSeq(vercel + typeSafe + openRouter + " openai/gpt jev-latest-x") {
			got, want := ask(w, model, ""), slices.Contains(strings.Fields(served), model)
			if (got.status == 200) != want || !want && !strings.Contains(got.body, "Unknown model") {
				t.Errorf("%s on %s: %d %s", model, w.Name, got.status, got.body)
			}
		}
	}
	const extra = `"session_id":"s1","user":"u","provider":null,`
	ask(wire.OpenRouter, "typesafe/jev-1.13", extra).want(t, 200, `"input_tokens":274,"output_tokens":20,"cost":0.000011508}`)
	ask(wire.OpenRouterTypeSafe, "jev-latest", extra).want(t, 200, `"cost":`)
	ask(wire.TypeSafe, "jev-latest", extra).want(t, 400, "Invalid request.")
}

func TestTheLongContextHeaderRaisesTheLimits(t *testing.T) {
	s := serve(t, &Profile{})
	for tokens, status := range map[int]int{250_000: 200, 270_000: 400} {
		r := &jev.Request{Model: "jev-latest", State: jev.TextState(strings.Repeat("数", tokens)), Questions: jev.Questions{even}}
		c, body := dial(t, s), string(wire.TypeSafe.AppendRequest(nil, r))
		c.send(post(wire.TypeSafe.Path, body, "typesafe-danger-zone-long-context: true")).receive().want(t, status, "")
		c.send(post(wire.TypeSafe.Path, body)).receive().want(t, 400, "max_tokens_exceeded")
		if ask(&Profile{LongContext: true}, 1, gateway.Attempt{Request: r})[0].Status != status {
			t.Errorf("a simulation differs at %d tokens", tokens)
		}
	}
}

func TestRepliesHaveTheHeadersThatHTTPRequires(t *testing.T) {
	s := serve(t, &Profile{})
	for request, allow := range map[string]string{
		evenCall: "", get("/health"): "", get("/"): "", get(wire.TypeSafe.Path): "POST", post("/counts", "{}"): "GET, HEAD",
	} {
		before := time.Now().Truncate(time.Second)
		header := dial(t, s).send(request).receive().header
		date, err := http.ParseTime(header.Get("Date"))
		if err != nil || date.Before(before) || date.After(time.Now()) || header.Get("Allow") != allow {
			t.Errorf("%.30q: %v", request, header)
		}
	}
}
