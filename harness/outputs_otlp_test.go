package harness_test

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/otlp"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

type collector struct {
	*httptest.Server
	mu    sync.Mutex
	spans []*tracepb.Span
}

// newCollector lets intercept see each export first, and answer it by returning true.
func newCollector(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) *collector {
	c := &collector{}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var export tracepb.TracesData
		if r.Header.Get("Content-Encoding") == "gzip" {
			r.Body, _ = gzip.NewReader(r.Body)
		}
		if body, err := io.ReadAll(r.Body); err != nil || r.URL.Path != "/v1/traces" || proto.Unmarshal(body, &export) != nil {
			w.WriteHeader(http.StatusBadRequest)
		} else if intercept == nil || !intercept(w, r) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.spans = append(c.spans, export.ResourceSpans[0].ScopeSpans[0].Spans...)
		}
	}))
	t.Cleanup(c.Close)
	return c
}

func (c *collector) run(name string, iterations int64, failRate float64) harness.Config {
	return harness.Config{
		Simulate: true, Scenario: scenarios.Options{Scenario: name}, Load: harness.Load{Iterations: iterations, Rate: 5},
		Mock: mockgateway.Options{FailRate: &failRate, Latency: new(100 * time.Millisecond)}, Outputs: plugged(otlp.Output(c.URL)),
	}
}

func attributesOf(s *tracepb.Span) map[string]string {
	attributes := map[string]string{}
	for _, a := range s.Attributes {
		if attributes[a.Key] = a.Value.GetStringValue(); attributes[a.Key] == "" {
			attributes[a.Key] = fmt.Sprint(float64(a.Value.GetIntValue()) + a.Value.GetDoubleValue())
		}
	}
	return attributes
}

func TestDecisionTreeIsOneSpan(t *testing.T) {
	spans := newCollector(t, nil)
	c := spans.run("support", 40, 0)
	c.Outputs.Journal = filepath.Join(t.TempDir(), "journal.jsonl")
	run(t, c)
	var want, got []map[string]string
	deep := 0
	for line := range bytes.Lines(contentOf(t, c.Outputs.Journal)) {
		var r struct {
			ParentID, Model string
			Path            []string
			Usage           struct{ InputTokens, OutputTokens int }
		}
		if err := json.Unmarshal(line, &r); err != nil || r.ParentID != "" {
			deep++
			continue
		}
		want = append(want, map[string]string{
			"name": "support.route", "took": fmt.Sprint(time.Duration(len(r.Path)) * 100 * time.Millisecond),
			"huncho.outcome": r.Path[len(r.Path)-1], "huncho.provider": "mock", "huncho.model": r.Model, "huncho.ms": "100",
			"huncho.usage.input_tokens": fmt.Sprint(r.Usage.InputTokens), "huncho.usage.output_tokens": fmt.Sprint(r.Usage.OutputTokens),
		})
	}
	for _, s := range spans.spans {
		a := attributesOf(s)
		a["name"], a["took"] = s.Name, time.Duration(s.EndTimeUnixNano-s.StartTimeUnixNano).String()
		got = append(got, a)
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 40 || deep == 0 {
		t.Errorf("%d spans, %d with a child (-want +got):\n%s", len(got), deep, diff)
	}
}

func TestFailedTreeHasAnExceptionAndNoAttributes(t *testing.T) {
	spans := newCollector(t, nil)
	if _, err := harness.Run(t.Context(), spans.run("support", 1, 1)); err == nil || len(spans.spans) != 1 {
		t.Fatalf("%d spans, %v", len(spans.spans), err)
	}
	if s := spans.spans[0]; s.Status.Code != 2 || len(s.Attributes) != 0 || len(s.Events) != 1 || s.Events[0].Name != "exception" {
		t.Errorf("got %v", s)
	}
}

func TestChainIsASpanForEachNode(t *testing.T) {
	spans := newCollector(t, nil)
	// More spans than the queue holds: a simulation waits for the collector.
	s := run(t, spans.run("tribunal", 9000, 0))
	roots, children := map[string]string{}, map[string]int{}
	for _, span := range spans.spans {
		if len(span.ParentSpanId) == 0 {
			roots[string(span.SpanId)] = string(span.TraceId)
		} else if roots[string(span.ParentSpanId)] == string(span.TraceId) && attributesOf(span)["probe.attempts"] == "1" {
			children[span.Name]++
		}
	}
	if len(roots) != 9000 || len(spans.spans) != 36000 || len(children) != 3 || warnedOf(s, "otlp") {
		t.Errorf("%d roots, %d spans, children %v, warnings %q", len(roots), len(spans.spans), children, s.Warnings)
	}
}

func TestUndeliveredSpansAreCounted(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-token=hunter2")
	rejected := []byte("\x0a\x0b\x08\x05\x12\x07hunter2") // partial_success {rejected_spans: 5, error_message: ...}
	for want, answer := range map[string]http.HandlerFunc{
		"401 Unauthorized": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("X-Token"), http.StatusUnauthorized)
		},
		"overloaded": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After", "60")
			http.Error(w, r.Header.Get("X-Token"), http.StatusServiceUnavailable)
		},
		"302 Found": func(w http.ResponseWriter, r *http.Request) { // as to a page for signing in
			http.Redirect(w, r, "/"+r.Header.Get("X-Token"), http.StatusFound)
		},
		"not valid HTTP": func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "%s\r\n", r.Header.Get("X-Token"))
			conn.Close()
		},
		"rejected some or all": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"partialSuccess": {"rejectedSpans": "5", "errorMessage": "hunter2"}}`)
		},
		"rejected": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/x-protobuf")
			_, _ = w.Write(rejected)
		},
	} {
		s := run(t, newCollector(t, func(w http.ResponseWriter, r *http.Request) bool { answer(w, r); return true }).run("parity", 5, 0))
		if !warnedOf(s, "otlp: 5 of 5 spans could not be delivered") || !warnedOf(s, want) || warnedOf(s, "hunter2") {
			t.Errorf("want %q and no token in %q", want, s.Warnings)
		}
	}
}

func TestCollectorsAdviceIsNoLoss(t *testing.T) {
	advice := []byte("\x0a\x10\x12\x0eplease upgrade") // partial_success {error_message: ...}
	spans := newCollector(t, func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Content-Type", "application/x-protobuf")
		_, _ = w.Write(advice)
		return false
	})
	if s := run(t, spans.run("parity", 5, 0)); warnedOf(s, "otlp") || len(spans.spans) != 5 {
		t.Errorf("%d spans, and the warnings %q", len(spans.spans), s.Warnings)
	}
}

func TestSpansArriveAfterRefusalsWithTheEnvironmentsSettings(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-token=overridden")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_HEADERS", "malformed, x-token = a%20b=,bad name=1,bad-value=%0A1")
	t.Setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
	var seen []string
	spans := newCollector(t, func(w http.ResponseWriter, r *http.Request) bool {
		seen = append(seen, r.Header.Get("X-Token")+" "+r.Header.Get("Content-Encoding")+" "+r.Header.Get("Content-Type"))
		if len(seen) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return len(seen) == 1
	})
	s := run(t, spans.run("parity", 5, 0))
	if warnedOf(s, "otlp") || len(spans.spans) != 5 || seen[1] != "a b= gzip application/x-protobuf" {
		t.Errorf("%d spans, with %q, and the warnings %q", len(spans.spans), seen, s.Warnings)
	}
}

func TestCollectorWithItsOwnCertificate(t *testing.T) {
	spans := newCollector(t, nil)
	secure := httptest.NewTLSServer(spans.Config.Handler)
	defer secure.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	t.Setenv("OTEL_EXPORTER_OTLP_CERTIFICATE", saved(t, "ca.pem", string(certificate)))
	c := spans.run("parity", 5, 0)
	c.Outputs = plugged(otlp.Output(secure.URL))
	if s := run(t, c); len(spans.spans) != 5 {
		t.Errorf("%d spans, and the warnings %q", len(spans.spans), s.Warnings)
	}
}

func TestStalledCollectorDoesNotStallTheRun(t *testing.T) {
	ended := make(chan struct{})
	spans := newCollector(t, func(http.ResponseWriter, *http.Request) bool { <-ended; return false })
	const iterations, steps = 400, 99
	chain := &scenarios.Chain{}
	for range steps {
		chain.Steps = append(chain.Steps, &scenarios.Wait{})
	}
	s := run(t, harness.Config{
		Scenario: scenarios.Options{Root: chain}, Load: harness.Load{Iterations: iterations}, Outputs: plugged(otlp.Output(spans.URL)),
		Sink: eventFunc(func(e record.Event) {
			if e.End != nil {
				close(ended)
			}
		}),
	})
	spans.Close()
	// On a slow machine an export may time out and yet arrive, so more can be reported than were lost.
	var lost, all int
	_, text, _ := strings.Cut(strings.Join(s.Warnings, " "), "otlp: ")
	if _, err := fmt.Sscanf(text, "%d of %d spans", &lost, &all); err != nil || all != iterations*(steps+1) || lost < all-len(spans.spans) || len(spans.spans) == all {
		t.Errorf("%d spans arrived, and the warnings are %q", len(spans.spans), s.Warnings)
	}
}
