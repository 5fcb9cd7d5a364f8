package recordfile

import (
	"strconv"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/record"
)

// appendLine appends an event's line. The tags in package record define it, and a test holds this file to them.
// The JSON library would take a quarter of a simulation's time for the lines that every call makes.
func (w *Writer) appendLine(b []byte, e *record.Event) ([]byte, error) {
	switch {
	case e.IterationStart != nil:
		b = whole(b, `{"iteration_start":{"id":`, e.IterationStart.ID)
		b = whole(b, `,"due":`, e.IterationStart.Due)
	case e.CallStart != nil:
		b = appendCallStart(b, `{"call_start":{"id":`, e.CallStart)
	case e.Attempt != nil:
		b = w.appendAttempt(b, e.Attempt)
	case e.Call != nil:
		b = w.appendCall(b, e.Call)
	case e.Node != nil:
		b = appendNode(b, e.Node)
	case e.Iteration != nil:
		b = appendIteration(b, e.Iteration)
	default:
		line, err := json.MarshalWithOption(*e, json.DisableHTMLEscape())
		return append(append(b, line...), '\n'), err
	}
	return append(b, "}}\n"...), nil
}

func appendCallStart(b []byte, opening string, c *record.CallStart) []byte {
	b = whole(b, opening, c.ID)
	b = whole(b, `,"iteration":`, c.Iteration)
	b = text(b, `,"node":`, c.Node)
	b = whole(b, `,"due":`, c.Due)
	if c.Seen != nil {
		seen, _ := json.Marshal(c.Seen) // it holds nothing that JSON cannot
		b = append(append(b, `,"seen":`...), seen...)
	}
	return b
}

func (w *Writer) appendAttempt(b []byte, a *record.Attempt) []byte {
	b = whole(b, `{"attempt":{"request":`, a.Request)
	b = whole(b, `,"number":`, a.Number)
	b = whole(b, `,"iteration":`, a.Iteration)
	b = list(b, `,"calls":`, a.Calls, whole)
	b = whole(b, `,"questions":`, a.Questions)
	b = whole(b, `,"start":`, a.Start)
	b = whole(b, `,"end":`, a.End)
	b = flag(b, `,"hedge":true`, a.Hedge)
	b = someWhole(b, `,"status":`, a.Status)
	b = someText(b, `,"fault":`, a.Fault)
	b = someText(b, `,"message":`, a.Message)
	b = someText(b, `,"model":`, a.Model)
	b = flag(b, `,"made_up":true`, a.MadeUp)
	b = someWhole(b, `,"retry_after":`, a.RetryAfter)
	b = someWhole(b, `,"input_tokens":`, a.InputTokens)
	b = someWhole(b, `,"output_tokens":`, a.OutputTokens)
	b = someWhole(b, `,"expected_tokens":`, a.ExpectedTokens)
	b = flag(b, `,"estimated":true`, a.Estimated)
	b = w.numbers.stated(b, `,"cost_usd":`, a.Cost)
	b = someWhole(b, `,"connect":`, a.Connect)
	return someWhole(b, `,"provider":`, a.Provider)
}

func (w *Writer) appendCall(b []byte, c *record.Call) []byte {
	b = appendCallStart(b, `{"call":{"id":`, &c.CallStart)
	b = whole(b, `,"end":`, c.End)
	b = text(b, `,"outcome":`, string(c.Outcome))
	b = someText(b, `,"cause":`, c.Cause)
	b = someText(b, `,"message":`, c.Message)
	b = someText(b, `,"case":`, c.Case)
	b = someWhole(b, `,"state":`, c.State)
	b = someWhole(b, `,"item":`, c.Item)
	if c.Digest != 0 {
		b = strconv.AppendUint(append(b, `,"digest":`...), c.Digest, 10)
	}
	b = someWhole(b, `,"request":`, c.Request)
	b = someWhole(b, `,"batch":`, c.Batch)
	b = someWhole(b, `,"attempts":`, c.Attempts)
	b = w.numbers.some(b, `,"input_tokens":`, c.InputTokens)
	b = w.numbers.stated(b, `,"cost_usd":`, c.Cost)
	b = someWhole(b, `,"late":`, c.Late)
	b = someWhole(b, `,"batch_wait":`, c.BatchWait)
	b = someWhole(b, `,"limit_wait":`, c.LimitWait)
	b = someWhole(b, `,"connect":`, c.Connect)
	b = someWhole(b, `,"wire":`, c.Wire)
	b = someWhole(b, `,"backoff":`, c.Backoff)
	b = someWhole(b, `,"unread":`, c.Unread)
	if len(c.Answers) > 0 {
		b = list(b, `,"answers":`, c.Answers, w.appendAnswer)
	}
	if c.Unanswered != nil {
		b = list(b, `,"unanswered":`, c.Unanswered, text)
	}
	return b
}

func (w *Writer) appendAnswer(b []byte, before string, a record.Answer) []byte {
	b = text(append(b, before...), `{"question":`, a.Question)
	b = whole(b, `,"pick":`, a.Pick)
	b = whole(b, `,"label":`, a.Label)
	b = w.numbers.some(b, `,"value":`, a.Value)
	if len(a.Probabilities) > 0 {
		b = list(b, `,"probabilities":`, a.Probabilities, w.numbers.one)
	}
	return append(w.numbers.stated(b, `,"confidence":`, a.Confidence), '}')
}

func appendNode(b []byte, n *record.Node) []byte {
	b = whole(b, `{"node":{"iteration":`, n.Iteration)
	b = text(b, `,"path":`, n.Path)
	b = whole(b, `,"start":`, n.Start)
	b = whole(b, `,"end":`, n.End)
	b = text(b, `,"outcome":`, string(n.Outcome))
	b = someText(b, `,"taken":`, n.Taken)
	return flag(b, `,"flap":true`, n.Flap)
}

func appendIteration(b []byte, it *record.Iteration) []byte {
	b = whole(b, `{"iteration":{"id":`, it.ID)
	b = whole(b, `,"due":`, it.Due)
	b = whole(b, `,"end":`, it.End)
	b = text(b, `,"outcome":`, string(it.Outcome))
	b = someText(b, `,"node":`, it.Node)
	b = someText(b, `,"cause":`, it.Cause)
	return someText(b, `,"message":`, it.Message)
}
