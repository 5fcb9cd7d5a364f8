package capacity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// Conclude gives the verdict, and from it the rate, the cause and the words. There must be a step.
// A search is over unless it was stopped with steps still to run. The warnings join its own.
func (s *Search) Conclude(over bool, warnings ...string) {
	last := s.last().Summary
	s.Complete = over && last.Complete
	s.Warnings, s.Notes = append([]string{}, warnings...), []string{}
	if !last.Complete {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The search stopped early (%s).", last.Stop))
	}
	var finding present.Finding
	s.Verdict, finding = s.decide()
	basis := cmp.Or(s.confirmation(), s.Sorted()[0])
	if s.leftProfile() {
		basis = s.last()
	}
	s.Gaps = basis.Summary.Gaps
	if len(s.Extrapolated) > 0 {
		s.Warnings = slices.Insert(s.Warnings, 0, s.Warning())
	}
	if s.Unfounded && s.Complete {
		s.Verdict, finding = stats.CannotTell, s.outsideProfile(basis)
	}
	if s.Assumed && !s.Unfounded {
		finding = finding.But("The profile only assumes that limit, so check it at the real target.")
	}
	s.Finding, s.advice, s.Confirmed = finding.String(), finding, s.Verdict == stats.Yes
	if s.Confirmed {
		step := s.confirmation()
		s.held = step
		s.Rate, s.Bounded = figure.Figure(step.Rate), step.Rate == s.Max
		if step.Summary.Run.Load.Traffic != "" {
			s.Scale = figure.Figure(step.Summary.Run.Load.Scale)
		}
		s.qualify(step)
	}
	s.doubtExtrapolations()
}

const unconfirmed = "No rate is confirmed"

func (s *Search) decide() (stats.Verdict, present.Finding) {
	passed := highestRate(s.where(func(step *Step) bool { return step.Passed }))
	step, longs := s.confirmation(), s.standing(func(*Step) bool { return true })
	switch {
	case !s.Complete && passed > 0:
		return stats.CannotTell, present.Because(unconfirmed+", because the search did not finish",
			"run it to its end.").
			Then("The highest rate that had passed a step is " + perSecond(passed) + ".")
	case !s.Complete:
		return stats.CannotTell,
			present.Because("The search did not finish, and no rate had passed", "run it to its end.")
	case s.dead():
		return stats.No, present.Claim("No call succeeded in the first step, at %s, so the search went no further.",
			perSecond(s.Steps[0].Rate))
	case step != nil:
		return s.decideHeld(step)
	case len(longs) > 0 && longs[0].Verdict != stats.No:
		return stats.CannotTell, longs[0].doubt()
	case len(longs) > 0:
		return stats.CannotTell, present.Because(unconfirmed, "long steps failed down to %s, which %s.",
			perSecond(longs[0].Rate),
			longs[0].failure()).Then(fmt.Sprintf("Search below it, with %s.", setting.MaxRate))
	case passed > 0:
		return stats.CannotTell, present.Because(unconfirmed, "%s passed a step, but no long step shows that it lasts.",
			perSecond(passed)).Then("Search again to settle it.", s.explain(passed))
	}
	return s.decideNonePassed()
}

func (s *Search) decideHeld(step *Step) (stats.Verdict, present.Finding) {
	require, length := strings.Join(s.Require, " and "), present.FormatDuration(step.length())
	load, mean := step.load()
	met := fmt.Sprintf("It met %s, confirmed over %s.", require, length)
	if step.Rate == s.Max {
		return stats.Yes, present.Claim("The capacity is at least %s.", load).Then(mean, met).
			But(fmt.Sprintf("That is the upper bound, so raise %s to look further.", setting.MaxRate))
	}
	return stats.Yes, present.Claim("The capacity is %s.", load).Then(mean, met, s.explain(step.Rate))
}

func (s *Search) decideNonePassed() (stats.Verdict, present.Finding) {
	lowest, first := s.Sorted()[0], s.Steps[0]
	start := setting.Rate
	if lowest.Summary.Run.Load.Traffic != "" {
		start = setting.Scale
	}
	g := first.decisiveGate()
	tooLight := g != nil && g.Unit == present.PerSecond && g.Value < g.Limit
	if tooLight && s.blame(lowest) == "" {
		return stats.CannotTell, present.Because(unconfirmed, "the search began at %s, which %s.",
			perSecond(first.Rate), first.failure()).
			Then(fmt.Sprintf("Leave that requirement out, or begin above it with a higher %s.", start))
	}
	if lowest.Verdict == stats.CannotTell {
		return stats.CannotTell, lowest.doubt()
	}
	finding := present.Because("No rate that was tried meets the requirements", "even %s %s.",
		perSecond(lowest.Rate), lowest.failure())
	cause := s.blame(lowest)
	if cause != "" {
		return stats.No, finding.Then(cause, fmt.Sprintf("To look lower, give a lower %s.", start))
	}
	failed := lowest.Summary.Attempts.FailureRate.Value
	if failed > maxLoss {
		return stats.No, finding.Then(present.Share.Format(failed) + " of attempts fail even at that load.")
	}
	return stats.No, finding.Then("No limit shows in its figures.")
}

// doubt says why the lowest rate tried is in doubt, and what would settle it.
func (step *Step) doubt() present.Finding {
	text, growth := fmt.Sprintf("even at %s, ", perSecond(step.Rate)), 4.0
	g := step.decisiveGate()
	if g == nil {
		text += cmp.Or(step.Why, "no second long step bore the first out")
	} else {
		text += g.Gate + " is too close to call"
		estimate := stats.Bounded{Value: float64(g.Value), Low: float64(g.Low), High: float64(g.High)}
		needed := estimate.GrowthToClear(float64(g.Limit))
		if figure.Figure(needed).Known() && needed > growth {
			growth = min(needed, 100)
		}
	}
	attempts := step.Summary.Evidence.Attempts
	if g != nil && attempts > 0 { // no length of simulation adds to what was measured
		return present.Because(unconfirmed, "%s.", text).Then(
			fmt.Sprintf("The profile is fitted to only %s.", present.Counted(attempts, "attempt")),
			fmt.Sprintf("Measure for longer, loosen the requirement, or search lower with %s.", setting.MaxRate))
	}
	minutes := math.Ceil(growth * step.length().Minutes() / longOverShort)
	return present.Because(unconfirmed, "%s.", text).Then(
		fmt.Sprintf("Longer steps may settle it: give %s %.0fm, or loosen the requirement.", setting.Duration, minutes))
}

// qualify adds what a reader of a confirmed rate should know.
func (s *Search) qualify(step *Step) {
	for _, warning := range step.Summary.Warnings {
		if warning != s.Warning() {
			s.Warnings = append(s.Warnings, "At "+perSecond(step.Rate)+": "+warning)
		}
	}
	notes := present.Sentences{}
	notes.AddIf(step.Summary.Run.Load.Even(), "Arrivals were evenly spaced. "+
		"Independent users bunch up, and reach a limit sooner: try %s poisson.", setting.Arrivals)
	for _, g := range step.Summary.Gates {
		notes.AddIf(asMeasured(g) && !g.Settled,
			"%s has no interval, so it was judged as measured: %s.", g.Metric, g.Unit.Format(g.Value))
	}
	notes.AddIf(slices.ContainsFunc(s.gates, gate.Gate.OnWorst),
		"The worst stretch is that of %s. A longer time may have a worse one.", present.FormatDuration(step.length()))
	notes.AddIf(s.profile() == nil, "A quota that counts by the hour or the day would not show in this search.")
	s.Notes = notes
}

func perSecond(rate float64) string { return present.PerSecond.Format(figure.Figure(rate)) }

func times(step *Step) string {
	return present.Ratio.Format(figure.Figure(step.Summary.Run.Load.Scale))
}

// load words the rate. If it is a multiple of some traffic, a sentence on its mean follows.
func (step *Step) load() (load, mean string) {
	text, run := strings.TrimSuffix(perSecond(step.Rate), "/s")+" iterations a second", step.Summary
	if run.Calls.Total > run.Iterations.Total {
		calls := step.Rate * float64(run.Calls.Total) / float64(run.Iterations.Total)
		text += fmt.Sprintf(" (%s calls)", present.Ratio.Format(figure.Figure(calls)))
	}
	if run.Run.Load.Traffic != "" {
		return times(step) + " times today's traffic", "That is a mean of " + text + "."
	}
	return text, ""
}

// failure is Why, with the figure that missed.
func (step *Step) failure() string {
	g := step.decisiveGate()
	switch {
	case g == nil || g.Passed:
		return "fails, since " + step.Why
	case math.IsInf(float64(step.Figures[g.Metric]), 1):
		return step.Why + " (failed work ranks as infinitely slow)"
	}
	return fmt.Sprintf("%s (%s)", step.Why, g.Unit.Format(step.Figures[g.Metric]))
}
