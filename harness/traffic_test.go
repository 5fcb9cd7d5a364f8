package harness_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// writeCapture stands for an application whose iterations come gap apart. Each asks twice in one tick about one
// state, and then 40 ms after both answers about another.
func writeCapture(tb testing.TB, iterations int, gap time.Duration) string {
	dir := tb.TempDir()
	f, err := os.Create(filepath.Join(dir, traffic.FileName))
	if err != nil {
		tb.Fatal(err)
	}
	defer f.Close()
	out := bufio.NewWriter(f)
	fmt.Fprintln(out, `{"traffic":{"format":1}}
{"client":{"wire":"typesafe","model":"jev-latest","retry":"huncho"}}
{"questions":{"set":1,"list":[{"id":"late","type":"boolean","instructions":"Is it late?"}]}}`)
	const call = `{"call":{"id":%d,"iteration":%d,"at":%d,%s` +
		`"state":{"hash":"%d","bytes":400,"tokens":120},"set":1}}` + "\n"
	for i := range iterations {
		at := time.Duration(i) * gap
		fmt.Fprintf(out, call, 3*i, i, at, "", 2*i)
		fmt.Fprintf(out, call, 3*i+1, i, at+time.Millisecond, "", 2*i)
		fmt.Fprintf(out, call, 3*i+2, i, at+gap/2, fmt.Sprintf(`"after":[%d,%d],"think":40000000,`, 3*i, 3*i+1), 2*i+1)
	}
	if err := out.Flush(); err != nil {
		tb.Fatal(err)
	}
	return dir
}

type callsByIteration map[int64][]record.Call

func (m callsByIteration) Add(e record.Event) {
	if e.Call != nil {
		m[e.Call.Iteration] = append(m[e.Call.Iteration], *e.Clone().Call)
	}
}

func replayCalls(t *testing.T, c harness.Config) (*reports.Summary, callsByIteration) {
	calls := callsByIteration{}
	c.Simulate, c.Sink = true, calls
	r, err := harness.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return r.Summary, calls
}

func TestADependentCallWaitsForItsParentsHoweverLongTheyTake(t *testing.T) {
	c := harness.Config{Load: harness.Load{Traffic: writeCapture(t, 200, time.Second)}}
	c.Mock.FailRate, c.Client.Attempts = new(0.3), 2
	r, iterations := replayCalls(t, c)
	failed := int64(0)
	for id, calls := range iterations {
		due := time.Duration(id) * time.Second
		parentsOK := calls[0].Outcome == record.OK && calls[1].Outcome == record.OK
		if calls[0].Due != due || calls[1].Due != due || parentsOK != (len(calls) == 3) {
			t.Fatalf("iteration %d made %+v", id, calls)
		}
		if parentsOK && calls[2].Due != calls[1].End+40*time.Millisecond {
			t.Errorf("iteration %d: the parents ended at %v, and the child was due at %v",
				id, calls[1].End, calls[2].Due)
		}
		if slices.ContainsFunc(calls, func(c record.Call) bool { return len(c.Answers) > 0 }) {
			t.Errorf("iteration %d keeps answers about made-up states", id)
		}
		if !parentsOK || calls[2].Outcome != record.OK {
			failed++
		}
	}
	if len(iterations) != 200 || failed == 0 || r.Iterations.Failed != failed {
		t.Errorf("%d iterations, of which %d failed, and %d are reported", len(iterations), failed, r.Iterations.Failed)
	}
	if r.Run.Client.Retry != "huncho" || r.Run.Client.Batching || r.Run.Target.Wire != "typesafe" {
		t.Errorf("the replay did not start from the application's settings: %+v, %+v", r.Run.Client, r.Run.Target)
	}
}

func TestCopiesAndRepeatsShareNoState(t *testing.T) {
	c := harness.Config{Load: harness.Load{Traffic: writeCapture(t, 10, time.Second), Scale: 3}}
	c.Load.Duration = 40 * time.Second
	c.Client.Window, c.Mock.FailRate = time.Minute, new(0.0)
	r, _ := replayCalls(t, c)
	if r.Iterations.Total != 120 || r.Requests.Total != 240 || r.Requests.MaxBatch != 2 {
		t.Errorf("%d iterations, and %+v", r.Iterations.Total, r.Requests)
	}
}

func TestShardsOfAReplayShareItsIterations(t *testing.T) {
	c := harness.Config{Load: harness.Load{Traffic: writeCapture(t, 100, time.Second), Scale: 2.5}, Seed: 3}
	_, whole := replayCalls(t, c)
	seen := 0
	for index := range 3 {
		c.Shard = record.Shard{Index: index, Count: 3}
		_, part := replayCalls(t, c)
		for id, calls := range part {
			seen++
			if calls[0].Due != whole[id][0].Due {
				t.Fatalf("iteration %d is due at %v in its shard, and at %v in the whole",
					id, calls[0].Due, whole[id][0].Due)
			}
		}
	}
	if seen != 250 || len(whole) != 250 {
		t.Errorf("the shards have %d iterations, and the whole %d", seen, len(whole))
	}
}

// heapWatch keeps the live heap after every so many calls.
type heapWatch struct {
	every, calls int
	megabytes    []float64
}

func (h *heapWatch) Add(e record.Event) {
	if e.Call == nil {
		return
	}
	h.calls++
	if h.calls%h.every == 0 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		h.megabytes = append(h.megabytes, float64(m.HeapAlloc)/1e6)
	}
}

// BenchmarkLongReplay writes a capture of ten million calls, about 1.5 GB, and replays it.
func BenchmarkLongReplay(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	c := harness.Config{Load: harness.Load{Traffic: writeCapture(b, 3_333_334, 10*time.Millisecond)}, Simulate: true}
	c.Mock.FailRate, c.Mock.RequestLimit, c.Mock.TokenLimit = new(0.0), new(0.0), new(0.0)
	for b.Loop() {
		heap := &heapWatch{every: 500_000}
		c.Sink = heap
		r, err := harness.Run(b.Context(), c)
		if err != nil || r.Summary.Calls.OK < 10_000_000 {
			b.Fatal(r, err)
		}
		early, late := slices.Max(heap.megabytes[:4]), slices.Max(heap.megabytes[4:])
		b.ReportMetric(early, "MB-to-2M-calls")
		b.ReportMetric(late, "MB-to-10M-calls")
		if late > 1.5*early {
			b.Errorf("the live heap grew: %.1f MB", heap.megabytes)
		}
	}
}
