package fit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
)

// maxSample bounds memory. It is the start of a run that is kept, since load
// can only be told from attempts that lie together.
const maxSample = 200_000

// A sample is a run's attempts and calls. It is a record.Sink.
type sample struct {
	run      record.Run
	shards   int
	attempts []attempt // by arrival, once closed
	calls    []call    // by their end
	requests map[int64]*request
	starts   map[int64]record.IterationStart
	full     bool
	unsent   int // attempts that never reached the target
}

// An attempt is one that reached the target.
type attempt struct {
	*request
	class          record.Class
	number, status int
	fault          gateway.Fault
	arrival, end   time.Duration
	connect        time.Duration
}

type request struct {
	id               int64
	calls, questions int
	tokens           int
	billed           bool // tokens is known, not a guess
	invalid          bool // one of its answers was
	outOfRange       bool
	wantedUntil      time.Duration // when its last call ended
}

type call struct {
	iteration, request int64
	due, end           time.Duration
	outcome            record.Outcome
	attempts           int
}

func answered(a *attempt) bool { return a.class.Answered }
func refused(a *attempt) bool  { return a.class.Refused }
func givenUp(a *attempt) bool  { return a.class.GivenUp }

// Add implements record.Sink.
func (s *sample) Add(e record.Event) {
	s.full = s.full || max(len(s.attempts), len(s.calls), len(s.starts), len(s.requests)) >= maxSample
	switch {
	case e.Run != nil:
		s.run, s.requests, s.starts = *e.Run, map[int64]*request{}, map[int64]record.IterationStart{}
	case s.full:
	case e.IterationStart != nil:
		s.starts[e.IterationStart.ID] = *e.IterationStart
	case e.Attempt != nil:
		s.addAttempt(e.Attempt)
	case e.Call != nil:
		c := e.Call
		s.calls = append(s.calls, call{c.Iteration, c.Request, c.Due, c.End, c.Outcome, c.Attempts})
		r := s.requests[c.Request]
		if r != nil {
			r.wantedUntil = c.End
			if c.Cause == record.InvalidAnswer || c.Cause == dispatch.Refusal {
				r.invalid, r.outOfRange = true, strings.Contains(c.Message, "outside")
			}
		}
	}
}

func (s *sample) addAttempt(a *record.Attempt) {
	r := s.requests[a.Request]
	if r == nil {
		r = &request{id: a.Request, calls: max(len(a.Calls), 1), questions: min(max(a.Questions, 1), maxQuestions)}
		s.requests[a.Request] = r
	}
	r.tokens = max(r.tokens, a.InputTokens)
	class := a.Class()
	switch {
	case class.Unconnected:
		s.unsent++
	case !class.Local:
		s.attempts = append(s.attempts, attempt{
			request: r, class: class, number: a.Number, status: a.Status, fault: gateway.Fault(a.Fault),
			arrival: min(a.Start+a.Connect, a.End), end: a.End, connect: a.Connect,
		})
	}
}

// close orders the attempts, and sizes the requests that were never billed like those that were.
func (s *sample) close() {
	slices.SortStableFunc(s.attempts, func(a, b attempt) int {
		return cmp.Or(cmp.Compare(a.arrival, b.arrival), cmp.Compare(a.id, b.id))
	})
	var tokens, billed int
	for _, r := range s.requests {
		r.billed = r.tokens > 0
		if r.billed {
			tokens, billed = tokens+r.tokens, billed+1
		}
	}
	for _, r := range s.requests {
		r.tokens = cmp.Or(r.tokens, tokens/max(billed, 1))
	}
}

func (s *sample) count(is func(*attempt) bool) (n int) {
	for i := range s.attempts {
		if is(&s.attempts[i]) {
			n++
		}
	}
	return n
}

// inFlight returns the number of attempts that the target held at an instant.
func (s *sample) inFlight() func(at time.Duration) int {
	arrivals, ends := make([]time.Duration, len(s.attempts)), make([]time.Duration, len(s.attempts))
	for i, a := range s.attempts {
		arrivals[i], ends[i] = a.arrival, a.end
	}
	slices.Sort(ends)
	return func(at time.Duration) int {
		arrived, _ := slices.BinarySearch(arrivals, at+1)
		ended, _ := slices.BinarySearch(ends, at+1)
		return max(arrived-ended, 1)
	}
}

// warm reports whether a call came after the warm-up.
func (s *sample) warm(c *call) bool { return !s.run.Load.IsWarmup(new(s.starts[c.iteration])) }

func (s *sample) figures() Figures {
	var t tally
	for i := range s.calls {
		c := &s.calls[i]
		if c.outcome != record.Cancelled && s.warm(c) {
			t.add(c.outcome == record.OK, c.end-c.due, c.attempts)
		}
	}
	return t.figures()
}
