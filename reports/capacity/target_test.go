package capacity_test

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// A target stands for a real one: it keeps its state from step to step, and has no profile. It shares nothing with the mock.
type target struct {
	admit  func(now time.Duration) bool         // nil admits all; the rest get status
	late   func(t capacity.Trial) time.Duration // of the generator; nil for none
	status int
	now    time.Duration
	luck   *rand.Rand
}

func newTarget(seed uint64) *target {
	luck := rand.New(rand.NewPCG(seed, 1))
	return &target{status: 429, luck: luck, now: time.Duration(luck.Int64N(int64(time.Minute)))}
}

// run makes one call for each Poisson arrival, which takes 100 ms on the wire.
func (g *target) run(t capacity.Trial) *reports.Summary {
	fold, parts := reports.NewFold(), record.Parts{Wire: 100 * time.Millisecond}
	if g.late != nil {
		parts.Late = g.late(t)
	}
	g.now += t.Rest
	load := record.Load{Shape: shape.OpenLoop, Arrivals: shape.Poisson, Rate: t.Rate, Duration: t.Duration}
	fold.Add(record.Event{Run: &record.Run{Load: load}})
	gap := func() time.Duration { return time.Duration(g.luck.ExpFloat64() / t.Rate * 1e9) }
	for id, due := int64(0), gap(); due < t.Duration; id, due = id+1, due+gap() {
		start, end := record.CallStart{ID: id, Iteration: id, Due: due}, due+parts.Late+parts.Wire
		status, outcome, cause := 200, record.OK, ""
		if g.admit != nil && !g.admit(g.now+due) {
			status, outcome, cause = g.status, record.Failed, strconv.Itoa(g.status)
		}
		attempt := record.Attempt{Request: id + 1, Number: 1, Iteration: id, Calls: []int64{id}, Start: due, End: end, Status: status}
		call := record.Call{CallStart: start, End: end, Outcome: outcome, Cause: cause, Request: id + 1, Attempts: 1, Parts: parts}
		fold.Add(record.Event{IterationStart: &record.IterationStart{ID: id, Due: due}})
		fold.Add(record.Event{CallStart: &start})
		fold.Add(record.Event{Attempt: &attempt})
		fold.Add(record.Event{Call: &call})
		fold.Add(record.Event{Iteration: &record.Iteration{ID: id, Due: due, End: end, Outcome: outcome, Cause: cause}})
	}
	g.now += t.Duration
	fold.Add(record.Event{End: &record.End{At: t.Duration}})
	return fold.Summary()
}

// search runs a schedule to its end.
func (g *target) search(p capacity.Schedule, require string) *capacity.Search {
	required, _ := gate.Parse(require, nil)
	s := capacity.New(p.Range, 0, []gate.Gate{required})
	for t, more := p.Next(s); more; t, more = p.Next(s) {
		s.Add(t.Kind, g.run(t))
	}
	s.Conclude(true)
	return s
}

// Each of these allows n requests a minute.

func tokenBucket(n float64) func(time.Duration) bool {
	tokens, then := n, time.Duration(0)
	return func(now time.Duration) bool {
		tokens, then = min(n, tokens+n*(now-then).Minutes()), now
		if tokens < 1 {
			return false
		}
		tokens--
		return true
	}
}

func fixedWindow(n float64) func(time.Duration) bool {
	used := map[time.Duration]float64{}
	return func(now time.Duration) bool {
		used[now/time.Minute]++
		return used[now/time.Minute] <= n
	}
}

func slidingWindow(n float64) func(time.Duration) bool {
	var admitted []time.Duration
	return func(now time.Duration) bool {
		if len(admitted) >= int(n) && admitted[len(admitted)-int(n)] > now-time.Minute {
			return false
		}
		admitted = append(admitted, now)
		return true
	}
}
