package summary

import (
	"maps"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
)

// OnMock reports whether the target was the mock.
func (s *Summary) OnMock() bool { return s.Profile != "" || s.Target == "mock" }

// Flows reports whether iterations have anything to say beyond their calls. The finding is then about them.
func (s *Summary) Flows() bool {
	return !s.Run.Scenario.OneCall || s.Iterations.Total != s.Calls.Total || s.Iterations.OK != s.Calls.OK
}

// LostIterations is how many iterations a gate ranks as infinitely slow.
func (s *Summary) LostIterations() int64 {
	return s.Iterations.Failed + s.Iterations.Dropped + s.Iterations.Unfinished
}

// LostCalls is how many calls a gate ranks as infinitely slow. It counts cancelled
// ones only where the run's early end, and not the scenario, may have cancelled them.
func (s *Summary) LostCalls() int64 {
	lost := s.Calls.Failed + s.Calls.Unfinished + s.UnsentCalls()
	if !s.Complete {
		lost += s.Calls.Cancelled
	}
	return lost
}

// UnsentCalls is the calls that dropped iterations would have made, going by those that ran.
func (s *Summary) UnsentCalls() int64 {
	it := s.Iterations
	if it.Dropped == it.Total {
		return it.Dropped
	}
	return int64(float64(it.Dropped)*max(1, float64(s.Calls.Total)/float64(it.Total-it.Dropped)) + 0.5)
}

// Retried reports whether any request was tried again. A hedge is no retry.
func (s *Summary) Retried() bool {
	a := s.Attempts
	return a.PerRequest > figure.Ratio(s.Requests.Total+a.Hedges, s.Requests.Total)
}

// Restore gives a summary that was read from its JSON what that leaves out and a page needs, plots apart.
func (s *Summary) Restore(run record.Run) {
	s.Run = run
	first, _, more := strings.Cut(s.Finding, ". ")
	if more {
		s.Headline = first + "."
	}
	maps.DeleteFunc(s.Quality, func(_ string, q *Quality) bool { return q == nil })
	for key, q := range s.Quality {
		q.Key = key
	}
}
