package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/reports"
)

func (v *Variant) drifted() bool { return v.Drift != nil && v.Drift.Verdict == Changed }

func (v *Variant) driftClause() string {
	if !v.drifted() {
		return ""
	}
	return fmt.Sprintf("; but its answers differ by more than asking twice explains (%s of %s decisions flipped)",
		reports.FormatCount(int64(v.Drift.Flipped)), reports.FormatCount(int64(v.Drift.Pairs)))
}

// limitClause says when the winner is faster mostly because it queues less behind the same in-flight limit.
func (c *Comparison) limitClause() string {
	base, winner := c.Variants[0].Summary, c.winner.Summary
	then, now := base.Calls.Parts, winner.Calls.Parts
	queued, limit := then.LimitWait-now.LimitWait, base.Run.Client.MaxInFlight
	faster := c.Confirmation.Change(p50.Name).Verdict == Better || c.Confirmation.Change(p95.Name).Verdict == Better
	if !faster || limit != winner.Run.Client.MaxInFlight || !(queued > max(then.Wire-now.Wire+then.Backoff-now.Backoff, margin*then.Wire)) {
		return ""
	}
	return fmt.Sprintf("; it is faster mostly by queueing less for the %s in flight, so try a higher --max-in-flight too", reports.Counted(limit, "request"))
}

// edgeClause says when the best value may lie beyond those tried. Two values are a choice, not a range.
func (c *Comparison) edgeClause() string {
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
			if value, ok := amount(v.Settings[i].Value); ok && !slices.Contains(tried, value) {
				tried = append(tried, value)
			}
		}
		switch {
		case len(tried) < 3:
		case own == slices.Max(tried) && c.cannotMergeMore(s.Flag):
		case own == slices.Max(tried):
			return fmt.Sprintf("; no --%s above %s was tried, and one may do better", s.Flag, s.Value)
		case own == slices.Min(tried):
			return fmt.Sprintf("; no --%s below %s was tried, and one may do better", s.Flag, s.Value)
		}
	}
	return ""
}

// cannotMergeMore reports whether a flag is one that makes batches larger, and
// the winner's are so full that no value of it could save requests that matter.
func (c *Comparison) cannotMergeMore(flag string) bool {
	if flag != "batch-window" && flag != "max-questions" {
		return false
	}
	s := c.winner.Summary
	iterations := float64(s.Iterations.Total) / float64(c.Rounds)
	states := iterations
	if shared := s.Run.Scenario.States; shared > 0 {
		states = min(states, float64(shared))
	}
	// These are for each state in a round.
	sent, fewest := float64(s.Requests.PerIteration)*iterations/states, 1.0
	if flag == "batch-window" {
		batch := float64(s.Requests.MeanBatch)
		room := max(1, math.Floor(float64(s.Run.Client.MaxQuestions)*batch/float64(s.Requests.Questions)+dust)) // in calls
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

// cheaperClause names the trade that the advice passes over, if there is one.
func (c *Comparison) cheaperClause(chosen *Variant) string {
	cheapest := chosen
	for _, v := range c.Variants {
		if v.usable() && v.cost() < cheapest.cost()*(1-margin) {
			cheapest = v
		}
	}
	if cheapest == chosen || cheapest == c.Variants[0] {
		return ""
	}
	o := c.outcome(pairing{&chosen.arm.Rounds, &cheapest.arm.Rounds, (len(c.Variants) - 1) * len(c.by)}, cheapest.arm.Gates)
	_, losses := c.moves(&o)
	saving := o.Cost()
	if saving.Verdict != Better || len(losses) == 0 {
		return ""
	}
	return fmt.Sprintf("; %s would cost %s less than that, but with %s", cheapest.flags(), saving.size(), losses[0])
}

func (c *Comparison) settleClause() string {
	rounds := 0
	for _, v := range c.Variants {
		rounds = max(rounds, v.RoundsToSettle)
	}
	switch rounds {
	case 0:
		return ""
	case MaxRounds:
		return " (settling it would take far more rounds, or longer ones)"
	}
	return fmt.Sprintf(" (about %d rounds would settle it)", rounds)
}
