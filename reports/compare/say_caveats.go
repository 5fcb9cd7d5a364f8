package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// answersCaveat is for a variant that gains in other ways.
// Its answers may be in doubt, or have moved without being worse.
func (c *Comparison) answersCaveat(v *Variant) string {
	if v.Drift.isChanged() && v.answers != Better {
		return fmt.Sprintf("Its answers differ by more than asking twice explains (%s), but are not surely worse.",
			v.Drift.flips())
	}
	moved := v.Drift != nil && !v.Drift.identical && v.Drift.changed != stats.No
	return when(v.answers == Inconclusive && (moved || !v.sameAsking),
		"The evidence cannot tell whether its answers are as good. %s", settleAnswers(v))
}

// limitCaveat says when the winner is faster mostly because it queues less behind the same in-flight limit.
func (c *Comparison) limitCaveat(o *Outcome) string {
	base, winner := c.Variants[0].Summary, c.winner.Summary
	then, now := base.Calls.Parts, winner.Calls.Parts
	limit := base.Run.Client.MaxInFlight
	faster := o.Change(p50.Name).Verdict == Better || o.Change(p95.Name).Verdict == Better
	byQueueing := then.LimitWait-now.LimitWait > max(then.Wire-now.Wire+then.Backoff-now.Backoff, margin*then.Wire)
	return when(faster && byQueueing && limit == winner.Run.Client.MaxInFlight,
		"It is faster mostly by queueing less for the %s in flight, so try a higher %s too.",
		present.Counted(limit, "request"), setting.MaxInFlight)
}

// lossCaveat says when the variant that is advised still loses much of its work, since being best is not being good.
func lossCaveat(v *Variant) string {
	s := v.Summary
	if !losesMuch(s) {
		return ""
	}
	const fails = "Even so, over one iteration in 20 fails"
	limited := 2*s.Attempts.ByStatus["429"] > s.Attempts.Total-s.Attempts.ByStatus["200"]
	switch {
	case limited && s.OnMock():
		return fails + ": this load is over the profile's rate limit, so check the real target's."
	case limited:
		return fails + ": this load is over the target's rate limit."
	}
	return fails + "."
}

// tickCaveat is for a window of 0 on a capture, which shows only that calls came close together.
func tickCaveat(v *Variant) string {
	run := v.Summary.Run
	sameTick := run.Client.Batching && run.Client.Window == 0
	return when(sameTick && run.Scenario.Inputs == "traffic" && v.Summary.Requests.MaxBatch > 1,
		"That merges only calls that your code starts together, as in Promise.all, which a capture cannot see. "+
			"If your code awaits anything between them, use 5ms.")
}

// whyNoBatches is empty unless only the window was varied, and no window merged any calls.
func (c *Comparison) whyNoBatches() string {
	merged := c.where(func(v *Variant) bool { return v.Summary.Requests.MaxBatch > 1 })
	if c.Varied() != string(setting.BatchWindow) || len(merged) > 0 {
		return ""
	}
	run := c.Variants[0].Summary.Run
	s, n := run.Scenario, run.Load.Iterations
	eachOnce := s.States == s.Cases && n > 0 && n <= int64(s.Cases)
	if s.OneCall && (s.States == 0 || eachOnce) {
		return "no two calls share a state"
	}
	return "no two calls about one state came within a window of each other, with room in one request"
}

// edgeCaveat says when the best value may lie beyond those tried. Two values are a choice, not a range.
func (c *Comparison) edgeCaveat() string {
	for i, s := range c.winner.Settings {
		own, ok := amount(s.Value)
		if !ok || own == 0 {
			continue
		}
		var tried []float64
		for _, v := range c.Variants {
			if i >= len(v.Settings) || v.Settings[i].Flag != s.Flag {
				continue
			}
			value, ok := amount(v.Settings[i].Value)
			if ok && !slices.Contains(tried, value) {
				tried = append(tried, value)
			}
		}
		switch {
		case len(tried) < 3:
		case own == slices.Max(tried) && !c.cannotMergeMore(setting.Name(s.Flag)):
			return fmt.Sprintf("No %s above %s was tried, and one may do better.", setting.Name(s.Flag), s.Value)
		case own == slices.Min(tried):
			return fmt.Sprintf("No %s below %s was tried, and one may do better.", setting.Name(s.Flag), s.Value)
		}
	}
	return ""
}

// cannotMergeMore reports whether a flag is one that makes batches larger, and
// the winner's are so full that no value of it could save requests that matter.
func (c *Comparison) cannotMergeMore(flag setting.Name) bool {
	if flag != setting.BatchWindow && flag != setting.MaxQuestions {
		return false
	}
	s := c.winner.Summary
	iterations := float64(s.Iterations.Total) / float64(c.Rounds)
	states := min(iterations, cmp.Or(float64(s.Run.Scenario.States), iterations))
	// These are for each state in a round.
	sent, fewest := float64(s.Requests.PerIteration)*iterations/states, 1.0
	if flag == setting.BatchWindow {
		batch := float64(s.Requests.MeanBatch)
		calls := float64(s.Run.Client.MaxQuestions) * batch / float64(s.Requests.Questions)
		room := max(1, math.Floor(calls+dust))
		fewest = math.Ceil(sent*batch/room - dust)
	}
	return sent <= fewest*(1+margin)
}

// amount reads a setting's value that is a number or a duration.
func amount(value string) (float64, bool) {
	if d, err := time.ParseDuration(value); err == nil {
		return d.Seconds(), true
	}
	n, err := strconv.ParseFloat(value, 64)
	return n, err == nil
}

// cheaperCaveat names the trade that the advice passes over, if there is one.
func (c *Comparison) cheaperCaveat(chosen *Variant) string {
	cheapest := chosen
	for _, v := range c.Variants {
		if v.usable() && v.cost() < cheapest.cost()*(1-margin) {
			cheapest = v
		}
	}
	if cheapest == chosen || cheapest == c.Variants[0] || chosen == c.Variants[0] && len(c.Variants) == 2 {
		return ""
	}
	o := c.pair(chosen, cheapest).outcome(cheapest.arm.Gates)
	_, losses := c.moves(&o)
	saving := o.Cost()
	if saving.Verdict != Better || len(losses) == 0 {
		return ""
	}
	return fmt.Sprintf("Taking %s would cost %s less, but with %s.", cheapest.flags(), saving.size(), losses[0])
}

// wrapperCaveat says when the advice is more than the client's own options can set.
func wrapperCaveat(base, winner *Variant) string {
	from, to := base.Summary.Run.Client, winner.Summary.Run.Client
	library := clients.Of(to.Retry)
	lacking := slice.Map(library.Lacks(from, to), func(name setting.Name) string { return fmt.Sprint(name) })
	return when(len(lacking) > 0, "The options of %s cannot set %s, so that takes a wrapper: probe tune prints one.",
		library.Name, present.List(lacking))
}

// losesMuch reports whether over one iteration in 20 failed.
func losesMuch(s *reports.Summary) bool { return 20*s.LostIterations() > s.Iterations.Total }

// baselineCaveat says why a baseline loses much of its work, since every change is measured from there.
func (c *Comparison) baselineCaveat() string {
	base := c.Variants[0]
	s := base.Summary
	if !losesMuch(s) || s.Calls.Failed == 0 {
		return ""
	}
	cause, reason := wording.MainCause(s)
	return present.Join(
		fmt.Sprintf("With %s, %s of %s failed, %s.",
			base.flags(), present.FormatCount(s.Calls.Failed), present.Counted(s.Calls.Total, "call"), reason),
		when(cause == "429" && assumesLimit(s.Run.Target),
			"That comes from a limit which the profile only assumes: give your account's with %s or %s.",
			setting.RequestLimit, setting.TokenLimit))
}

// assumesLimit reports whether the mock has a rate limit that its profile lists as assumed, and the user did not set.
func assumesLimit(t record.Target) bool {
	p := profile.FromRecord(t.ProfileSpec)
	if p == nil {
		return false
	}
	onLimit := func(text string) bool { return strings.Contains(text, "limit") }
	limited := slices.ContainsFunc(p.Faults, func(f profile.Fault) bool { return f.RateLimit != nil })
	return limited && slices.ContainsFunc(p.Assumed, onLimit) && !slices.ContainsFunc(t.ProfileChanges, onLimit)
}
