// Package record is the append-only account of a run: its events, as a Sink
// gets them. It computes no figure. A record holds no key, header or state.
//
// Instants count from the start of the run. They and all durations are written
// as whole nanoseconds.
package record

import (
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
)

// An Event is one line of a record. Exactly one field is set.
type Event struct {
	Run            *Run            `json:"run,omitempty"`
	IterationStart *IterationStart `json:"iteration_start,omitempty"`
	CallStart      *CallStart      `json:"call_start,omitempty"`
	Attempt        *Attempt        `json:"attempt,omitempty"`
	Call           *Call           `json:"call,omitempty"`
	Node           *Node           `json:"node,omitempty"`
	Iteration      *Iteration      `json:"iteration,omitempty"`
	End            *End            `json:"end,omitempty"`
}

// Clone returns a copy that the sender's reuse cannot change.
func (e Event) Clone() Event {
	e = Event{e.Run, clone(e.IterationStart), clone(e.CallStart), clone(e.Attempt), clone(e.Call), clone(e.Node),
		clone(e.Iteration), clone(e.End)}
	a := e.Attempt
	if a != nil {
		a.Calls, a.Cost = slices.Clone(a.Calls), clone(a.Cost)
	}
	c := e.Call
	if c != nil {
		c.Answers, c.Unanswered, c.Cost = slices.Clone(c.Answers), slices.Clone(c.Unanswered), clone(c.Cost)
		for i, a := range c.Answers {
			c.Answers[i].Probabilities, c.Answers[i].Confidence = slices.Clone(a.Probabilities), clone(a.Confidence)
		}
	}
	return e
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Delay moves the event's instants later, in place, for a run that is part of a longer one.
// It does not change which iterations are warm-up.
func (e Event) Delay(by time.Duration) {
	span := func(from, to *time.Duration) { *from, *to = *from+by, *to+by }
	switch {
	case e.IterationStart != nil:
		span(&e.IterationStart.Delay, &e.IterationStart.Due)
	case e.CallStart != nil:
		e.CallStart.Due += by
	case e.Attempt != nil:
		span(&e.Attempt.Start, &e.Attempt.End)
	case e.Call != nil:
		span(&e.Call.Due, &e.Call.End)
	case e.Node != nil:
		span(&e.Node.Start, &e.Node.End)
	case e.Iteration != nil:
		span(&e.Iteration.Due, &e.Iteration.End)
	case e.End != nil:
		e.End.At += by
	}
}

// A Sink takes a run's events in order, Run first. The sender reuses what an
// event points to, Run apart, so a sink keeps only an [Event.Clone].
type Sink interface {
	Add(Event)
}

// Sinks gives each event to all of its members.
type Sinks []Sink

// Add implements Sink.
func (sinks Sinks) Add(e Event) {
	for _, s := range sinks {
		s.Add(e)
	}
}

// An Outcome is how an iteration, a node or a call ended.
type Outcome string

// The outcomes. Work that started and has no end in the record is unfinished.
const (
	OK        Outcome = "ok"
	Failed    Outcome = "failed"
	Cancelled Outcome = "cancelled" // a call or node whose result was no longer wanted
	Halted    Outcome = "halted"    // an iteration or node that a gate stopped
	Dropped   Outcome = "dropped"   // an iteration that was due while too many were unfinished
)

// Causes of a failed call, beside the status or fault of its last attempt.
const (
	InvalidAnswer = dispatch.InvalidAnswer
	Deadline      = dispatch.Deadline
	NoQuestions   = dispatch.NoQuestions
)

// IterationStart opens an iteration, a dropped one too. Iterations are
// numbered from 0 and start in that order.
type IterationStart struct {
	ID  int64         `json:"id"`
	Due time.Duration `json:"due"`
	// Delay is what [Event.Delay] has added to Due.
	Delay time.Duration `json:"-"`
}

// Iteration closes an iteration.
type Iteration struct {
	ID      int64         `json:"id"`
	Due     time.Duration `json:"due"`
	End     time.Duration `json:"end"`
	Outcome Outcome       `json:"outcome"`
	Node    string        `json:"node,omitempty"` // the path of the innermost node that failed or halted
	Cause   string        `json:"cause,omitempty"`
	Message string        `json:"message,omitempty"` // when no call's own message explains the failure
}

// CallStart opens a call. Calls are numbered from 0.
type CallStart struct {
	ID        int64         `json:"id"`
	Iteration int64         `json:"iteration"`
	Node      string        `json:"node"` // a path in Scenario.Nodes
	Due       time.Duration `json:"due"`
	Seen      *Seen         `json:"seen,omitempty"` // in a capture; a sink may keep it
}

// Seen is what a capture knows of a call.
type Seen struct {
	// Subject is equal for calls about one state and model. It is a hash whose key is not kept.
	Subject   string `json:"subject,omitempty"`
	Bytes     int    `json:"bytes,omitempty"`     // of the state
	Questions int    `json:"questions,omitempty"` // 0 if the request could not be read
	// Turn counts the calls on its subject that it waited for, one after another. Only calls of one turn can merge.
	Turn    int  `json:"turn,omitempty"`
	Grouped bool `json:"grouped,omitempty"` // it had the header that Capture.GroupBy names
}

// Call closes a call. It follows the attempts that ended while it waited.
type Call struct {
	CallStart
	End     time.Duration `json:"end"`
	Outcome Outcome       `json:"outcome"`
	Cause   string        `json:"cause,omitempty"`
	Message string        `json:"message,omitempty"`

	Case string `json:"case,omitempty"` // the case's id, when it has one
	// State numbers the iteration's input among the Scenario.States distinct
	// ones, from 1. It is 0 when every iteration has an input of its own.
	State int `json:"state,omitempty"`
	// Item numbers the distinct cases from 1, in a run where some share a state
	// and differ in their questions. Otherwise it is 0, and State does.
	Item int `json:"item,omitempty"`
	// Digest is a hash of a listed input's state, by which runs on other lists find the same case. Otherwise it is 0.
	Digest uint64 `json:"digest,omitempty"`

	Request  int64 `json:"request,omitempty"`  // 0 when the call ended before it was packed
	Batch    int   `json:"batch,omitempty"`    // calls in that request, when more than one
	Attempts int   `json:"attempts,omitempty"` // begun for that request, stale ones apart
	// InputTokens is an even share of what the request had been billed when the call ended.
	InputTokens float64  `json:"input_tokens,omitempty"`
	Cost        *float64 `json:"cost_usd,omitempty"` // likewise; nil for InputTokens at list price

	Parts
	// Unread is the part of Late that passed on the way back, after attempts had gone out.
	Unread  time.Duration `json:"unread,omitempty"`
	Answers []Answer      `json:"answers,omitempty"` // of a call that is ok
	// Unanswered has the keys of the labelled questions of a call that is not ok. It is nil if they are not known.
	Unanswered []string `json:"unanswered,omitzero"`
}

// Parts are where a call's time went. They add up to End less Due.
type Parts struct {
	Late      time.Duration `json:"late,omitempty"` // the generator's own lateness
	BatchWait time.Duration `json:"batch_wait,omitempty"`
	LimitWait time.Duration `json:"limit_wait,omitempty"`
	Connect   time.Duration `json:"connect,omitempty"`
	Wire      time.Duration `json:"wire,omitempty"`
	Backoff   time.Duration `json:"backoff,omitempty"`
}

// An Answer is a valid answer and its label. Pick and Label index the question's options.
type Answer struct {
	Question      string    `json:"question"` // a Question.Key
	Pick          int       `json:"pick"`
	Label         int       `json:"label"`           // or jev.NoLabel
	Value         float64   `json:"value,omitempty"` // a boolean's probability of true, or a score's mean level
	Probabilities []float64 `json:"probabilities,omitempty"`
	// Confidence is a choice's or a score's, as a scenario compares it. Not every record has it.
	Confidence *float64 `json:"confidence,omitempty"`
}

// Attempt is one exchange with the target, written when it ends.
type Attempt struct {
	Request int64 `json:"request"` // numbered from 1
	// Number counts the request's attempts from 1. A stale attempt has the
	// number of the one that repeats it.
	Number    int           `json:"number"`
	Iteration int64         `json:"iteration"` // of the request's first call
	Calls     []int64       `json:"calls"`     // all that were packed, cancelled since or not
	Questions int           `json:"questions"`
	Start     time.Duration `json:"start"`
	End       time.Duration `json:"end"`

	// Hedge marks an attempt that went beside a slow one, whose number it has.
	Hedge bool `json:"hedge,omitempty"`

	Status  int    `json:"status,omitempty"`
	Fault   string `json:"fault,omitempty"` // a gateway.Fault
	Message string `json:"message,omitempty"`
	Model   string `json:"model,omitempty"`
	// MadeUp is set when the reply said that it came from the mock.
	MadeUp bool `json:"made_up,omitempty"`
	// RetryAfter is the wait that a refusal asked for.
	RetryAfter time.Duration `json:"retry_after,omitempty"`

	InputTokens  int `json:"input_tokens,omitempty"`
	OutputTokens int `json:"output_tokens,omitempty"`
	// ExpectedTokens is what Jev would bill for the request, if the target billed another count.
	ExpectedTokens int `json:"expected_tokens,omitempty"`
	// Estimated is set when the attempt may have been billed and no usage came back.
	Estimated bool `json:"estimated,omitempty"`
	// Cost is what the target stated, else InputTokens at the rate of its other bills or at Run.Price.
	// It is nil for InputTokens at list price.
	Cost *float64 `json:"cost_usd,omitempty"`

	// Connect is zero on a warm connection; an attempt that was given up has it only if it never connected.
	Connect  time.Duration `json:"connect,omitempty"`
	Provider time.Duration `json:"provider,omitempty"` // where the gateway reports it
}

// Node closes one visit to a node. A plain ask has none: its call says it all.
type Node struct {
	Iteration int64         `json:"iteration"`
	Path      string        `json:"path"` // in Scenario.Nodes
	Start     time.Duration `json:"start"`
	End       time.Duration `json:"end"`
	Outcome   Outcome       `json:"outcome"`
	Taken     string        `json:"taken,omitempty"` // the edge, tier or decision outcome that it chose
	Flap      bool          `json:"flap,omitempty"`  // a decision that differs from its key's last
}

// End closes a run. A record without one was cut short.
type End struct {
	At      time.Duration `json:"at"`
	Stop    Stop          `json:"stop,omitempty"` // empty when the load ran to its end
	Message string        `json:"message,omitempty"`
	Held    int64         `json:"held,omitempty"`   // requests that the spend cap made wait
	Paused  time.Duration `json:"paused,omitempty"` // how long the process did not run; of shards, the longest

	// Of a capture: requests that were no calls, and attempts that came faster than they could be recorded.
	Other  int64 `json:"other,omitempty"`
	Missed int64 `json:"missed,omitempty"`
}

// A Stop is why a run ended early.
type Stop string

// The reasons to stop.
const (
	Interrupted Stop = "interrupted"
	KeyRefused  Stop = "key refused"
	Blocked     Stop = "requests blocked" // by 403s that are not the API's own, as a firewall's
	SpendCap    Stop = "spend cap"
	Unwritable  Stop = "record not writable"
	CutShort    Stop = "cut short" // in the summary of a record that has no end
)
