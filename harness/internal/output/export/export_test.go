package export_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	vegeta "github.com/tsenart/vegeta/v12/lib"

	"github.com/jevprobe/probe/harness/internal/output/export"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

const ms = time.Millisecond

var started = time.Date(2026, 9, 20, 12, 0, 0, 0, time.UTC)

// recorded writes a run whose warm-up is its first 10 ms, and returns its folder.
func recorded(t testing.TB, options []string, write func(record.Sink)) string {
	t.Helper()
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, recordfile.FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := recordfile.NewWriter(file, func(err error) { t.Error(err) })
	w.Add(record.Event{Run: &record.Run{
		Format: record.Format, Started: started, Load: record.Load{Warmup: 10 * ms},
		Target: record.Target{Name: "mock", Profile: "direct"},
		Scenario: record.Scenario{Name: "tickets", Questions: []record.Question{
			{Key: "refund", Type: jev.Boolean, Options: []string{"false", "true"}},
			{Key: "owner", Type: jev.Choice, Options: options},
			{Key: "anger", Type: jev.Score, Options: []string{"calm", "angry"}},
		}},
	}})
	write(w)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return dir
}

// addCall writes an iteration of one call, whose attempts got these statuses. Without an outcome it never ends.
func addCall(sink record.Sink, id int64, due time.Duration, c record.Call, statuses ...int) {
	c.CallStart = record.CallStart{ID: id, Iteration: id, Node: "$", Due: due}
	sink.Add(record.Event{IterationStart: &record.IterationStart{ID: id, Due: due}})
	sink.Add(record.Event{CallStart: &c.CallStart})
	for i, status := range statuses {
		c.Request, c.Attempts = id+1, i+1
		a := record.Attempt{Request: c.Request, Number: c.Attempts, Calls: []int64{id}, Start: due, End: due, Status: status}
		if status == 200 {
			a.Model = "jev-1"
		}
		sink.Add(record.Event{Attempt: &a})
	}
	if c.Outcome != "" {
		sink.Add(record.Event{Call: &c})
		sink.Add(record.Event{Iteration: &record.Iteration{ID: id, Due: due, End: c.End, Outcome: c.Outcome}})
	}
}

func everyOutcome(t *testing.T) string {
	return recorded(t, []string{"billing", "tech"}, func(s record.Sink) {
		addCall(s, 0, 0, record.Call{Outcome: record.OK, End: 900 * ms, Parts: record.Parts{Wire: 900 * ms}, Answers: []record.Answer{
			{Question: "unforeseen", Pick: 1, Label: jev.NoLabel, Value: 0.5},
		}}, 200)
		addCall(s, 1, 10*ms, record.Call{
			Outcome: record.OK, Case: "t-1", End: 2210*ms + 500*time.Microsecond, Batch: 3, InputTokens: 90.5,
			Parts: record.Parts{Late: 500 * time.Microsecond, BatchWait: 5 * ms, LimitWait: 7 * ms, Connect: 8 * ms, Wire: 180 * ms, Backoff: 2000 * ms},
			Answers: []record.Answer{
				{Question: "refund", Pick: 1, Label: 0, Value: 0.9},
				{Question: "owner", Pick: 1, Label: 1, Probabilities: []float64{0.25, 0.75}},
				{Question: "anger", Pick: 0, Label: jev.NoLabel, Value: 0.4, Probabilities: []float64{0.6, 0.4}},
			},
		}, 503, 200)
		addCall(s, 2, 20*ms, record.Call{Outcome: record.Failed, End: 50 * ms, Cause: "503", Message: "busy, later"}, 503)
		addCall(s, 3, 30*ms, record.Call{Outcome: record.Failed, End: 70 * ms, Cause: record.InvalidAnswer}, 200)
		addCall(s, 4, 40*ms, record.Call{}, 429)
		addCall(s, 5, 50*ms, record.Call{Outcome: record.Cancelled, End: 51 * ms})
		s.Add(record.Event{End: &record.End{At: 3040 * ms, Stop: record.Interrupted}})
	})
}

func exported(t *testing.T, name, dir string) (text string, warnings []string) {
	t.Helper()
	var err error
	var out strings.Builder
	if warnings, err = export.Write(&out, name, dir); err != nil {
		t.Fatal(err)
	}
	return out.String(), warnings
}

func TestCalls(t *testing.T) {
	got, warnings := exported(t, "calls", everyOutcome(t))
	const want = `call,iteration,node,case,outcome,due_ms,latency_ms,late_ms,batch_wait_ms,limit_wait_ms,connect_ms,wire_ms,backoff_ms,request,batch,attempts,status,model,input_tokens,warmup,cause,message
0,0,$,,ok,0,900,0,0,0,0,900,0,1,1,1,200,jev-1,0,true,,
1,1,$,t-1,ok,10,2200.5,0.5,5,7,8,180,2000,2,3,2,200,jev-1,90.5,false,,
2,2,$,,failed,20,30,0,0,0,0,0,0,3,1,1,503,,0,false,503,"busy, later"
3,3,$,,failed,30,40,0,0,0,0,0,0,4,1,1,200,jev-1,0,false,invalid answer,
5,5,$,,cancelled,50,1,0,0,0,0,0,0,,,0,,,0,false,,
4,4,$,,unfinished,40,,,,,,,,5,,1,429,,0,false,,
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"This run's target was the mock, not Jev.", "The run stopped early: interrupted."}, warnings); diff != "" {
		t.Error(diff)
	}
}

func TestAnswers(t *testing.T) {
	got, _ := exported(t, "Answers", everyOutcome(t))
	const want = `call,iteration,node,case,question,type,answer,probability,label,label_probability,correct,value,probabilities,attempts,model,warmup
0,0,$,,unforeseen,,1,0.5,,,,0.5,0.5|0.5,1,jev-1,true
1,1,$,t-1,refund,boolean,true,0.9,false,0.1,false,0.9,0.1|0.9,2,jev-1,false
1,1,$,t-1,owner,choice,tech,0.75,tech,0.75,true,,0.25|0.75,2,jev-1,false
1,1,$,t-1,anger,score,calm,0.6,,,,0.4,0.6|0.4,2,jev-1,false
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTextStaysText(t *testing.T) {
	for raw, want := range map[string]string{
		"=cmd()": "'=cmd()", "+1+1": "'+1+1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\t=1": "' =1", "\r=1": "' =1", "＝1": "'＝1",
		"a;=cmd()": "a;'=cmd()", `a;"=1"`: `a;'"=1"`, "a\n=1\x1b[2J": "a =1 [2J",
		"-1": "-1", `<script>"a,b"`: `<script>"a,b"`, "t-1": "t-1",
	} {
		dir := recorded(t, []string{raw}, func(s record.Sink) {
			addCall(s, 0, 0, record.Call{Outcome: record.OK, Case: raw, Message: raw, Answers: []record.Answer{{Question: "owner", Probabilities: []float64{1}}}}, 200)
		})
		for format, columns := range map[string][]int{"calls": {3, 21}, "answers": {3, 6, 8}} {
			text, _ := exported(t, format, dir)
			rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
			if err != nil || len(rows) != 2 {
				t.Fatalf("%q: %d rows, %v", text, len(rows), err)
			}
			for _, column := range columns {
				if got := rows[1][column]; got != want {
					t.Errorf("%s of %s: got %q, want %q", rows[0][column], format, got, want)
				}
			}
		}
	}
}

func TestVegetaReadsItsFormat(t *testing.T) {
	text, _ := exported(t, "vegeta", everyOutcome(t))
	decode := vegeta.DecoderFor(strings.NewReader(text))
	var got []string
	var metrics vegeta.Metrics
	for {
		var r vegeta.Result
		if err := decode(&r); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		metrics.Add(&r)
		got = append(got, fmt.Sprintf("%s %d at %v took %v: %d %s", r.Attack, r.Seq, r.Timestamp.Sub(started), r.Latency, r.Code, r.Error))
	}
	want := []string{
		"tickets 0 at 10ms took 2.2005s: 200 ",
		"tickets 1 at 20ms took 30ms: 503 503",
		"tickets 2 at 30ms took 40ms: 0 invalid answer",
		"tickets 3 at 50ms took 1ms: 0 cancelled",
		"tickets 4 at 40ms took 3s: 0 unfinished",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if metrics.Close(); metrics.Success != 0.2 {
		t.Errorf("vegeta counts a success of %v, want 1 in 5", metrics.Success)
	}
}

// ramp is a run whose calls after the warm-up take 1 to n ms, but for one that fails.
func ramp(t testing.TB, n int64) string {
	return recorded(t, []string{"a"}, func(s record.Sink) {
		addCall(s, 0, 0, record.Call{Outcome: record.OK, End: time.Hour}, 200)
		for i := int64(1); i <= n; i++ {
			addCall(s, i, time.Second, record.Call{Outcome: record.OK, End: time.Second + time.Duration(i)*ms, Case: "t-1",
				Answers: []record.Answer{{Question: "refund", Value: 0.25}}}, 200)
		}
		addCall(s, n+1, time.Second, record.Call{Outcome: record.Failed, End: time.Hour}, 503)
	})
}

func TestHDRPercentiles(t *testing.T) {
	text, warnings := exported(t, "hdr", ramp(t, 1000))
	var rows int
	for line := range strings.Lines(text) {
		var value, percentile, count float64
		if n, _ := fmt.Sscan(line, &value, &percentile, &count); n < 3 {
			continue
		}
		// The k-th value is k ms.
		if rows++; math.Abs(value-count) > count/1000+0.001 || math.Abs(count-1000*percentile) > 1.001 {
			t.Errorf("wrong row %q", line)
		}
	}
	if rows < 20 || !strings.Contains(text, "Total count    =         1000]") {
		t.Errorf("%d rows in\n%s", rows, text)
	}
	if got := strings.Join(warnings, " "); !strings.Contains(got, "succeeded: 1000 of 1001") || !strings.Contains(got, "cut short") {
		t.Errorf("the warnings are %q", warnings)
	}

	if _, err := export.Write(io.Discard, "hdr", ramp(t, 0)); err == nil || !strings.Contains(err.Error(), "no call of this run succeeded") {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestFailedWriteIsReported(t *testing.T) {
	for _, dir := range []string{everyOutcome(t), ramp(t, 2000)} {
		for _, format := range export.Formats {
			_, err := export.Write(fullDisk{}, format.Name, dir)
			if !errors.Is(err, results.ErrUnwritable) {
				t.Errorf("%s: got %v", format.Name, err)
			}
		}
	}
}

func BenchmarkExport(b *testing.B) {
	const calls = 100_000
	dir := ramp(b, calls)
	for _, format := range export.Formats {
		b.Run("format="+format.Name, func(b *testing.B) {
			for b.Loop() {
				if _, err := export.Write(io.Discard, format.Name, dir); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*calls), "ns/call")
		})
	}
}
