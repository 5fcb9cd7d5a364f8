package remote_test

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/need"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/transport"
)

const sdkFolder = "../../../mockgateway/testdata/sdks"

// sdks are the clients of scripted.mjs, with their presets and the paths of their wires' shapes.
var sdks = []struct{ name, preset, path string }{
	{"ai", "ai-sdk", "/v1/evaluate"}, {"ai-next", "ai-sdk", "/v1/evaluate"}, {"provider", "ai-sdk", "/v1/systemone"},
	{"typesafe", "typesafe-sdk", "/v1/systemone"}, {"typesafe-next", "typesafe-sdk", "/v1/systemone"},
}

// A step answers one request, given the right body for it. It reports whether the connection stays open.
type step func(conn net.Conn, answer string) (open bool)

func respond(status int, body func(answer string) string, headers ...string) step {
	return func(conn net.Conn, answer string) bool {
		text := body(answer)
		head := strings.Join(append(slices.Clone(headers), "Content-Type: application/json"), "\r\n")
		fmt.Fprintf(conn, "HTTP/1.1 %d X\r\n%s\r\nContent-Length: %d\r\n\r\n%s", status, head, len(text), text)
		return !slices.Contains(headers, closing)
	}
}

// closing is for replies after which it is a race whether Node uses the connection again.
const closing = "Connection: close"

func just(text string) func(string) string { return func(string) string { return text } }

func succeed(headers ...string) step { return respond(200, strings.Clone, headers...) }

func failWith(status int, headers ...string) step {
	return respond(status, just(`{"error":{"message":"No","type":"x"}}`), headers...)
}

func sendAndClose(text string) step {
	return func(conn net.Conn, _ string) bool { _, _ = io.WriteString(conn, text); return false }
}

func encoded(encoding string, encode func(string) string) step {
	return respond(200, encode, "Content-Encoding: "+encoding, closing)
}

func gzipped(text string) string { return compress("gzip", text) }

func cutOff(status int) step {
	return sendAndClose(fmt.Sprintf("HTTP/1.1 %d X\r\nContent-Length: 99\r\n\r\n{", status))
}

// A script is what a server does with each request in turn. After the last step it succeeds.
type script struct {
	name      string
	steps     []step
	untrusted bool
	again     time.Duration // a second call follows after so long
	timeout   time.Duration // in place of the client's own, which is too long to wait for
}

func scripts() []script {
	down, limited := failWith(503, closing), func(headers ...string) step { return failWith(429, append(headers, closing)...) }
	all := []script{
		{name: "always down", steps: []step{down, down, down}},
		{name: "a retry on the same connection", steps: []step{failWith(503, "Retry-After-Ms: 300")}},
		{name: "idle for a moment", again: 300 * time.Millisecond},
		{name: "idle for long", again: 6 * time.Second},
		{name: "idle for less than announced", steps: []step{succeed("Keep-Alive: timeout=60, max=5")}, again: 6 * time.Second},
		{name: "idle for nearly as long as announced", steps: []step{succeed("Keep-Alive: timeout=2")}, again: 1500 * time.Millisecond},
		{name: "a hang", steps: []step{func(net.Conn, string) bool { return true }}, timeout: 3 * time.Second},
		{name: "an untrusted certificate", untrusted: true},
		{name: "not HTTP", steps: []step{sendAndClose("SSH-2.0-OpenSSH_9.6\r\n\r\n")}},
		{name: "no reply", steps: []step{sendAndClose("")}},
		{name: "a success cut off", steps: []step{cutOff(200)}},
		{name: "a 400 cut off", steps: []step{cutOff(400)}},
		{name: "a 503 cut off", steps: []step{cutOff(503)}},
		{name: "seconds to wait", steps: []step{limited("Retry-After: 1"), down}},
		{name: "milliseconds to wait", steps: []step{limited("Retry-After: 9", "Retry-After-Ms: 250")}},
		{name: "no time to wait", steps: []step{limited("Retry-After: 0")}},
		{name: "too long to wait", steps: []step{limited("Retry-After: 61")}},
		{name: "junk to wait", steps: []step{limited("Retry-After: soon")}},
		{name: "a past date", steps: []step{limited("Retry-After: Wed, 21 Oct 2015 07:28:00 GMT")}},
		{name: "a far date", steps: []step{limited("Retry-After: Fri, 01 Jan 2100 00:00:00 GMT")}},
		{name: "x-gzip", steps: []step{encoded("x-gzip", gzipped)}},
		{name: "deflate", steps: []step{encoded("deflate", func(s string) string { return compress("deflate", s) })}},
		{name: "raw deflate", steps: []step{encoded("deflate", func(s string) string {
			wrapped := compress("deflate", s)
			return wrapped[2 : len(wrapped)-4]
		})}},
		{name: "gzip twice", steps: []step{encoded("gzip, gzip", func(s string) string { return gzipped(gzipped(s)) })}},
		{name: "an unknown encoding", steps: []step{encoded("utf-8", strings.Clone)}},
		{name: "not gzip", steps: []step{encoded("gzip", strings.Clone)}},
		{name: "a page", steps: []step{respond(200, just("<html></html>"))}},
		{name: "no answer", steps: []step{respond(200, just(`{"answers":{}}`))}},
		{name: "out of range", steps: []step{respond(200, strings.NewReplacer("0.9", "1.9").Replace)}},
	}
	for _, status := range []int{400, 401, 402, 403, 404, 408, 409, 422, 429, 500, 501, 529} {
		all = append(all, script{name: fmt.Sprint(status), steps: []step{failWith(status, closing)}})
	}
	return all
}

type scriptedServer struct {
	url                   string
	requests, connections atomic.Int64
}

func (s script) serve(t *testing.T) *scriptedServer {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	server := &scriptedServer{url: "http://" + listener.Addr().String()}
	if s.untrusted {
		certificate, _ := privateCertificate()
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
		server.url = "https://" + listener.Addr().String()
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.play(server, conn)
		}
	}()
	return server
}

// play counts a connection once it is used: after a timeout, Node opens one that it may leave empty.
func (s script) play(server *scriptedServer, conn net.Conn) {
	defer conn.Close()
	used, in := sync.OnceFunc(func() { server.connections.Add(1) }), bufio.NewReader(conn)
	if s.untrusted {
		used()
	}
	for open := true; open; {
		request, err := http.ReadRequest(in)
		if err != nil {
			return
		}
		used()
		_, _ = io.Copy(io.Discard, request.Body)
		next, body := succeed(), answer
		if i := int(server.requests.Add(1)) - 1; i < len(s.steps) {
			next = s.steps[i]
		}
		if request.URL.Path == "/v1/systemone" {
			body = `{"model":"jev-1","answers":{"even":{"type":"noul","noul":0.9}},"usage":{"input_tokens":276,"output_tokens":1}}`
		}
		open = next(conn, body)
	}
}

// conduct is what a client did about a script.
type conduct struct {
	requests, connections int64
	waits                 []time.Duration
	answered              bool
}

func (c conduct) String() string {
	return fmt.Sprintf("%d requests on %d connections, waits %v, answered %v", c.requests, c.connections, c.waits, c.answered)
}

// ask makes a call with the real client, from any goroutine.
func (r *rig) ask(c *dispatch.Client) <-chan dispatch.Result {
	done, request := make(chan dispatch.Result, 1), parity()
	call := &dispatch.Call{State: request.State, Questions: request.Questions, Alone: true}
	call.Done = func(result *dispatch.Result) { done <- *result }
	r.loop.Post(func() { c.Ask(call) })
	return done
}

func (r *rig) client(o client.Options) *dispatch.Client {
	made, config := make(chan *dispatch.Client), dispatch.Config{Settings: must.Get(dispatch.Resolve(o, ""))}
	r.loop.Post(func() { made <- dispatch.New(r.loop, r.transport, record.Observer(record.Sinks{}), config) })
	return <-made
}

func presetConduct(t *testing.T, s script, preset, path string) (got conduct) {
	server := s.serve(t)
	r := newRig(t, must.Get(remote.Resolve(transport.Options{Target: server.url + path})), 0)
	c := r.client(client.Options{Retry: preset, Jitter: new(0.0), Timeout: s.timeout})
	result := <-r.ask(c)
	if s.again > 0 {
		time.Sleep(s.again) // the idling that is under test
		result = <-r.ask(c)
	}
	for _, retry := range result.Retries {
		got.waits = append(got.waits, retry.Delay)
	}
	got.requests, got.connections, got.answered = server.requests.Load(), server.connections.Load(), result.OK
	return got
}

// sdkConduct takes a timer as long as the preset's timeout to be that, so that any other timeout shows as a wait.
func sdkConduct(t *testing.T, all []script, sdk, preset string) []conduct {
	var jobs []map[string]any
	var servers []*scriptedServer
	for _, s := range all {
		server := s.serve(t)
		servers = append(servers, server)
		jobs = append(jobs, map[string]any{"base": server.url, "again": s.again.Milliseconds(), "timeout": s.timeout.Milliseconds()})
	}
	cmd := exec.CommandContext(t.Context(), "node", "scripted.mjs", sdk)
	cmd.Dir, cmd.Stdin, cmd.Stderr = sdkFolder, bytes.NewReader(must.Get(json.Marshal(jobs))), t.Output()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")} // no key or proxy
	var results []struct {
		OK     bool
		Timers []int
	}
	out, err := cmd.Output()
	if err := cmp.Or(err, json.Unmarshal(out, &results)); err != nil {
		t.Errorf("%s: %v", sdk, err)
	}
	timeout, got := must.Get(dispatch.Resolve(client.Options{}, preset)).Timeout, make([]conduct, len(all))
	for i, result := range results {
		got[i] = conduct{requests: servers[i].requests.Load(), connections: servers[i].connections.Load(), answered: result.OK}
		for _, ms := range result.Timers {
			if wait := time.Duration(ms) * time.Millisecond; wait != timeout {
				got[i].waits = append(got[i].waits, wait)
			}
		}
	}
	return got
}

func TestPresetsDoWhatTheirSDKsDo(t *testing.T) {
	need.SDKs(t, sdkFolder)
	all := scripts()
	var running sync.WaitGroup
	for _, sdk := range sdks {
		want := sync.OnceValue(func() []conduct { return sdkConduct(t, all, sdk.name, sdk.preset) })
		running.Go(func() { want() })
		for i, s := range all {
			running.Go(func() {
				got := presetConduct(t, s, sdk.preset, sdk.path)
				// Here the AI SDK's two providers disagree, and the preset follows the gateway's.
				differs := sdk.name == "provider" && s.name == "a 400 cut off"
				if (got.String() != want()[i].String()) != differs {
					t.Errorf("%s, %s:\n   SDK: %v\npreset: %v", sdk.name, s.name, want()[i], got)
				}
			})
		}
	}
	running.Wait()
}
