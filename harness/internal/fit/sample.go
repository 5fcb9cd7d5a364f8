package fit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/record"
)

// MaxAttempts bounds memory. It is the start of a run that is kept, since load
// can only be told from attempts that lie together.
const MaxAttempts = 200_000

// HeldOut begins the case of a survey's calls that are to be predicted, and not fitted.
const HeldOut = "check"

// Burst begins the case of a survey's calls that are sent at once.
const Burst = "burst"

const maxQuestions = 4096

// A Sample is a run's attempts. It is a record.Sink.
type Sample struct {
	run      record.Run
	attempts []*attempt // by arrival, once closed
	requests map[int64]*request
	calls    int
	full     bool
	unsent   int    // attempts that never reached the target
	late     []span // when probe itself ran late
}

// An attempt is one that reached the target.
type attempt struct {
	*request
	class               record.Class
	number, status      int
	fault               gateway.Fault
	arrival, end        time.Duration
	connect, retryAfter time.Duration
	blurred             bool // probe ran late during it, so its time is not the target's
	// The fit of the latency sets these. One that stalled counts as hung too.
	hung, inStall, stalled bool
	place, met             int // among those admitted, and how many were in flight when it came
}

type request struct {
	id                  int64
	questions, tokens   int
	expected            int // its tokens by Jev's count, if it was billed
	input               input
	heldOut, inBurst    bool
	invalid, outOfRange bool          // one of its answers was
	wantedUntil         time.Duration // when its last call ended
}

// An input is the case or the state that a request was about. The zero input is one of its own.
type input struct {
	caseID string
	state  int
}

func answered(a *attempt) bool { return a.class.Answered }
func timed(a *attempt) bool    { return a.class.Answered && !a.blurred }
func refused(a *attempt) bool  { return a.class.Refused }
func givenUp(a *attempt) bool  { return a.class.GivenUp }
func admitted(a *attempt) bool { return !a.class.Refused }

// took is in nanoseconds, and above zero.
func took(a *attempt) float64 { return float64(max(a.end-a.arrival, time.Microsecond)) }

// Add implements record.Sink.
func (s *Sample) Add(e record.Event) {
	s.full = s.full || max(len(s.attempts), len(s.requests)) >= MaxAttempts
	switch {
	case e.Run != nil:
		s.run, s.requests = *e.Run, map[int64]*request{}
	case s.full:
	case e.Attempt != nil:
		s.addAttempt(e.Attempt)
	case e.Call != nil:
		s.addCall(e.Call)
	}
}

func (s *Sample) addAttempt(a *record.Attempt) {
	r := s.requests[a.Request]
	if r == nil {
		r = &request{id: a.Request, questions: min(max(a.Questions, 1), maxQuestions)}
		s.requests[a.Request] = r
	}
	r.tokens = max(r.tokens, a.InputTokens)
	if a.InputTokens > 0 && !a.Estimated {
		r.expected = cmp.Or(a.ExpectedTokens, a.InputTokens)
	}
	class := a.Class()
	switch {
	case class.Unconnected:
		s.unsent++
	case !class.Local:
		s.attempts = append(s.attempts, &attempt{
			request: r, class: class, number: a.Number, status: a.Status, fault: gateway.Fault(a.Fault),
			arrival: min(a.Start+a.Connect, a.End), end: a.End, connect: a.Connect, retryAfter: a.RetryAfter,
		})
	}
}

func (s *Sample) addCall(c *record.Call) {
	s.calls++
	s.noteLateness(c)
	r := s.requests[c.Request]
	if r == nil {
		return
	}
	r.wantedUntil, r.input = c.End, input{c.Case, c.State}
	r.heldOut = s.run.Load.Arrivals == shape.Survey && strings.HasPrefix(c.Case, HeldOut)
	r.inBurst = s.run.Load.Arrivals == shape.Survey && strings.HasPrefix(c.Case, Burst)
	if c.Cause == record.InvalidAnswer || c.Cause == dispatch.Refusal {
		r.invalid, r.outOfRange = true, strings.Contains(c.Message, "outside")
	}
}

// close orders the attempts. It gives a request that was never billed the size of its input, or else the mean.
func (s *Sample) close() {
	slices.SortStableFunc(s.attempts, func(a, b *attempt) int {
		return cmp.Or(cmp.Compare(a.arrival, b.arrival), cmp.Compare(a.id, b.id))
	})
	var tokens, billed int
	ofInput := map[input]int{}
	for _, a := range where(s.attempts, answered) {
		tokens, billed, ofInput[a.input] = tokens+a.tokens, billed+1, a.tokens
	}
	delete(ofInput, input{})
	for _, r := range s.requests {
		r.tokens = cmp.Or(r.tokens, ofInput[r.input], tokens/max(billed, 1))
	}
	// An interrupted survey's last attempts have no call to say that they were held out.
	for i := 1; i < len(s.attempts); i++ {
		s.attempts[i].heldOut = s.attempts[i].heldOut || s.attempts[i-1].heldOut
	}
}

// inFlight returns how many of some attempts the target held at an instant.
func inFlight(attempts []*attempt) func(at time.Duration) int {
	return measured.InFlight(slice.Map(attempts, measuredOf))
}
