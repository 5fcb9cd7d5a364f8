// Package wording puts a run's figures into sentences, facts and tables, and lays them out as text or Markdown.
// The parts are plain text, for a renderer to escape. It measures nothing.
package wording

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Describe gives a summary its warnings, finding and notes. The given warnings join its own.
func Describe(s *summary.Summary, e fold.Evidence, given []string) {
	var list present.Sentences
	findLatency(s, &list)
	if s.Period != nil {
		list.Add("This report covers only the iterations due %s.", periodText(s.Period))
	}
	findIncidents(s, &list)
	findWorst(s, &list)
	if !e.MayHaveHeld {
		findQueue(s, &list)
	}
	answers := findAnswers(s)
	load := outcome(s).Then(list...)
	finding := load.Then(answers...).Then(findWindow(s))
	if LeadsWithAnswers(s) {
		finding = present.Claim("%s", answers[0]).Then(answers[1:]...).Then(load.String(), findWindow(s))
	}
	s.Finding, s.Headline = finding.String(), finding.Headline()
	s.Warnings, s.Notes = warnings(s, e, given), notes(s, e)
}

func outcome(s *summary.Summary) present.Finding {
	c, it, wall := s.Calls, s.Iterations, millis(s.Wall)
	if s.Simulated {
		wall += " of simulated time"
	} else if s.OnMock() {
		wall += " on the mock"
	}
	_, reason := MainCause(s)
	switch {
	case it.Total == 0 && it.Warmup > 0:
		return present.Because("Nothing was measured", "every iteration was due during the warm-up.")
	case it.Total == 0:
		return present.Because("Nothing was measured", "no iteration started.")
	case c.OK == 0 && c.Failed > 0 && c.Cancelled > 0:
		return present.Because("No call succeeded", "%s of %s were cancelled and %s failed, %s.",
			count(c.Cancelled), count(c.Total), count(c.Failed), reason)
	case c.OK == 0 && c.Failed > 0:
		return present.Because("No call succeeded", "%s of %s failed, %s.",
			count(c.Failed), count(c.Total), reason)
	case c.OK == 0 && c.Total > 0:
		return present.Claim("No call had come back after %s.", wall)
	case c.OK == 1 && c.Total == 1 && !s.Flows():
		return present.Claim("The one call succeeded in %s.", wall)
	case !s.Flows() && it.Halted == 0:
		return withClauses(outOf(c.OK, c.Total, "call")+" succeeded in "+wall, "", c.Unfinished, c.Failed)
	}
	ended, halted := "succeeded", ""
	if it.Halted > 0 {
		ended, halted = "ended without failing", "a gate halted "+count(it.Halted)+" of them"
	}
	claim := fmt.Sprintf("%s %s in %s, with %s in %s", outOf(it.OK+it.Halted, it.Total, "iteration"), ended, wall,
		present.Counted(c.Total, "call"), present.Counted(s.Requests.Total, "request"))
	return withClauses(claim, halted, it.Unfinished, it.Failed+it.Dropped)
}

// withClauses ends a claim, and keeps work that was cut off from passing for the target's failure.
func withClauses(claim, halted string, unfinished, failed int64) present.Finding {
	var clauses present.Phrases
	clauses.AddIf(halted != "", "%s", halted)
	clauses.AddIf(unfinished > 0 && failed == 0, "none failed, but the run ended with %s unfinished", count(unfinished))
	clauses.AddIf(unfinished > 0 && failed > 0, "the run ended with %s unfinished", count(unfinished))
	if len(clauses) == 0 {
		return present.Claim("%s.", claim)
	}
	return present.Claim("%s;", claim).Then(strings.Join(clauses, "; ") + ".")
}

func outOf(part, whole int64, noun string) string {
	if part == whole && whole > 1 {
		return "All " + present.Counted(whole, noun)
	}
	return count(part) + " of " + present.Counted(whole, noun)
}

// MainCause is the commonest cause of failed calls, and the words for it that follow "failed".
func MainCause(s *summary.Summary) (cause, reason string) {
	var main summary.Failure
	for _, f := range s.Failures {
		if f.Calls > main.Calls {
			main = f
		}
	}
	reason = cmp.Or(reasons[main.Cause], "with "+describeCause(main.Cause))
	if main.Calls < s.Calls.Failed {
		reason = "most often " + reason
	}
	return main.Cause, reason
}

// reasons say why calls failed, for the causes that are not an HTTP status.
var reasons = map[string]string{
	string(gateway.Unreachable): "because the target is down or cannot be reached",
	string(gateway.Timeout):     "because the target did not answer in time",
	string(gateway.Untrusted):   "because no trusted TLS connection could be made",
	string(gateway.Broken):      "because the connection broke before the whole reply came",
	string(gateway.Stale):       "because the target had closed the connection",
	string(gateway.BadResponse): "because the reply could not be read",
	string(gateway.Exhausted):   "because this machine ran out of file descriptors or ports",
	record.InvalidAnswer:        "because an answer was missing or invalid",
	dispatch.Refusal:            "because the model refused to answer",
	record.Deadline:             "because their deadline passed",
	record.NoQuestions:          "because they had no questions",
}

// describeCause names an HTTP status, and leaves any other cause as it is.
func describeCause(cause string) string {
	status, _ := strconv.Atoi(cause)
	if status == 529 {
		return "529 Overloaded"
	}
	return strings.TrimSpace(cause + " " + http.StatusText(status))
}

func findLatency(s *summary.Summary, list *present.Sentences) {
	l := s.Calls.Latency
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
		list.Add("It took %s.", millis(l.Max))
	case s.RetryTail.SlowestRetried > 0.5 && l.Max > 1.5*l.P50:
		list.Add("%s took %s, and retries stretched the slowest to %s.", median, millis(l.P50), millis(l.Max))
	default:
		list.Add("%s took %s and the slowest %s.", median, millis(l.P50), millis(l.Max))
	}
}

// findQueue keeps the client's own queue from passing for the target's latency.
func findQueue(s *summary.Summary, list *present.Sentences) {
	_, total := listParts(s.Calls.Parts)
	share, limit := s.Calls.Parts.LimitWait/total, s.Run.Client.MaxInFlight
	if limit == 0 || !(share > 0.5) {
		return
	}
	var held string
	if s.Rate.OK < s.Rate.Asked {
		held = fmt.Sprintf(", and %s succeeded of the %s asked", perSecond(s.Rate.OK), perSecond(s.Rate.Asked))
	}
	list.Add("Calls spent %s of their time behind %s %d, queued in the client%s.",
		percent(share), setting.MaxInFlight, limit, held)
}
