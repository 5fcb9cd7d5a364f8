package capacity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/reports"
)

// Conclude fills in the rate, the cause and the words. There must be a step. The warnings join its own.
func (s *Search) Conclude(warnings ...string) {
	last := s.Steps[len(s.Steps)-1]
	_, _, more := s.Next()
	if s.Complete = !more && last.Summary.Complete; s.Complete && last.Confirming && last.Passed {
		s.Rate, s.Bounded = reports.Figure(last.Rate), last.Rate == s.Max
	}
	s.Finding = reports.Plain(s.finding(last))
	s.Warnings, s.Notes = append([]string{}, warnings...), []string{}
	if !last.Summary.Complete {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The search stopped early (%s).", last.Summary.Stop))
	}
	if !s.Rate.Known() {
		return
	}
	for _, warning := range last.Summary.Warnings {
		s.Warnings = append(s.Warnings, "At "+perSecond(last.Rate)+": "+warning)
	}
	for _, g := range last.Summary.Gates {
		if !g.Settled {
			s.Notes = append(s.Notes, fmt.Sprintf("At this rate %s is close, at %s; a longer --duration would be surer.", g.Gate, g.Unit.FormatEstimate(g.Estimate)))
		}
	}
	if last.Summary.Run.Load.Arrivals == "constant" && !s.Bounded {
		s.Notes = append(s.Notes, "Arrivals were evenly spaced. Independent users bunch up, and reach a limit sooner: try --arrivals poisson.")
	}
}

func perSecond(rate float64) string { return reports.PerSecond.Format(reports.Figure(rate)) }

func (s *Search) finding(last *Step) string {
	require := strings.Join(s.Require, " and ")
	passed, _ := s.bracket()
	switch {
	case !s.Complete && passed > 0:
		return fmt.Sprintf("The search did not finish: the highest rate that had passed is %s, and it is not confirmed.", perSecond(passed))
	case !s.Complete:
		return "The search did not finish, and no rate had passed."
	case s.dead():
		return fmt.Sprintf("No call succeeded in the first step, at %s, so the search went no further.", perSecond(last.Rate))
	case s.Bounded:
		return fmt.Sprintf("The capacity is at least %s: the upper bound itself meets %s, confirmed on fresh seeds, so raise --max-rate to look further.", s.load(last), require)
	case s.Rate.Known():
		return fmt.Sprintf("The capacity is %s with %s, confirmed on fresh seeds. %s", s.load(last), require, s.explain(last.Rate))
	case passed > 0:
		return fmt.Sprintf("No rate could be confirmed: %s passed once, but fresh seeds missed down to %s, so %s is too close to call at this --duration.",
			perSecond(passed), perSecond(last.Rate), require)
	}
	lowest := s.Sorted()[0]
	text := fmt.Sprintf("No rate meets the requirements: even %s %s", perSecond(lowest.Rate), lowest.failure())
	if cause, evidence := diagnose(lowest.Summary, lowest.Summary, lowest.Rate); cause != "" {
		s.GaveWay = cause
		return fmt.Sprintf("%s, through the %s: %s.", text, cause, evidence)
	}
	if failed := lowest.Summary.Attempts.FailureRate.Value; failed > maxLoss {
		return fmt.Sprintf("%s, and %s of attempts fail even at that load.", text, reports.Share.Format(failed))
	}
	return text + ", and no limit shows in its figures."
}

func (s *Search) load(step *Step) string {
	text, run := strings.TrimSuffix(perSecond(step.Rate), "/s")+" iterations a second", step.Summary
	if run.Calls.Total > run.Iterations.Total {
		text += fmt.Sprintf(" (%s calls)", reports.Ratio.Format(reports.Figure(step.Rate*float64(run.Calls.Total)/float64(run.Iterations.Total))))
	}
	return text
}

// failure is Why, with the figure that missed.
func (step *Step) failure() string {
	for _, g := range step.Summary.Gates {
		if step.Why == "misses "+g.Gate {
			return fmt.Sprintf("%s (%s)", step.Why, measured(g))
		}
	}
	return "fails, since " + step.Why
}

func measured(g reports.GateResult) string {
	if g.Value > 0 && !g.Value.Known() {
		return "failed work ranks as infinitely slow"
	}
	return g.Unit.Format(g.Value)
}

// explain names what gave way, from the lowest failure above a rate that shows a cause.
func (s *Search) explain(rate float64) string {
	failures := slices.DeleteFunc(s.Sorted(), func(step *Step) bool { return step.Passed || step.Rate <= rate })
	for _, step := range failures {
		if cause, evidence := diagnose(step.Summary, s.lightest(), rate); cause != "" {
			s.GaveWay = cause
			if cause != RetryStorm {
				cause = "the " + cause
			}
			return fmt.Sprintf("What gave way is %s: at %s, %s.", cause, perSecond(step.Rate), evidence)
		}
	}
	return fmt.Sprintf("Nothing gave way that the figures show: %s %s, much as a lighter load might by chance.", perSecond(failures[0].Rate), failures[0].failure())
}
