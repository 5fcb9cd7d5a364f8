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
		if t, err := jev.ParseType(string(q.Type)); err != nil || t != q.Type || len(q.Options) == 0 || t == jev.Boolean && len(q.Options) != 2 {
			return fmt.Errorf("question %q has no proper type and options", q.Key)
		}
		r.options[q.Key] = len(q.Options)
		if q.Type == jev.Boolean {
			r.options[q.Key] = 0
		}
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
		return checkSpan(e.CallStart.ID, e.CallStart.Due, e.CallStart.Due, record.OK)
	case e.Attempt != nil:
		if a := e.Attempt; len(a.Calls) == 0 || a.Number < 1 || a.Status == 0 && a.Fault == "" || a.InputTokens < 0 {
			return errors.New("the attempt lacks its calls, number or status")
		}
		return checkSpan(e.Attempt.Request, e.Attempt.Start, e.Attempt.End, record.OK)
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
	if c.Attempts < 0 || c.State < 0 || c.State > r.Run.Scenario.States || c.Item < 0 {
		return errors.New("the call's attempts or state are impossible")
	}
	for _, a := range c.Answers {
		spread, known := r.options[a.Question]
		if !known {
			continue // asked by a tree that was built at decide time
		}
		options := spread
		if spread == 0 {
			options = 2
		}
		if a.Pick < 0 || a.Pick >= options || a.Label < jev.NoLabel || a.Label >= options || len(a.Probabilities) != spread ||
			spread == 0 && improbable(a.Value) || slices.ContainsFunc(a.Probabilities, improbable) {
			return fmt.Errorf("the answer to %q does not fit that question", a.Question)
		}
	}
	return nil
}

func improbable(p float64) bool { return p < 0 || p > 1 }
