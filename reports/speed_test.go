package reports_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
)

// steady returns a function that folds one more iteration, from reused events as a run does.
func steady(r *rig, questions ...record.Question) func() {
	var answers [256][]record.Answer
	for i := range answers {
		for _, q := range questions {
			answers[i] = append(answers[i], draw(q, luck.Key(i), 1))
		}
	}
	start, attempt, c, end := new(record.IterationStart), &record.Attempt{Calls: []int64{0}}, new(record.Call), new(record.Iteration)
	return func() {
		id := r.next
		r.next++
		due, took := time.Duration(id)*ms, 150*ms+time.Duration(luck.Key(id).Uniform()*1e8)
		*start = record.IterationStart{ID: id, Due: due}
		*c = record.Call{CallStart: record.CallStart{ID: id, Iteration: id, Node: "$", Due: due}, End: due + took, Outcome: record.OK,
			Attempts: 1, InputTokens: 300, Parts: record.Parts{Late: took / 4096, Wire: took}, Answers: answers[id%256]}
		attempt.Calls[0] = id
		*attempt = record.Attempt{Request: id + 1, Number: 1, Iteration: id, Calls: attempt.Calls, Start: due, End: c.End, Status: 200, Model: "jev-1.13", InputTokens: 300}
		*end = record.Iteration{ID: id, Due: due, End: c.End, Outcome: record.OK}
		r.Add(record.Event{IterationStart: start})
		r.Add(record.Event{CallStart: &c.CallStart})
		r.Add(record.Event{Attempt: attempt})
		r.Add(record.Event{Call: c})
		r.Add(record.Event{Iteration: end})
	}
}

func liveBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // what earlier tests left in pools outlives one collection
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func TestALongRunAllocatesNothingAndStaysFlat(t *testing.T) {
	before := liveBytes()
	r := newRig()
	add := steady(r, even)
	for range 60_000 {
		add()
	}
	short := liveBytes() - before
	equal(t, "allocations for a call", testing.AllocsPerRun(420_000, add), 0)
	if long := liveBytes() - before; long > 1.2*short {
		t.Errorf("the fold grew from %.0f to %.0f bytes", short, long)
	}
	runtime.KeepAlive(r)
}

func BenchmarkFoldACall(b *testing.B) {
	add := steady(newRig(), even)
	b.ReportAllocs()
	for b.Loop() {
		add()
	}
}

func BenchmarkSummary(b *testing.B) {
	for _, calls := range []int{50, 2000, 1_000_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			r := newRig(asking(even, owner, anger))
			add := steady(r, even, owner, anger)
			for range calls {
				add()
			}
			b.ReportAllocs()
			for b.Loop() {
				r.Summary()
			}
		})
	}
}
