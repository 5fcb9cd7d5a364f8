package fold

import (
	"math"

	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// addUnanswered counts a call that gave no answer against the questions that it names.
func (f *questionFolds) addUnanswered(c *record.Call) {
	if c.Unanswered != nil {
		f.named++
	}
	for _, key := range c.Unanswered {
		if q, ok := f.byKey[key]; ok {
			q.unanswered++
		}
	}
}

// addCase takes a case's first answer. Asking again is no new evidence.
func (q *questionFold) addCase(a *record.Answer) {
	wrong := a.Pick != a.Label
	switch {
	case q.Type == jev.Boolean:
		q.acting.Add(a.Value, a.Label, wrong)
	case a.Confidence != nil:
		q.acting.Add(*a.Confidence, a.Label, wrong)
	case len(a.Probabilities) > 0:
		derived := wire.SpreadAnswer(q.Type, a.Probabilities).Confidence
		q.acting.Add(math.Round(100*derived)/100, a.Label, wrong) // as the service rounds it
		q.acting.Derived = true
	default:
		q.acting.Skip(a.Label)
	}
}

// advise gives the question's thresholds. Of all the calls that were due, the share named says what it asked.
// The others were dropped, unfinished or recorded without their questions, and count against every question alike.
func (q *questionFold) advise(s *summary.Summary, named float64) threshold.Advice {
	if q.scoreFold == nil || q.top.From(0).N == 0 {
		return threshold.Advice{}
	}
	cases := q.acting
	cases.Question, cases.MadeUp = q.Key, s.MadeUp
	cases.Answered = named * float64(q.right.N) / float64(q.right.N+q.unanswered)
	return cases.Advise(s.Run.MaxError)
}
