package reports

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func (f *Fold) finding(s *Summary) string {
	var list present.Sentences
	s.findOutcome(&list)
	s.findLatency(&list)
	if !f.mayHaveBeenHeld() {
		s.findQueue(&list)
	}
	s.findQuality(&list)
	return strings.Join(list, " ")
}

// Flows reports whether iterations have anything to say beyond their calls. The finding is then about them.
func (s *Summary) Flows() bool {
	return !s.Run.Scenario.OneCall || s.Iterations.Total != s.Calls.Total || s.Iterations.OK != s.Calls.OK
}

func (s *Summary) findOutcome(list *present.Sentences) {
	c, it, wall := s.Calls, s.Iterations, present.Milliseconds.Format(s.Wall)
	if s.Simulated {
		wall += " of simulated time"
	} else if s.mock() {
		wall += " on the mock"
	}
	switch {
	case it.Total == 0 && it.Warmup > 0:
		list.Add("Nothing was measured: every iteration was due during the warm-up.")
	case it.Total == 0:
		list.Add("Nothing was measured: no iteration started.")
	case c.OK == 0 && c.Failed > 0 && c.Cancelled > 0:
		list.Add("No call succeeded: %s of %s were cancelled and %s failed, %s.", present.FormatCount(c.Cancelled), present.FormatCount(c.Total), present.FormatCount(c.Failed), s.mainCause())
	case c.OK == 0 && c.Failed > 0:
		list.Add("No call succeeded: %s of %s failed, %s.", present.FormatCount(c.Failed), present.FormatCount(c.Total), s.mainCause())
	case c.OK == 0 && c.Total > 0:
		list.Add("No call had come back after %s.", wall)
	case c.OK == 1 && c.Total == 1 && !s.Flows():
		list.Add("The one call succeeded in %s.", wall)
	case it.Halted > 0:
		list.Add("%s ended without failing in %s, with %s in %s; a gate halted %s of them%s.", outOf(it.OK+it.Halted, it.Total, "iteration"), wall,
			present.Counted(c.Total, "call"), present.Counted(s.Requests.Total, "request"), present.FormatCount(it.Halted), unfinishedClause(it.Unfinished, it.Failed+it.Dropped))
	case s.Flows():
		list.Add("%s succeeded in %s, with %s in %s%s.", outOf(it.OK+it.Halted, it.Total, "iteration"), wall,
			present.Counted(c.Total, "call"), present.Counted(s.Requests.Total, "request"), unfinishedClause(it.Unfinished, it.Failed+it.Dropped))
	default:
		list.Add("%s succeeded in %s%s.", outOf(c.OK, c.Total, "call"), wall, unfinishedClause(c.Unfinished, c.Failed))
	}
}

// unfinishedClause keeps work that was cut off from passing for the target's failure.
func unfinishedClause(unfinished, failed int64) string {
	switch {
	case unfinished == 0:
		return ""
	case failed == 0:
		return "; none failed, but the run ended with " + present.FormatCount(unfinished) + " unfinished"
	}
	return "; the run ended with " + present.FormatCount(unfinished) + " unfinished"
}

func outOf(part, whole int64, noun string) string {
	if part == whole && whole > 1 {
		return "All " + present.Counted(whole, noun)
	}
	return present.FormatCount(part) + " of " + present.Counted(whole, noun)
}

func (s *Summary) mainCause() string {
	var main Failure
	for _, f := range s.Failures {
		if f.Calls > main.Calls {
			main = f
		}
	}
	reason := cmp.Or(reasons[main.Cause], "with "+describeCause(main.Cause))
	if main.Calls < s.Calls.Failed {
		return "most often " + reason
	}
	return reason
}

// reasons say why calls failed, for the causes that are not an HTTP status.
var reasons = map[string]string{
	string(jev.Unreachable): "because the target is down or cannot be reached",
	string(jev.Timeout):     "because the target did not answer in time",
	string(jev.Untrusted):   "because no trusted TLS connection could be made",
	string(jev.Broken):      "because the connection broke before the whole reply came",
	string(jev.Stale):       "because the target had closed the connection",
	string(jev.BadResponse): "because the reply could not be read",
	string(jev.Exhausted):   "because this machine ran out of file descriptors or ports",
	record.InvalidAnswer:    "because an answer was missing or invalid",
	record.Deadline:         "because their deadline passed",
	record.NoQuestions:      "because they had no questions",
}

// describeCause names an HTTP status, and leaves any other cause as it is.
func describeCause(cause string) string {
	status, _ := strconv.Atoi(cause)
	if status == 529 {
		return "529 Overloaded"
	}
	return strings.TrimSpace(cause + " " + http.StatusText(status))
}

func (s *Summary) findLatency(list *present.Sentences) {
	l, ms := s.Calls.Latency, present.Milliseconds.Format
	if s.Flows() {
		l = s.Iterations.Latency
	}
	median := "The median"
	if s.Iterations.Unfinished > 0 {
		median = "Of those that succeeded, the median"
	} else if l.Count < s.Iterations.Total {
		median = "Of those, the median"
	}
	switch {
	case l.Count == 0 || s.Iterations.Total == 1:
	case l.Count == 1:
		list.Add("It took %s.", ms(l.Max))
	case s.RetryTail.SlowestRetried > 0.5 && l.Max > 1.5*l.P50:
		list.Add("%s took %s, and retries stretched the slowest to %s.", median, ms(l.P50), ms(l.Max))
	default:
		list.Add("%s took %s and the slowest %s.", median, ms(l.P50), ms(l.Max))
	}
}

// mayHaveBeenHeld reports whether the spend cap can be why calls queued. Only a record's end says.
func (f *Fold) mayHaveBeenHeld() bool {
	if f.end == nil {
		return f.run.MaxCost > 0
	}
	return f.end.Held > 0
}

// findQueue keeps the client's own queue from passing for the target's latency.
func (s *Summary) findQueue(list *present.Sentences) {
	_, total := s.Calls.Parts.list()
	share, limit := s.Calls.Parts.LimitWait/total, s.Run.Client.MaxInFlight
	if limit == 0 || !(share > 0.5) {
		return
	}
	var held string
	if s.Rate.OK < s.Rate.Asked {
		held = fmt.Sprintf(", and %s succeeded of the %s asked", present.PerSecond.Format(s.Rate.OK), present.PerSecond.Format(s.Rate.Asked))
	}
	list.Add("Calls spent %s of their time queued in the client, behind %s %d%s.",
		present.Share.Format(share), setting.MaxInFlight, limit, held)
}
