package client

import (
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A Call is one ask: a state and its questions. Once its Done has run, it may be overwritten and asked again.
type Call struct {
	// These say in the record where the call came from.
	Iteration   int64
	Node        string
	Case        string
	StateNumber int
	ItemNumber  int
	Digest      uint64
	Due         time.Duration

	State     jev.State
	Questions jev.Questions
	Model     string   // empty for the client's
	Keys      []string // each question's record.Question.Key; nil for its id
	Labels    []int    // each question's label or jev.NoLabel; nil for none
	// Spare counts the questions at the end that are asked in advance. An
	// invalid answer to one of them does not fail the call.
	Spare int
	Alone bool   // never merged with another call
	Luck  uint64 // keys the random draws of a request that this call heads
	Done  func(*Result)

	client   *Client
	id       int64
	asked    time.Duration // when it began to wait in a window; zero if that has no length
	closes   time.Duration // when that is to close
	request  *request
	self     [1]*Call // backs the member list of a group or request of one
	ended    bool
	silenced bool
	result   Result
}

// A Result is how a call ended.
type Result struct {
	OK             bool
	Cause, Message string // of a failure
	Status         int    // of the last attempt
	Answers        []jev.Answer
	Model          string // the model that answered

	InputTokens, OutputTokens float64 // an even share of the reply's
	Attempts                  int
	Closed, End               time.Duration // when its batch closed, and when it ended
	Batch                     Batch         // zero when it went alone
	Retries                   []Retry
}

// A Batch describes a request that holds several calls.
type Batch struct {
	Number    int // among the client's merged requests, from 1
	Size      int // calls
	Questions int
}

// A Retry is a failed attempt that was followed by another.
type Retry struct {
	At             time.Duration
	Attempt        int // the one that failed, from 1
	Delay          time.Duration
	Status         int
	Cause, Message string
}

// Cancel ends the call as no longer wanted. After it, Done is not called.
func (c *Call) Cancel() { c.withdraw(record.Cancelled, "") }

// Expire ends the call as failed by its deadline. After it, Done is not called.
func (c *Call) Expire() { c.withdraw(record.Failed, record.Deadline) }

func (c *Call) withdraw(outcome record.Outcome, cause string) {
	c.silenced = true
	if c.client == nil || c.ended {
		return
	}
	now := c.client.loop.Now()
	if c.request != nil {
		c.request.leave(now)
	}
	c.result.Cause = cause
	c.end(now, outcome)
}

func (c *Call) alone() []*Call {
	c.self[0] = c
	return c.self[:]
}

func (c *Call) start() record.CallStart {
	return record.CallStart{ID: c.id, Iteration: c.Iteration, Node: c.Node, Due: c.Due}
}

// settle ends the call with its request's last reply, of which answers are its own.
func (c *Call) settle(now time.Duration, reply *jev.Reply, answers []jev.Answer) {
	r, size := c.request, float64(len(c.request.calls))
	c.result = Result{
		Status: reply.Status, Answers: answers, Model: reply.Model,
		InputTokens: float64(reply.Usage.Input) / size, OutputTokens: float64(reply.Usage.Output) / size,
		Attempts: r.attempts, Closed: r.closed, Batch: r.batch, Retries: r.retries,
	}
	if !reply.OK() {
		c.result.Cause, c.result.Message = reply.Cause(), reply.Message
		c.end(now, record.Failed)
		return
	}
	for i := range answers[:len(answers)-c.Spare] {
		if why := answers[i].Invalid; why != "" {
			c.result.Cause, c.result.Message = record.InvalidAnswer, c.key(i)+": "+why
			c.end(now, record.Failed)
			return
		}
	}
	c.result.OK = true
	c.end(now, record.OK)
}

func (c *Call) end(now time.Duration, outcome record.Outcome) {
	c.ended, c.result.End = true, now
	e := &c.client.callEvent
	*e = record.Call{
		CallStart: c.start(), End: now, Outcome: outcome, Cause: c.result.Cause, Message: c.result.Message,
		Case: c.Case, State: c.StateNumber, Item: c.ItemNumber, Digest: c.Digest, Answers: e.Answers[:0],
	}
	closed := now
	if r := c.request; r != nil {
		closed = r.closed
		r.account(now)
		e.Request, e.Batch, e.Attempts, e.Parts = r.id, r.batch.Size, r.attempts, r.parts
		e.Unread = r.unread
		if r.cancel != nil { // the call leaves an attempt that goes on for others
			own := min(c.client.loop.Waited(r.started), now-r.started)
			e.Late, e.Unread, e.Wire = e.Late+own, e.Unread+own, e.Wire-own
		}
		e.InputTokens = float64(r.billed) / float64(len(r.calls))
	}
	// What passed beyond the window's own length is the generator's doing.
	e.BatchWait = max(0, min(closed, c.closes)-c.asked)
	e.Late += closed - c.Due - e.BatchWait
	if outcome == record.OK {
		e.Answers = c.appendAnswers(e.Answers)
	}
	c.client.sink.Add(record.Event{Call: e})
}

func (c *Call) appendAnswers(dst []record.Answer) []record.Answer {
	for i := range c.result.Answers {
		a, label := &c.result.Answers[i], jev.NoLabel
		if c.Labels != nil {
			label = c.Labels[i]
		}
		if a.Invalid == "" {
			dst = append(dst, record.Answer{Question: c.key(i), Pick: a.Pick, Label: label, Value: a.Value, Probabilities: a.Probabilities})
		}
	}
	return dst
}

func (c *Call) key(i int) string {
	if c.Keys != nil {
		return c.Keys[i]
	}
	return c.Questions[i].ID
}

func (c *Call) notify() {
	if !c.silenced && c.Done != nil {
		c.silenced = true
		c.Done(&c.result)
	}
}
