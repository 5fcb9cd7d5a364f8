package scenarios

import (
	"iter"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/timelog"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

// CallLog yields each case as a call that is Due at its time, with the name of its iteration.
// It is nil unless the cases have such names, and the scenario only asks their questions.
func (s *Scenario) CallLog() iter.Seq2[string, dispatch.Call] {
	if s.iterations == nil {
		return nil
	}
	return func(yield func(string, dispatch.Call) bool) {
		for i, name := range s.iterations {
			in := s.inputs.At(int64(i))
			call := dispatch.Call{
				Due: s.arrivals[i], Case: in.ID, State: in.State, Questions: in.Questions,
				StateNumber: in.StateNumber, ItemNumber: in.ItemNumber, Digest: in.Digest,
			}
			call.Labels = s.labels.Of(&in, &call, nil)
			if !yield(name, call) {
				return
			}
		}
	}
}

// timeCases keeps when cases arrive, and the names of their iterations. open is whether s asks their questions.
func (s *Scenario) timeCases(cases []casefile.Case, open bool) {
	if cases[0].HasAt {
		s.arrivals = slice.Map(cases, func(c casefile.Case) time.Duration { return c.At })
	}
	switch {
	case s.arrivals == nil || !slices.ContainsFunc(cases, func(c casefile.Case) bool { return c.Iteration != "" }):
	case open && s.info.OneCall:
		s.iterations = slice.Map(cases, func(c casefile.Case) string { return c.Iteration })
	default:
		s.note("the scenario makes an iteration of each case, so their field %q is not used", timelog.IterationName)
	}
}
