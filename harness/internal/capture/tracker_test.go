package capture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/transport"
)

// A try is an attempt. Its times are in milliseconds, and its status is 200 unless it says.
type try struct {
	from, to, status int
	state, ask       string
	headers          string // "Name: value", with "; " between
}

const (
	ai       = "User-Agent: ai/7.0.107"
	typeSafe = "X-Typesafe-Sdk: typesafe-sdk/0.6.0"
	answered = `{"answers":{"%s":{"type":"boolean","probability":1}},"usage":{"inputTokens":300}}`
)

func (a try) sightings() []sighting {
	ask := cmp.Or(a.ask, "q")
	x := &exchange{
		request: &http.Request{Header: http.Header{}, URL: &url.URL{Path: wire.Vercel.Path}}, wire: wire.Vercel,
		body: fmt.Appendf(nil, `{"model":"m","state":"s%s","questions":{"%s":{"type":"boolean","instructions":"?"}}}`,
			a.state, ask),
		status: cmp.Or(a.status, 200), reply: fmt.Appendf(nil, answered, ask),
	}
	for line := range strings.SplitSeq(a.headers, "; ") {
		name, value, _ := strings.Cut(line, ": ")
		x.request.Header.Set(name, value)
	}
	return []sighting{{x, time.Duration(a.from) * time.Millisecond, false}, {x,
		time.Duration(a.to) * time.Millisecond, true}}
}

func trace(id, span int) string { return fmt.Sprintf("traceparent: 00-%032x-%016x-01", id, span) }

func configFor(events, calls io.Writer) (Config, *reports.Fold, func() error) {
	fold, writer := reports.NewFold(), recordfile.NewWriter(events, func(error) {})
	c := Config{
		GroupBy: DefaultGroupBy, Sink: record.Sinks{fold, writer}, Tick: func(time.Duration) {},
		Traffic: traffic.NewWriter(calls, time.Now(), false, func(error) {}),
	}
	c.Sink.Add(record.Event{Run: &record.Run{Simulated: true, Capture: &record.Capture{}}})
	return c, fold, func() error { return errors.Join(writer.Close(), c.Traffic.Close()) }
}

// track gives the summary, and each call of the traffic as its iteration, what it waited for and its think time.
func track(t *testing.T, end time.Duration, tries ...try) (*reports.Summary, string) {
	var file bytes.Buffer
	c, fold, closeFiles := configFor(io.Discard, &file)
	var all []sighting
	for _, a := range tries {
		all = append(all, a.sightings()...)
	}
	slices.SortStableFunc(all, func(a, b sighting) int { return cmp.Compare(a.at, b.at) })
	tracker := newTracker(c)
	for _, s := range all {
		tracker.see(s)
	}
	tracker.finish(record.End{At: end})
	err := closeFiles()
	reader, readErr := traffic.NewReader(&file, "traffic")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	var calls []string
	for call, err := reader.Next(); err == nil; call, err = reader.Next() {
		calls = append(calls, strings.TrimSuffix(fmt.Sprintf("%d%v%v", call.Iteration, call.After, call.Think), "[]0s"))
	}
	return fold.Summary(), strings.Join(calls, " ")
}

func TestRetriesAreToldFromRepeats(t *testing.T) {
	failed := func(from int, headers string) try {
		return try{from: from, to: from + 100, status: 503, headers: headers}
	}
	ok := func(from int, headers string) try { return try{from: from, to: from + 100, headers: headers} }
	for name, row := range map[string]struct {
		tries []try
		want  string // calls ok, calls failed, and the slowest that is ok
	}{
		"after a success":           {[]try{ok(0, ""), ok(200, "")}, "2 0 100"},
		"side by side":              {[]try{failed(0, ""), ok(50, "")}, "1 1 100"},
		"after a refusal for good":  {[]try{{to: 100, status: 400}, ok(200, "")}, "1 1 100"},
		"an unknown client's retry": {[]try{failed(0, ""), failed(300, ""), ok(900, "")}, "1 0 1000"},
		"long after":                {[]try{failed(0, ""), ok(20_000, "")}, "1 1 100"},
		"another trace":             {[]try{failed(0, trace(1, 1)), ok(300, trace(2, 1))}, "1 1 100"},
		"another span":              {[]try{failed(0, trace(1, 1)), ok(300, trace(1, 2))}, "1 0 400"},
		"during the AI SDK's wait":  {[]try{failed(0, ai), ok(500, ai), ok(2100, ai)}, "2 0 2200"},
		"once the AI SDK gave up": {[]try{failed(0, ai), failed(2100, ai), failed(6200, ai), ok(6400, ai)},
			"1 1 100"},
		"a trace for each attempt": {[]try{failed(0, ai+"; "+trace(1, 1)), ok(2100, ai+"; "+trace(2, 1))}, "1 0 2200"},
		"TypeSafe marks its retries": {
			[]try{failed(0, typeSafe), ok(450, typeSafe), ok(500, typeSafe+"; X-Typesafe-Retry-Count: 1")}, "2 0 600",
		},
	} {
		s, _ := track(t, time.Minute, row.tries...)
		got := fmt.Sprint(s.Calls.OK, s.Calls.Failed, s.Calls.Latency.Max)
		if got != row.want || s.Attempts.Total != int64(len(row.tries)) {
			t.Errorf("%s: got %s in %d attempts; want %s", name, got, s.Attempts.Total, row.want)
		}
	}
}

func TestOnlyACallThatWouldBeRetriedIsUnfinishedAtTheEnd(t *testing.T) {
	down := func(from int, state string) try {
		return try{from: from, to: from + 1, status: 503, state: state, headers: ai}
	}
	s, _ := track(t, 3*time.Second, down(0, "a"), down(2001, "a"), down(2500, "b"))
	if s.Calls.Failed != 1 || s.Calls.Unfinished != 1 {
		t.Errorf("%d failed and %d unfinished", s.Calls.Failed, s.Calls.Unfinished)
	}
}

func TestCallsAreGrouped(t *testing.T) {
	one, two := trace(1, 1), trace(2, 1)
	for want, tries := range map[string][]try{
		"0 0 1 0[0 1]20ms 0[3]5s": {
			{to: 100, ask: "a", headers: one}, {from: 1, to: 180, ask: "b", headers: one}, {from: 2, to: 50,
				headers: two},
			{from: 200, to: 300, state: "next", headers: trace(1, 2)}, {from: 5300, to: 5400, headers: one},
		},
		"0 0 1 0[0 1]400ms 2": {
			{to: 100, ask: "a"}, {from: 1, to: 100, ask: "b"}, {from: 2, to: 100, state: "other"},
			{from: 500, to: 600, ask: "c"}, {from: 1200, to: 1300, ask: "d"},
		},
		"0 1": {{to: 100}, {from: 1, to: 100}},
		"0 0": {{to: 10, status: 503, state: "x"}, {from: 20, to: 30, state: "x"},
			{from: 25, to: 40, state: "x", ask: "b"}},
	} {
		if _, got := track(t, time.Minute, tries...); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestWindowsSaveWhatTheBatcherWouldMerge(t *testing.T) {
	var tries []try
	for _, from := range []int{0, 1, 4, 9, 30} {
		tries = append(tries, try{from: from, to: 100, ask: fmt.Sprint("q", from)}, try{from: from, to: 100,
			state: fmt.Sprint(from)})
	}
	s, _ := track(t, time.Second, tries...)
	if got, want := fmt.Sprint(s.Capture.Windows), "[{2 9 1} {5 8 2} {10 7 3} {20 7 3} {50 6 4}]"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestNoWindowMergesACallWithOneThatItWaitedFor(t *testing.T) {
	s, _ := track(t, time.Second, try{to: 5, ask: "a"}, try{from: 6, to: 11, ask: "b"}, try{from: 7, to: 12, ask: "c"})
	if longest := s.Capture.Windows[4]; longest.Saved != 1 {
		t.Errorf("got %+v", longest)
	}
}

type stuck chan struct{}

func (s stuck) Add(record.Event) { <-s }

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestCallsPassWhileTheRecordIsStuckAndTheDiskFull(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	defer target.Close()
	c, fold, closeFiles := configFor(fullDisk{}, fullDisk{})
	release := make(stuck)
	c.Sink = record.Sinks{release, c.Sink}
	c.Relay, _ = remote.NewRelay(transport.Options{Target: target.URL}, "")
	listener, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, listener, c) }()
	const calls = 40 // of 4 MiB, which is more than twice what the queue holds
	body := bytes.Repeat([]byte{'x'}, mostRead)
	for range calls {
		response, err := http.Post("http://"+listener.Addr().String()+wire.Vercel.Path, "", bytes.NewReader(body))
		if err != nil || response.StatusCode != 200 {
			t.Fatal(response, err)
		}
		response.Body.Close()
	}
	close(release)
	cancel()
	if err := <-served; err != nil || closeFiles() == nil {
		t.Errorf("serving gave %v, or the full disk went untold", err)
	}
	if s := fold.Summary(); s.Capture.Missed == 0 || s.Capture.Missed+s.Attempts.Total != calls {
		t.Errorf("%d missed and %d recorded", s.Capture.Missed, s.Attempts.Total)
	}
}

// BenchmarkLongCapture has all but the sockets. Each iteration has a trace and a state of its own, and there are
// failures, and questions without end.
func BenchmarkLongCapture(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	const calls = 10_000_000
	c, _, closeFiles := configFor(io.Discard, io.Discard)
	tracker := newTracker(c)
	heapAfter := func(from, to int) float64 {
		for i := from; i < to; i++ {
			a := try{from: i, to: i, state: fmt.Sprint(i / 2), headers: trace(i/2, i)}
			if i%50 == 0 {
				a.status, a.ask = 503, fmt.Sprint("q", i)
			}
			for _, s := range a.sightings() {
				tracker.see(s)
			}
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / 1e6
	}
	tenth, whole := heapAfter(0, calls/10), heapAfter(calls/10, calls)
	b.ReportMetric(tenth, "MB-at-1M")
	b.ReportMetric(whole, "MB-at-10M")
	if err := closeFiles(); err != nil || whole > 1.2*tenth+2 {
		b.Errorf("the heap went from %.1f to %.1f MB; %v", tenth, whole, err)
	}
	runtime.KeepAlive(tracker)
}
