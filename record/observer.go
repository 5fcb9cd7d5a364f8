package record

import (
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// Observer gives sink the events of a client's calls and attempts.
func Observer(sink Sink) dispatch.Observer { return &observer{sink: sink, keys: []string{}} }

type observer struct {
	sink    Sink
	call    Call // the events are reused, as a sink allows
	attempt Attempt
	cost    float64
	keys    []string
}

// costOf is nil where the tokens tell the cost.
func (o *observer) costOf(b dispatch.Bill) *float64 {
	if !b.OffList {
		return nil
	}
	o.cost = b.Cost
	return &o.cost
}

func startOf(c *dispatch.Call) CallStart {
	return CallStart{ID: c.ID, Iteration: c.Iteration, Node: c.Node, Due: c.Due}
}

func (o *observer) CallStarted(c *dispatch.Call) {
	o.call.CallStart = startOf(c)
	o.sink.Add(Event{CallStart: &o.call.CallStart})
}

func (o *observer) CallEnded(c *dispatch.Call, r *dispatch.Result) {
	e := &o.call
	*e = Call{
		CallStart: startOf(c), End: r.End, Outcome: Failed, Cause: r.Cause, Message: r.Message,
		Case: c.Case, State: c.StateNumber, Item: c.ItemNumber, Digest: c.Digest,
		Request: r.Request, Batch: r.Batch.Size, Attempts: r.Attempts,
		InputTokens: r.Bill.InputTokens, Cost: o.costOf(r.Bill),
		Parts: Parts(r.Parts), Unread: r.Unread, Answers: e.Answers[:0],
	}
	if r.OK {
		e.Outcome, e.Answers = OK, appendAnswers(e.Answers, c, r.Answers)
	} else {
		e.Unanswered = o.labelled(c)
		if r.Cause == "" {
			e.Outcome = Cancelled
		}
	}
	o.sink.Add(Event{Call: e})
}

// labelled lists the questions that have a label. It is never nil.
func (o *observer) labelled(c *dispatch.Call) []string {
	o.keys = o.keys[:0]
	for i, label := range c.Labels {
		if label != jev.NoLabel {
			o.keys = append(o.keys, c.Key(i))
		}
	}
	return o.keys
}

func appendAnswers(dst []Answer, c *dispatch.Call, answers []jev.Answer) []Answer {
	for i := range answers {
		a, label := &answers[i], jev.NoLabel
		if c.Labels != nil {
			label = c.Labels[i]
		}
		if a.Invalid != "" {
			continue
		}
		answer := Answer{Question: c.Key(i), Pick: a.Pick, Label: label, Value: a.Value, Probabilities: a.Probabilities}
		if c.Questions[i].Type != jev.Boolean {
			answer.Confidence = &a.Confidence
		}
		dst = append(dst, answer)
	}
	return dst
}

func (o *observer) AttemptEnded(a *dispatch.Attempt, reply *gateway.Reply) {
	e := &o.attempt
	*e = Attempt{
		Request: a.Request, Number: a.Number, Iteration: a.Calls[0].Iteration, Calls: e.Calls[:0],
		Questions: a.Questions, Start: a.Start, End: a.End, Connect: a.Connect, Provider: reply.Provider,
		Status: reply.Status, Fault: string(reply.Fault), Message: reply.Message, Model: reply.Model,
		InputTokens: int(a.InputTokens), OutputTokens: reply.Usage.Output, Estimated: a.Estimated,
		Hedge: a.Hedge, Cost: o.costOf(a.Bill), RetryAfter: max(reply.RetryAfter, 0), MadeUp: reply.MadeUp,
	}
	if reply.Usage.Input > 0 && reply.Usage.Input != a.EstimateTokens() {
		e.ExpectedTokens = a.EstimateTokens()
	}
	for _, c := range a.Calls {
		e.Calls = append(e.Calls, c.ID)
	}
	o.sink.Add(Event{Attempt: e})
}
