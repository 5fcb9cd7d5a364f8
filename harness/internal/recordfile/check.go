package recordfile

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A line can be damaged and still be JSON. These checks refuse what no run can
// have written, so that a sink may trust its events.

func (r *Reader) checkRun() error {
	for _, q := range r.Run.Scenario.Questions {
		proper := len(q.Options) == 2
		if q.Type != jev.Boolean {
			proper = len(q.Options) > 0 && (q.Type == jev.Choice || q.Type == jev.Score)
		}
		if !proper {
			return fmt.Errorf("question %q has no proper type and options", q.Key)
		}
		r.questions[q.Key] = q
	}
	if !r.Run.Shard.Exists() {
		return fmt.Errorf("there is no shard %d/%d", r.Run.Shard.Index, r.Run.Shard.Count)
	}
	return nil
}

func (r *Reader) check(e record.Event) error {
	switch {
	case e.IterationStart != nil:
		return checkSpan(e.IterationStart.ID, e.IterationStart.Due, e.IterationStart.Due, record.OK)
	case e.CallStart != nil:
		if e.CallStart.Seen != nil && e.CallStart.Seen.Questions < 0 {
			return errors.New("the call's number of questions is negative")
		}
		return checkSpan(e.CallStart.ID, e.CallStart.Due, e.CallStart.Due, record.OK)
	case e.Attempt != nil:
		a := e.Attempt
		numbered, ended := len(a.Calls) > 0 && a.Number >= 1, a.Status != 0 || a.Fault != ""
		if !numbered || !ended || a.InputTokens < 0 {
			return errors.New("the attempt lacks its calls, number or status")
		}
		if a.Cost != nil && *a.Cost < 0 {
			return errors.New("the attempt's cost is negative")
		}
		return checkSpan(a.Request, a.Start, a.End, record.OK)
	case e.Call != nil:
		return errors.Join(checkSpan(e.Call.ID, e.Call.Due, e.Call.End, e.Call.Outcome), r.checkCall(e.Call))
	case e.Node != nil:
		return checkSpan(e.Node.Iteration, e.Node.Start, e.Node.End, e.Node.Outcome)
	case e.Iteration != nil:
		return checkSpan(e.Iteration.ID, e.Iteration.Due, e.Iteration.End, e.Iteration.Outcome)
	}
	return checkSpan(0, 0, e.End.At, record.OK)
}

func checkSpan(id int64, from, to time.Duration, outcome record.Outcome) error {
	switch outcome {
	case record.OK, record.Failed, record.Cancelled, record.Halted, record.Dropped:
	default:
		return fmt.Errorf("%q is not an outcome", outcome)
	}
	if id < 0 || from < 0 || to < from {
		return errors.New("its number or times are impossible")
	}
	return nil
}

func (r *Reader) checkCall(c *record.Call) error {
	if min(c.Attempts, c.State, c.Item) < 0 || c.State > r.Run.Scenario.States {
		return errors.New("the call's attempts or state are impossible")
	}
	for _, a := range c.Answers {
		// A tree that is built at decide time asks questions that are not listed.
		if q, ok := r.questions[a.Question]; ok && !fits(a, q) {
			return fmt.Errorf("the answer to %q does not fit that question", a.Question)
		}
	}
	return nil
}

func fits(a record.Answer, q record.Question) bool {
	if a.Pick < 0 || a.Label < jev.NoLabel || max(a.Pick, a.Label) >= len(q.Options) {
		return false
	}
	if a.Confidence != nil && improbable(*a.Confidence) {
		return false
	}
	if q.Type == jev.Boolean {
		return len(a.Probabilities) == 0 && !improbable(a.Value)
	}
	whole := len(a.Probabilities) == len(q.Options) || len(a.Probabilities) == 0
	return whole && !slices.ContainsFunc(a.Probabilities, improbable)
}

func improbable(p float64) bool { return p < 0 || p > 1 }
