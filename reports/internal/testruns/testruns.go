// Package testruns makes up runs of chosen shapes, for the tests of renderers.
package testruns

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Run has one call in each iteration. Unset, it is a burst whose every call succeeds at once.
type Run struct {
	Calls      int
	Gap        time.Duration // between due times
	Latency    time.Duration // of an attempt, at least
	Spread     time.Duration // the mean of what is added to that
	FailRate   float64       // of an attempt
	Attempts   int           // at most; 3 when unset
	Questions  int
	Options    int // of each question; a boolean's when unset
	Unlabelled bool
	Unfinished bool   // no call ends, and the record is cut short
	Children   int    // of the root, which sends each iteration to one
	Name       string // starts every id, option and message
}

// Summary folds the run's events.
func (r Run) Summary() *reports.Summary {
	fold, random := reports.NewFold(), rand.New(rand.NewPCG(1, 2))
	run := r.header()
	fold.Add(record.Event{Run: run})
	var last time.Duration
	for id := range int64(r.Calls) {
		last = max(last, r.iterate(fold, run.Scenario, id, random))
	}
	if !r.Unfinished {
		fold.Add(record.Event{End: &record.End{At: last}})
	}
	return fold.Summary()
}

func (r Run) header() *record.Run {
	s := record.Scenario{Name: r.Name + "scenario", OneCall: r.Children == 0,
		Nodes: []record.NodeInfo{{Path: "$", ID: r.Name + "root", Kind: "ask"}}}
	for i := range r.Children {
		edge := fmt.Sprint(r.Name, "edge", i)
		s.Nodes[0].Kind = "route"
		s.Nodes = append(s.Nodes, record.NodeInfo{Path: "$/" + edge, Parent: "$", Edge: edge,
			ID: fmt.Sprint("node", i), Kind: "ask"})
	}
	for i := range r.Questions {
		q := record.Question{Key: fmt.Sprint(r.Name, "q", i), Type: jev.Boolean, Options: []string{"false", "true"}}
		if r.Options > 0 {
			q.Type, q.Options = jev.Choice, nil
		}
		for j := range r.Options {
			q.Options = append(q.Options, fmt.Sprint(r.Name, "o", j))
		}
		s.Questions = append(s.Questions, q)
	}
	load := record.Load{Shape: shape.Burst, Iterations: int64(r.Calls)}
	if r.Gap > 0 {
		load.Shape, load.Rate, load.Arrivals = shape.OpenLoop, 1/r.Gap.Seconds(), "constant"
	}
	return &record.Run{
		Format: record.Format, Program: "test", Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Seed: 1, Simulated: true,
		Target: record.Target{Name: "mock", Profile: r.Name + "profile"}, Scenario: s, Load: load,
		Client: dispatch.Settings{Retry: "ai-sdk", Attempts: cmp.Or(r.Attempts, 3)},
	}
}

func (r Run) iterate(sink record.Sink, s record.Scenario, id int64, random *rand.Rand) (end time.Duration) {
	due, node := time.Duration(id)*r.Gap, s.Nodes[0]
	if r.Children > 0 {
		node = s.Nodes[1+int(id)%r.Children]
	}
	call := record.Call{
		CallStart: record.CallStart{ID: id, Iteration: id, Node: node.Path, Due: due},
		End:       due, Outcome: record.Failed, Case: fmt.Sprint(r.Name, "case", id), Request: id + 1,
	}
	sink.Add(record.Event{IterationStart: &record.IterationStart{ID: id, Due: due}})
	sink.Add(record.Event{CallStart: &call.CallStart})
	if r.Unfinished {
		return due
	}
	for call.Outcome != record.OK && call.Attempts < cmp.Or(r.Attempts, 3) {
		wait := time.Duration(min(call.Attempts, 2)) * 2 * r.Latency
		took := r.Latency + time.Duration(random.ExpFloat64()*float64(r.Spread))
		call.Attempts++
		call.Backoff, call.Wire, call.End = call.Backoff+wait, call.Wire+took, call.End+wait+took
		a := record.Attempt{Request: call.Request, Number: call.Attempts, Iteration: id, Calls: []int64{id},
			Questions: r.Questions, Start: call.End - took, End: call.End}
		if random.Float64() < r.FailRate {
			a.Status, call.Cause, call.Message = 503, "503", r.Name+"unavailable"
		} else {
			a.Status, a.InputTokens = 200, 100
			call.Outcome, call.Cause, call.Message, call.InputTokens = record.OK, "", "", 100
			for _, q := range s.Questions {
				call.Answers = append(call.Answers, r.answer(q, random))
			}
		}
		sink.Add(record.Event{Attempt: &a})
	}
	sink.Add(record.Event{Call: &call})
	if r.Children > 0 {
		sink.Add(record.Event{Node: &record.Node{Iteration: id, Path: "$", Start: due, End: call.End,
			Outcome: call.Outcome, Taken: node.Edge}})
	}
	sink.Add(record.Event{Iteration: &record.Iteration{ID: id, Due: due, End: call.End,
		Outcome: call.Outcome, Cause: call.Cause}})
	return call.End
}

// answer is calibrated: its pick is right as often as it says.
func (r Run) answer(q record.Question, random *rand.Rand) record.Answer {
	n, top := len(q.Options), float64(51+random.IntN(50))/100
	a := record.Answer{Question: q.Key, Pick: random.IntN(n)}
	probabilities := slices.Repeat([]float64{(1 - top) / float64(n-1)}, n)
	probabilities[a.Pick] = top
	if q.Type == jev.Boolean {
		a.Value = probabilities[1]
	} else {
		a.Probabilities = probabilities
	}
	switch {
	case r.Unlabelled:
		a.Label = jev.NoLabel
	case random.Float64() < top:
		a.Label = a.Pick
	default:
		a.Label = (a.Pick + 1 + random.IntN(n-1)) % n
	}
	return a
}
