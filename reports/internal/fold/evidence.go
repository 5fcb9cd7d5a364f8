package fold

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Evidence is what has no figure in a summary, but may call for a warning or a note.
type Evidence struct {
	Late        *Lateness     // nil unless the generator was late enough to show
	Paused      figure.Figure // milliseconds for which the process did not run
	ReadLate    bool          // most lateness was that of replies waiting to be read
	Held        int64         // requests that the spend cap held back
	MayHaveHeld bool          // the cap can be why calls queued; only a record's end says that it is not
	Sharing     float64       // calls in the average call's request
	Repeats     bool          // some state was sent by two iterations
	Cache       *Cache        // nil unless the target seems to have one
	Unbalanced  bool          // more work ends in the record than starts in it
	Misfits     int64         // answers that do not fit the record's own questions
}

// Lateness is the generator's own, beside a call's latency at the same rank.
type Lateness struct {
	Rank        string // median, p99 or worst
	By, Latency figure.Figure
}

func (f *Fold) evidence(s *summary.Summary) Evidence {
	lostStarts := s.Calls.Total > f.calls.Total || s.Iterations.Total > f.iterations.Total
	lostAttempts := s.Calls.OK > 0 && f.counts.Attempts == 0
	e := Evidence{
		Late: lateAt(s), ReadLate: f.calls.unread > f.calls.allLate/2, MayHaveHeld: f.run.MaxCost > 0,
		Sharing: f.sharing.calls.mean(), Repeats: f.states.repeats, Cache: f.states.cache(),
		Unbalanced: lostStarts || lostAttempts, Misfits: f.questions.misfits,
	}
	if f.end != nil {
		e.Held, e.MayHaveHeld, e.Paused = f.end.Held, f.end.Held > 0, figure.Millis(f.end.Paused)
	}
	return e
}

// lateAt finds a figure of latency that the generator's lateness distorts.
func lateAt(s *summary.Summary) *Lateness {
	own, calls := s.Generator.Late, s.Calls.Latency
	if calls.Count == 0 { // lateness may be why none succeeded
		calls = s.Calls.FailedLatency
	}
	if calls.Count == 0 {
		return nil
	}
	slowest := calls.Max
	if s.Calls.FailedLatency.Count > 0 {
		slowest = max(slowest, s.Calls.FailedLatency.Max)
	}
	for _, at := range []struct {
		name          string
		late, latency figure.Figure
		least, share  figure.Figure // lateness distorts from so many milliseconds, and this share of the latency
	}{
		{"median", own.P50, calls.P50, 1, 0.05},
		{"p99", own.P99, calls.P99, 1, 0.05},
		{"worst", own.Max, slowest, 250, 0.5}, // a pause may meet few calls
	} {
		if at.late >= at.least && at.late >= at.share*at.latency {
			return &Lateness{at.name, at.late, at.latency}
		}
	}
	return nil
}
