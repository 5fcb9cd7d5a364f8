package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// namedIncidents is the most that the finding names.
const namedIncidents = 3

func findIncidents(s *summary.Summary, list *present.Sentences) {
	for _, in := range s.Incidents[:min(len(s.Incidents), namedIncidents)] {
		verb := "was"
		if in.By == summary.ByFailures {
			verb = "were"
		}
		list.Add("There %s %s.", verb, incidentText(in))
	}
	more := len(s.Incidents) - namedIncidents
	if more > 0 {
		list.Add("The page lists %s.", present.Counted(more, "lesser incident"))
	}
}

// IncidentTitle says what happened, when, and what it did.
func IncidentTitle(in summary.Incident) string {
	return strings.TrimSuffix(asSentence(incidentText(in)), ".")
}

func incidentText(in summary.Incident) string {
	return incidentKind(in) + " " + between(in.From, in.To) + ": " + incidentEffects(in)
}

func between(from, to figure.Figure) string {
	return fmt.Sprintf("from %s to %s", present.FormatClock(from.Duration()), present.FormatClock(to.Duration()))
}

func incidentKind(in summary.Incident) string {
	_, err := strconv.Atoi(in.Cause)
	switch {
	case in.By == summary.ByLoad:
		return "a spike in load"
	case in.By == summary.ByLatency:
		return "a slowdown (" + in.Cause + ")"
	case err == nil:
		return in.Cause + "s"
	}
	return "failures (" + present.Clip(cmp.Or(in.Cause, "unknown"), 40) + ")"
}

func incidentEffects(in summary.Incident) string {
	var p present.Phrases
	p.AddIf(in.PeakRate.Known(), "the load rose from %s to %s", perSecond(in.UsualRate), perSecond(in.PeakRate))
	p.AddIf(in.By == summary.ByFailures && in.FailedAttempts > 0, "%s failed",
		present.Counted(in.FailedAttempts, "attempt"))
	switch {
	case in.Lost == 1:
		p.Add("1 iteration was lost")
	case in.Lost > 1:
		p.Add("%s iterations were lost", count(in.Lost))
	default:
		p.Add("no iteration was lost")
	}
	delayed := in.Lost == 0 || in.By == summary.ByLatency
	p.AddIf(delayed && in.Slowest.Known(), "the slowest took %s", millis(in.Slowest))
	return present.List(p)
}

func incidentsTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.IncidentsTopic, "All incidents, gravest first", "when", "what", "effect")
	if len(s.Incidents) > namedIncidents {
		for _, in := range s.Incidents {
			t.Add(between(in.From, in.To), incidentKind(in), incidentEffects(in))
		}
	}
	return t
}

// findWorst names the stretches that are surely worse than the rest: no more of them than there are incidents.
func findWorst(s *summary.Summary, list *present.Sentences) {
	stretches := s.Worst.Stretches
	for _, w := range stretches[:min(len(stretches), len(s.Incidents))] {
		when := between(w.From, w.To)
		if w.By == summary.BySuccess {
			list.Add("In the worst stretch, %s, %s of %s succeeded, against %s in the rest.",
				when, percent(w.Success), present.Counted(w.Iterations, "iteration"), percent(w.Usual))
		} else {
			list.Add("In the slowest stretch, %s, the p95 was %s, against a usual %s.",
				when, millis(w.P95), millis(w.Usual))
		}
	}
}
