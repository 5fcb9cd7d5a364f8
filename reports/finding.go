package reports

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func (s *Summary) finding() string {
	var list sentences
	s.findOutcome(&list)
	s.findLatency(&list)
	s.findQuality(&list)
	return strings.Join(list, " ")
}

// flows reports whether iterations have anything to say beyond their calls.
func (s *Summary) flows() bool {
	return !s.Run.Scenario.OneCall || s.Iterations.Total != s.Calls.Total || s.Iterations.OK != s.Calls.OK
}

func (s *Summary) findOutcome(list *sentences) {
	c, it, wall := s.Calls, s.Iterations, Milliseconds.Format(s.Wall)
	switch {
	case it.Total == 0 && it.Warmup > 0:
		list.add("Nothing was measured: every iteration was due during the warm-up.")
	case it.Total == 0:
		list.add("Nothing was measured: no iteration started.")
	case c.OK == 0 && c.Failed > 0:
		list.add("No call succeeded: %s of %s failed, %s.", FormatCount(c.Failed), FormatCount(c.Total), s.mainCause())
	case c.OK == 0 && c.Total > 0:
		list.add("No call had come back after %s.", wall)
	case s.flows():
		list.add("%s succeeded in %s, with %s in %s.", outOf(it.OK+it.Halted, it.Total, "iteration"), wall,
			counted(c.Total, "call"), counted(s.Requests.Total, "request"))
	default:
		list.add("%s succeeded in %s.", outOf(c.OK, c.Total, "call"), wall)
	}
}

func outOf(part, whole int64, noun string) string {
	if part == whole && whole > 1 {
		return "All " + counted(whole, noun)
	}
	return FormatCount(part) + " of " + counted(whole, noun)
}

func (s *Summary) mainCause() string {
	var main Failure
	for _, f := range s.Failures {
		if f.Calls > main.Calls {
			main = f
		}
	}
	cause := describeCause(main.Cause)
	if main.Calls < s.Calls.Failed {
		return "most often with " + cause
	}
	if main.Cause == string(jev.Unreachable) {
		return "because the target is down or cannot be reached"
	}
	return "with " + cause
}

// describeCause names an HTTP status, and leaves any other cause as it is.
func describeCause(cause string) string {
	status, _ := strconv.Atoi(cause)
	if status == 529 {
		return "529 Overloaded"
	}
	return strings.TrimSpace(cause + " " + http.StatusText(status))
}

func (s *Summary) findLatency(list *sentences) {
	l, ms := s.Calls.Latency, Milliseconds.Format
	if s.flows() {
		l = s.Iterations.Latency
	}
	switch {
	case l.Count == 0:
	case l.Count == 1:
		list.add("It took %s.", ms(l.Max))
	case s.RetryTail.SlowestRetried > 0.5 && l.Max > 1.5*l.P50:
		list.add("The median took %s, and retries stretched the slowest to %s.", ms(l.P50), ms(l.Max))
	default:
		list.add("The median took %s and the slowest %s.", ms(l.P50), ms(l.Max))
	}
}

func (s *Summary) findQuality(list *sentences) {
	var scored, wrong int64
	var off []string
	for _, q := range s.Questions() {
		scored, wrong = scored+q.Scored, wrong+q.Wrong
		if q.Verdict != Calibrated {
			off = append(off, fmt.Sprintf("%s on %s", q.Verdict, q.name()))
		}
	}
	if scored == 0 {
		return
	}
	answers := "No answer was wrong"
	if wrong == 1 {
		answers = "1 of " + counted(scored, "scored answer") + " was wrong"
	} else if wrong > 1 {
		answers = outOf(wrong, scored, "scored answer") + " were wrong"
	}
	if len(off) == 0 {
		list.add("%s, and the probabilities are calibrated as far as this sample can tell.", answers)
	} else {
		list.add("%s, and the model is %s.", answers, firstFew(off, 3))
	}
}

func (q *Quality) name() string { return `"` + clip(q.Key, 40) + `"` }

func (f *Fold) notes(s *Summary) []string {
	list := sentences{}
	if s.Simulated {
		list.add("These figures come from a simulation of the mock on a virtual clock, not from Jev.")
	} else if s.mock() {
		list.add("These figures come from the mock, not from Jev.")
	}
	if s.Run.Scenario.OneCall && !f.states.repeats && s.Calls.Total > 1 && s.Requests.MaxBatch <= 1 {
		list.add("In this run no two calls shared a state, so batching had nothing to merge.")
	}
	if s.Run.Load.Shape == record.ClosedLoop {
		list.add("A closed loop waits for the target, so stalls thin the load and hide from the tail; --rate does not.")
	}
	if s.Iterations.Warmup > 0 {
		list.add("The warm-up of %s (%s) is left out of every figure but the cost.", FormatDuration(s.Run.Load.Warmup), counted(s.Iterations.Warmup, "iteration"))
	}
	s.noteQuality(&list)
	for _, note := range s.Run.Scenario.Notes {
		list.add("%s", note)
	}
	return list
}

func (s *Summary) mock() bool { return s.Profile != "" || s.Target == "mock" }

func (s *Summary) noteQuality(list *sentences) {
	var repeated *Quality
	var shifted []string
	for _, q := range s.Questions() {
		if repeated == nil && q.Cases < q.Scored {
			repeated = q
		}
		if q.RetriesShift {
			shifted = append(shifted, fmt.Sprintf("%s (%s against %s)", q.name(), Share.Format(q.FirstTry.Value), Share.Format(q.Retried.Value)))
		}
	}
	if repeated != nil {
		list.add("Repeats are no new evidence: the intervals and floor of %s count its %s, not its %s.",
			repeated.name(), counted(repeated.Cases, "distinct case"), counted(repeated.Scored, "answer"))
	}
	if len(shifted) > 0 {
		list.add("Accuracy differs between first-try and retried calls on %s.", firstFew(shifted, 3))
	}
}
