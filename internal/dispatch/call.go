package dispatch

import (
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// Causes of a failed call, beside the status or fault of its last attempt.
const (
	InvalidAnswer = "invalid answer"
	Refusal       = "refusal" // the model declined to answer
	Deadline      = "deadline"
	NoQuestions   = "no questions"
)

// CauseOf is why an invalid answer fails its call.
func CauseOf(a *jev.Answer) string {
	if a.Refused {
		return Refusal
	}
	return InvalidAnswer
}

// A Call is one ask: a state and its questions. Once its Done has run, it may be overwritten and asked again.
type Call struct {
	// These say in the record where the call came from.
	ID          int64 // set by Ask, from 0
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

	client    *Client
	asked     time.Duration // when it began to wait in a window; zero if that has no length
	closes    time.Duration // when that is to close
	group     []*Call       // that it opened
	nextGroup *Call
	request   *request
	self      [1]*Call // backs the member list of a group or request of one
	ended     bool
	silenced  bool
	result    Result
}

// A Result is how a call ended.
type Result struct {
	OK             bool
	Cause, Message string // of a failure; a call that was cancelled has neither
	Status         int    // of the last attempt
	Answers        []jev.Answer
	Model          string // the model that answered

	InputTokens, OutputTokens float64 // an even share of the reply's
	Cost                      float64 // likewise, in US dollars
	Bill                      Bill    // an even share of all its attempts so far
	Request                   int64   // 0 if it ended before it was packed
	Attempts                  int
	Closed, End               time.Duration // when its batch closed, and when it ended
	Batch                     Batch         // zero when it went alone
	Retries                   []Retry
	Parts                     Parts
	Unread                    time.Duration // the part of Parts.Late that passed on the way back
}

// Parts are where a call's time went.
type Parts struct{ Late, BatchWait, LimitWait, Connect, Wire, Backoff time.Duration }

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
func (c *Call) Cancel() { c.withdraw("") }

// Expire ends the call as failed by its deadline. After it, Done is not called.
func (c *Call) Expire() { c.withdraw(Deadline) }

func (c *Call) withdraw(cause string) {
	c.silenced = true
	if c.client == nil || c.ended {
		return
	}
	now := c.client.loop.Now()
	if c.request != nil {
		c.request.leave(now)
	}
	c.result.Cause = cause
	c.end(now)
}

func (c *Call) alone() []*Call {
	c.self[0] = c
	return c.self[:]
}

// settle ends the call with its request's last reply, of which answers are its own.
func (c *Call) settle(now time.Duration, reply *gateway.Reply, answers []jev.Answer, cost float64) {
	r, size := c.request, float64(len(c.request.calls))
	c.result = Result{
		OK: reply.OK(), Status: reply.Status, Answers: answers, Model: reply.Model,
		Closed: r.closed, Retries: r.retries, Cost: cost / size,
		InputTokens: float64(reply.Usage.Input) / size, OutputTokens: float64(reply.Usage.Output) / size,
	}
	if !reply.OK() {
		c.result.Cause, c.result.Message = reply.Cause(), reply.Message
	}
	for i := 0; i < len(answers)-c.Spare && c.result.OK; i++ {
		why := answers[i].Invalid
		if why != "" {
			c.result.OK, c.result.Cause, c.result.Message = false, CauseOf(&answers[i]), c.Key(i)+": "+why
		}
	}
	c.end(now)
}

func (c *Call) end(now time.Duration) {
	c.ended, c.result.End = true, now
	result, parts, closed := &c.result, &c.result.Parts, now
	r := c.request
	if r != nil {
		r.account(now)
		closed, *parts, result.Unread = r.closed, r.parts, r.unread
		result.Request, result.Batch, result.Attempts = r.id, r.batch, r.attempts
		size := float64(len(r.calls))
		result.Bill = Bill{InputTokens: r.bill.InputTokens / size, Cost: r.bill.Cost / size, OffList: r.bill.OffList}
		if len(r.inFlight) > 0 { // the call leaves an attempt that goes on for others
			began := r.inFlight[0].Start
			own := min(c.client.loop.Waited(began, now), now-began)
			parts.Late, parts.Wire, result.Unread = parts.Late+own, parts.Wire-own, result.Unread+own
		}
	}
	// What passed beyond the window's own length is the generator's doing.
	parts.BatchWait = max(0, min(closed, c.closes)-c.asked)
	parts.Late += closed - c.Due - parts.BatchWait
	c.client.observer.CallEnded(c, result)
}

// Key names a question in the record.
func (c *Call) Key(i int) string {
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
