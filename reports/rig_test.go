package reports_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

const ms = time.Millisecond

var even = record.Question{Key: "even", Type: jev.Boolean, Options: []string{"false", "true"}}

// A rig writes a run's events by hand, one iteration of one call at a time.
type rig struct {
	*reports.Fold
	next int64
	last time.Duration
}

func parityRun() record.Run {
	return record.Run{
		Seed:     1,
		Target:   record.Target{Name: "mock", Profile: "vercel-burst"},
		Scenario: record.Scenario{Name: "parity", OneCall: true, Nodes: []record.NodeInfo{{Path: "$", ID: "parity", Kind: "ask"}}, Questions: []record.Question{even}},
		Load:     record.Load{Shape: shape.Burst, Iterations: 50},
		Client:   dispatch.Settings{Batching: true, Retry: "ai-sdk", Attempts: 3, Timeout: time.Minute},
	}
}

func newRig(changes ...func(*record.Run)) *rig {
	run := parityRun()
	for _, change := range changes {
		change(&run)
	}
	r := &rig{Fold: reports.NewFold()}
	r.Add(record.Event{Run: &run})
	return r
}

func asking(questions ...record.Question) func(*record.Run) {
	return func(run *record.Run) { run.Scenario.Questions = questions }
}

func loaded(load record.Load) func(*record.Run) { return func(run *record.Run) { run.Load = load } }

// A try is an attempt, after a back-off.
type try struct {
	wait, took        time.Duration
	status            int
	fault             gateway.Fault
	connect, provider time.Duration
	model             string
}

func ok(took time.Duration) []try { return []try{{took: took, status: 200}} }

func refused(status int, took time.Duration) []try { return []try{{took: took, status: status}} }

type call struct {
	due, late time.Duration
	queued    time.Duration
	tries     []try
	answers   []record.Answer
	state     int
	id        string
	open      bool // it never ends
}

func (r *rig) start(due time.Duration) int64 {
	r.next++
	r.Add(record.Event{IterationStart: &record.IterationStart{ID: r.next - 1, Due: due}})
	return r.next - 1
}

func (r *rig) drop(due time.Duration) {
	r.Add(record.Event{Iteration: &record.Iteration{ID: r.start(due), Due: due, End: due, Outcome: record.Dropped}})
}

// call makes an iteration. An answered attempt bills 300 tokens.
func (r *rig) call(c call) {
	id := r.start(c.due)
	end := record.Call{CallStart: record.CallStart{ID: id, Iteration: id, Node: "$", Due: c.due}, End: c.due + c.late + c.queued, Request: id + 1, State: c.state, Case: c.id}
	r.Add(record.Event{CallStart: &end.CallStart})
	end.Late, end.LimitWait = c.late, c.queued
	for _, t := range c.tries {
		a := record.Attempt{
			Request: id + 1, Number: end.Attempts + 1, Iteration: id, Calls: []int64{id}, Questions: 1, Start: end.End + t.wait, End: end.End + t.wait + t.took,
			Status: t.status, Fault: string(t.fault), Connect: t.connect, Provider: t.provider, Model: t.model,
		}
		if t.fault != gateway.Stale {
			end.Attempts++
		}
		end.End, end.Backoff, end.Connect, end.Wire = a.End, end.Backoff+t.wait, end.Connect+t.connect, end.Wire+t.took-t.connect
		end.Outcome, end.Cause, end.Message = record.Failed, strconv.Itoa(t.status), "Service temporarily unavailable"
		if t.fault != "" {
			end.Cause, end.Message = string(t.fault), ""
		} else if t.status == 200 {
			a.InputTokens, end.InputTokens = 300, 300
			end.Outcome, end.Cause, end.Message, end.Answers = record.OK, "", "", c.answers
		}
		r.Add(record.Event{Attempt: &a})
	}
	r.last = max(r.last, end.End)
	if !c.open {
		r.Add(record.Event{Call: &end})
		r.Add(record.Event{Iteration: &record.Iteration{ID: id, Due: c.due, End: end.End, Outcome: end.Outcome, Cause: end.Cause}})
	}
}

func (r *rig) answer(answers ...record.Answer) { r.call(call{tries: ok(ms), answers: answers}) }

func (r *rig) finish() *reports.Summary {
	r.Add(record.Event{End: &record.End{At: r.last}})
	return r.Summary()
}

func answerOf(key string, a jev.Answer, label int) record.Answer {
	return record.Answer{Question: key, Pick: a.Pick, Label: label, Value: a.Value, Probabilities: a.Probabilities}
}

func boolean(p float64, label int) record.Answer {
	return answerOf("even", wire.BooleanAnswer(p), label)
}

// burst is 33 calls answered at the first try, 11 at the second, 4 at the third, and 2 that fail.
func burst() *rig {
	r := newRig()
	for n := range 50 {
		i := n * 19 % 50 // the retried calls are scattered
		var tries []try
		wait := time.Duration(0)
		for _, from := range []int{33, 44, 48} {
			if i >= from {
				tries, wait = append(tries, try{wait: wait, took: 270 * ms, status: 503}), wait+2*time.Second
			}
		}
		if i < 48 {
			tries = append(tries, try{wait: wait, took: time.Duration(1080+8*(i%33)) * ms, status: 200})
		}
		p := 0.01 * float64(1+i%5)
		r.call(call{tries: tries, answers: []record.Answer{boolean(math.Abs(float64(1-i%2)-p), 1-i%2)}})
	}
	return r
}

// draw makes an answer whose label follows true probabilities, which it states at a temperature.
func draw(q record.Question, key luck.Key, temperature float64) record.Answer {
	truth, stated := make([]float64, len(q.Options)), make([]float64, len(q.Options))
	var truthSum, statedSum float64
	for i := range truth {
		logit := 1.1 * key.With(uint64(i)).Normal()
		truth[i], stated[i] = math.Exp(logit), math.Exp(logit*temperature)
		truthSum, statedSum = truthSum+truth[i], statedSum+stated[i]
	}
	label, left := 0, key.For("label").Uniform()*truthSum
	for i := range truth {
		stated[i] = math.Round(100*stated[i]/statedSum) / 100
		if left -= truth[i]; left > 0 {
			label = min(i+1, len(truth)-1)
		}
	}
	if q.Type == jev.Boolean {
		return answerOf(q.Key, wire.BooleanAnswer(stated[1]), label)
	}
	return answerOf(q.Key, wire.SpreadAnswer(q.Type, stated), label)
}

func near(t *testing.T, what string, got figure.Figure, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func says(t *testing.T, sentences []string, phrase string, want bool) {
	t.Helper()
	if all := strings.Join(sentences, "\n"); strings.Contains(all, phrase) != want {
		t.Errorf("holds %q: want %v, in:\n%s", phrase, want, all)
	}
}
