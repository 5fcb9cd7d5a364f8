package harness_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/transport"
)

const (
	appKey   = "vck_7d1f0b3a9c5e2468"
	appState = "Card 4111 was charged twice"
	appAsk   = `{"model":"typesafe-ai/jev","state":"` + appState +
		`","questions":{"q":{"type":"boolean","instructions":"Refund?"}}}`
	appReply = `{"answers":{"q":{"type":"boolean","probability":0.9}},"usage":{"inputTokens":300},` +
		`"providerMetadata":{"gateway":{"cost":"0.25"}}}`
)

// capturing starts a capture. Its stop gives the summary.
func capturing(t *testing.T, c harness.CaptureConfig) (url string, stop func() *reports.Summary) {
	ctx, cancel := context.WithCancel(t.Context())
	ready, ended := make(chan string), make(chan error, 1)
	c.Ready = func(url string, _ record.Run) { ready <- url }
	var result *harness.Result
	go func() {
		var err error
		result, err = harness.Capture(ctx, c)
		ended <- err
	}()
	stop = func() *reports.Summary {
		cancel()
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		return result.Summary
	}
	select {
	case url = <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	return url, stop
}

func inFrontOf(t *testing.T, handler http.HandlerFunc) harness.CaptureConfig {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return harness.CaptureConfig{Target: transport.Options{Target: server.URL}, Out: t.TempDir()}
}

// A replyHead is a reply without its body.
type replyHead struct {
	StatusCode int
	Header     http.Header
}

// sendRaw sends a request's head as it is written, so that no client adds to it.
func sendRaw(t *testing.T, url, head string, body []byte) (*replyHead, []byte, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go fmt.Fprintf(conn, "%s\r\nContent-Length: %d\r\n\r\n%s", head, len(body), body)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return &replyHead{response.StatusCode, response.Header}, reply, err
}

const appHead = "POST /v1/evaluate HTTP/1.1\r\nHost: app\r\nAuthorization: Bearer " + appKey

func TestCapturePassesBytesUnchanged(t *testing.T) {
	ask, reply, large := []byte(appAsk), []byte(appReply), bytes.Repeat([]byte("0123456789"), 500_000)
	rows := []struct {
		line, encoding string
		ask, reply     []byte
	}{
		{"POST /v1/evaluate", "", ask, reply},
		{"POST /v1/evaluate?a=%zz;b", "gzip", fasthttp.AppendGzipBytes(nil, ask), fasthttp.AppendGzipBytes(nil, reply)},
		{"POST /v1/evaluate", "zstd", fasthttp.AppendZstdBytes(nil, ask), fasthttp.AppendZstdBytes(nil, reply)},
		{"POST /v1/evaluate", "", []byte("\xff{"), []byte("\x00<")},
		{"POST /v1/evaluate", "", large, large},
		{"PUT //other/a%2Fb/../c?", "", large, reply},
		{"GET /v1/evaluate", "", nil, reply},
	}
	var next atomic.Int32
	url, stop := capturing(t, inFrontOf(t, func(w http.ResponseWriter, r *http.Request) {
		row := rows[next.Add(1)-1]
		body, _ := io.ReadAll(r.Body)
		r.Header.Del("Content-Length")
		want := http.Header{"X-Forwarded-For": {"a", "b"}, "Content-Encoding": {row.encoding}}
		if r.Method+" "+r.RequestURI != row.line || !bytes.Equal(body, row.ask) || !reflect.DeepEqual(r.Header, want) {
			t.Errorf("%s came as %s %s with %v and %d bytes", row.line, r.Method, r.RequestURI, r.Header, len(body))
		}
		w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
		w.Header().Set("Content-Encoding", row.encoding)
		_, _ = w.Write(row.reply)
	}))
	for _, row := range rows {
		head := row.line + " HTTP/1.1\r\nHost: app\r\nX-Forwarded-For: a\r\nX-Forwarded-For: b\r\nContent-Encoding: "
		response, got, err := sendRaw(t, url, head+row.encoding, row.ask)
		if err != nil {
			t.Fatalf("%s: %v", row.line, err)
		}
		response.Header.Del("Content-Length")
		if !bytes.Equal(got, row.reply) ||
			!reflect.DeepEqual(response.Header, http.Header{"Content-Encoding": {row.encoding}}) {
			t.Errorf("%s was answered with %v and %d bytes", row.line, response.Header, len(got))
		}
	}
	s := stop()
	if s.Calls.Total != 5 || s.Capture.Unreadable != 2 || s.Capture.Other != 2 ||
		s.Tokens.Input-s.Tokens.Estimated != 900 {
		t.Errorf("calls %d, tokens %+v, capture %+v", s.Calls.Total, s.Tokens, s.Capture)
	}
}

func TestCaptureStreams(t *testing.T) {
	url, stop := capturing(t, inFrontOf(t, func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		for lines := bufio.NewScanner(r.Body); lines.Scan(); _ = control.Flush() {
			fmt.Fprintln(w, lines.Text())
		}
	}))
	defer stop()
	body, say := io.Pipe()
	defer say.Close()
	go fmt.Fprintln(say, "first")
	response, err := http.Post(url+"/v1/chat", "text/plain", body)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if line, _ := bufio.NewReader(response.Body).ReadString('\n'); line != "first\n" {
		t.Errorf("got %q while both bodies were open", line)
	}
}

func TestCaptureReachesOnlyItsTarget(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("another was reached")
	}))
	defer other.Close()
	c := inFrontOf(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
	})
	c.Target.Target += "/team/v1/evaluate"
	url, stop := capturing(t, c)
	defer stop()
	host := other.Listener.Addr().String()
	for _, path := range []string{"/v1/evaluate", "/team/v1/evaluate", other.URL + "/v1/evaluate"} {
		response, _, err := sendRaw(t, url, "POST "+path+" HTTP/1.1\r\nHost: "+host, []byte(appAsk))
		if err != nil || response.Header.Get("Location") != other.URL+"/team/v1/evaluate" {
			t.Errorf("%s: %v, %v", path, response, err)
		}
	}
	response, _, err := sendRaw(t, url, "CONNECT "+host+" HTTP/1.1\r\nHost: "+host, nil)
	if err != nil || response.StatusCode != 405 {
		t.Errorf("CONNECT: %v, %v", response, err)
	}
}

func TestCaptureStoresNoKeyAndNoState(t *testing.T) {
	echoes := []string{
		"HTTP/1.1 400 No\r\n\r\n" + `{"error":{"message":"` + appKey + appState + `"}}`,
		"HTTP/1.1 200 OK\r\n\r\n" + appKey + appState,
		"HTTP/1.1 200 OK\r\n\r\n" + `{"model":"` + appKey + `",` + appReply[1:],
		"HTTP/1.1 200 OK\r\n\r\n" + `{"answers":{"q":{"type":"` + appKey + `"}}}`,
		appKey + appState + "\r\n\r\n",
	}
	for _, keep := range []bool{false, true} {
		var next atomic.Int32
		c := inFrontOf(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+appKey {
				t.Error("the key was not passed on")
			}
			_, _ = io.Copy(io.Discard, r.Body)
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, echoes[next.Add(1)-1])
			conn.Close()
		})
		c.KeepStates, c.GroupBy = keep, "Authorization"
		url, stop := capturing(t, c)
		for range echoes {
			_, _, _ = sendRaw(t, url, appHead, []byte(appAsk))
		}
		if s := stop(); s.Attempts.Total != 5 || s.Calls.OK != 1 {
			t.Errorf("%d attempts, %d calls ok", s.Attempts.Total, s.Calls.OK)
		}
		for _, name := range []string{"record.jsonl", "traffic.jsonl", "summary.json", "report.html"} {
			text := string(contentOf(t, filepath.Join(c.Out, name)))
			if strings.Contains(text, appKey[4:12]) ||
				strings.Contains(text, "Card 4111") != (keep && name == "traffic.jsonl") {
				t.Errorf("keeping states %v, %s is wrong about the key or the state", keep, name)
			}
		}
	}
}

func TestCaptureReadsEveryWire(t *testing.T) {
	url, stop := capturing(t, harness.CaptureConfig{Mock: steady(0)})
	for _, w := range wire.All {
		head := "POST " + w.Path + " HTTP/1.1\r\nHost: app\r\nAi-Gateway-Protocol-Version: 0.0.1\r\nAi-Model-Id: " + w.Model
		body := strings.Replace(appAsk, "typesafe-ai/jev", w.Model, 1)
		if strings.Contains(w.Name, "typesafe") || w == wire.OpenRouter {
			body = strings.Replace(body, "boolean", "noul", 1)
		}
		_, _, _ = sendRaw(t, url, head, []byte(body))
	}
	if s := stop(); s.Calls.OK != int64(len(wire.All)) || s.Capture.Unreadable > 0 || s.Tokens.Estimated > 0 {
		t.Errorf("calls %d ok, capture %+v, tokens %+v", s.Calls.OK, s.Capture, s.Tokens)
	}
}

func TestCapturePutsFaultsInFrontOfAnyTarget(t *testing.T) {
	for fault, want := range map[string]struct {
		second, cause string // what the application gets, and what the report calls it
		reached       int32
	}{
		"outage: {status: 529}":              {"529 ", "529", 0},
		"rate_limit: {requests: 1, per: 1h}": {"429 3600", "429", 1},
		"reset: {rate: 1}":                   {"broken", "connection", 0},
		"cut_off: {rate: 1}":                 {"broken", "connection", 0},
		"not_json: {rate: 1}":                {"200 ", "bad response", 0},
		"hang: {rate: 1, time: 10ms}":        {"200 ", "200", 2},
	} {
		var reached atomic.Int32
		c := inFrontOf(t, func(w http.ResponseWriter, _ *http.Request) {
			reached.Add(1)
			fmt.Fprint(w, appReply)
		})
		c.Mock.Faults = []string{fault}
		url, stop := capturing(t, c)
		_, _, _ = sendRaw(t, url, appHead, []byte(appAsk))
		response, _, err := sendRaw(t, url, appHead, []byte(appAsk))
		got := "broken"
		if err == nil {
			got = fmt.Sprint(response.StatusCode, " ", response.Header.Get("Retry-After"))
		}
		s := stop()
		billed := 0.25 * float64(want.reached)
		if got != want.second || reached.Load() != want.reached || s.Attempts.ByStatus[want.cause] == 0 ||
			float64(s.Cost) != billed {
			t.Errorf("%s: got %q, with %d at the target, attempts %v and cost %v", fault, got, reached.Load(),
				s.Attempts.ByStatus, s.Cost)
		}
	}
}

func TestCaptureSaysWhenTheTargetIsDown(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	url, stop := capturing(t, harness.CaptureConfig{Target: transport.Options{Target: gone.URL}})
	response, body, err := sendRaw(t, url, appHead, []byte(appAsk))
	if err != nil || response.StatusCode != 502 || !strings.Contains(string(body), "connecting to") {
		t.Errorf("%v, %s", err, body)
	}
	if s := stop(); s.Calls.Failed != 1 || s.Failures[0].Cause != "unreachable" || s.Cost != 0 {
		t.Errorf("failures %v, cost %v", s.Failures, s.Cost)
	}
}

func TestCaptureRefusesBadSettings(t *testing.T) {
	local := transport.Options{Target: "http://127.0.0.1:1"}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for want, c := range map[string]harness.CaptureConfig{
		"want a host and a port":    {Listen: "8788"},
		"want a loopback address":   {Listen: "0.0.0.0:0"},
		"the name of a header":      {GroupBy: "a: b"},
		"has a password or a query": {Target: transport.Options{Target: "http://u:p@127.0.0.1:1"}},
		"adds no key":               {Target: transport.Options{Target: local.Target, KeyEnv: "KEY"}},
		"cannot go with a real":     {Target: local, Mock: mockgateway.Options{Profile: "direct"}},
		"cannot change the answers": {Target: local,
			Mock: mockgateway.Options{Faults: []string{"out_of_range: {rate: 1}"}}},
		"calls.p96": {Require: []string{"calls.p96x<1s"}},
	} {
		c.Out = filepath.Join(t.TempDir(), "app")
		_, err := harness.Capture(ended, c)
		_, made := os.Stat(c.Out)
		if !strings.Contains(fmt.Sprint(cmp.Or(err, made)), want) || !errors.Is(made, os.ErrNotExist) {
			t.Errorf("got %v; want %q, and no folder", err, want)
		}
	}
}

func TestCaptureKeepsUpWithConnections(t *testing.T) {
	arrived, hungUp := make(chan struct{}), make(chan struct{})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch r.URL.RawQuery {
		case "hang":
			close(arrived)
			<-r.Context().Done()
			close(hungUp)
		case "cut":
			fmt.Fprint(w, appReply[:9])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		default:
			if string(body) == appAsk {
				fmt.Fprint(w, appReply)
			}
		}
	}))
	defer server.Close()
	ca := saved(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE",
		Bytes: server.Certificate().Raw})))
	url, stop := capturing(t, harness.CaptureConfig{Target: transport.Options{Target: server.URL, CA: ca}})
	post := func(ctx context.Context, query string) (string, error) {
		chunked := io.MultiReader(strings.NewReader(appAsk))
		request, _ := http.NewRequestWithContext(ctx, "POST", url+"/v1/evaluate?"+query, chunked)
		request.Header.Set("Expect", "100-continue")
		request.Header.Set("Traceparent", query)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return string(body), err
	}
	for range 3 {
		if body, err := post(t.Context(), "whole"); body != appReply {
			t.Errorf("got %q, %v", body, err)
		}
	}
	if body, err := post(t.Context(), "cut"); body != appReply[:9] || err == nil {
		t.Errorf("a reply that was cut off came as %q, %v", body, err)
	}
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		<-arrived
		hangUp()
	}()
	_, _ = post(ctx, "hang")
	<-hungUp
	s := stop()
	if got := fmt.Sprint(s.Attempts.ByStatus, s.Attempts.Cold.Count); got != "map[200:3 abandoned:1 connection:1] 1" {
		t.Errorf("the attempts, and those that were cold, are %s", got)
	}
}

func TestCaptureOutlivesTheTargetsIdleConnection(t *testing.T) {
	closed := make(chan struct{})
	url, stop := capturing(t, inFrontOf(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 204 No Content\r\n\r\n")
		_ = conn.(*net.TCPConn).CloseWrite()
		_, _ = io.Copy(io.Discard, conn)
		closed <- struct{}{}
	}))
	defer stop()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for in, i := bufio.NewReader(conn), 0; i < 3; i++ {
		fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: app\r\n\r\n")
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			t.Fatalf("request %d: %v", i, err)
		}
		response.Body.Close()
		<-closed
	}
}

func TestCapturePassesAnUpgrade(t *testing.T) {
	const switched = "HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: echo\r\n\r\n"
	url, stop := capturing(t, inFrontOf(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, switched)
		_, _ = io.CopyN(conn, buffered, 4)
	}))
	defer stop()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: app\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\nping")
	if got, err := io.ReadAll(conn); string(got) != switched+"ping" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAReplaySaysWhatItsCaptureLacks(t *testing.T) {
	c := inFrontOf(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, appReply) })
	url, stop := capturing(t, c)
	for _, body := range []string{appAsk, "not JSON", "nor this"} {
		_, _, _ = sendRaw(t, url, appHead, []byte(body))
	}
	stop()
	path := filepath.Join(c.Out, "traffic.jsonl")
	whole := string(contentOf(t, path))
	calls, _, _ := strings.Cut(whole, `{"end"`)
	for text, want := range map[string]string{
		whole:                           "left out 2 calls that it could not read",
		calls:                           "cut short or is still running",
		calls + `{"call":{"id`:          "cut short: its last line",
		calls + `{"end":{"missed":40}}`: "left out 40 attempts that came too fast",
		calls + `{"end":{}}`:            "",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, scenario := range []string{"", "parity"} {
			replay := harness.Config{Load: harness.Load{Traffic: c.Out}}
			replay.Scenario.Scenario = scenario
			s, _ := replayCalls(t, replay)
			notes := strings.Join(s.Notes, "\n")
			if !strings.Contains(notes, want) || strings.Contains(notes, "left out") != (want != "") {
				t.Errorf("want %q in the notes:\n%s", want, notes)
			}
		}
	}
}

func TestAReplaySaysWhenItsClientIsAssumed(t *testing.T) {
	c := inFrontOf(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, appReply) })
	url, stop := capturing(t, c)
	_, _, _ = sendRaw(t, url, appHead, []byte(appAsk))
	stop()
	for _, preset := range []string{"", "none"} {
		replay := harness.Config{Load: harness.Load{Traffic: c.Out}}
		replay.Client.Retry = preset
		s, _ := replayCalls(t, replay)
		if strings.Contains(strings.Join(s.Notes, " "), "no known client library") != (preset == "") {
			t.Errorf("with the preset %q, the notes are %q", preset, s.Notes)
		}
	}
}
