package compare

import (
	"slices"

	"github.com/jevprobe/probe/reports"
)

// An Outcome is a variant's figures, and its verdict against a baseline.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	// RoundsToSettle is about how many rounds would settle an inconclusive verdict.
	RoundsToSettle int      `json:"rounds_to_settle,omitempty"`
	Changes        []Change `json:"changes"`
	// Meets is set when every requirement holds. The summary has each one's result.
	Meets   bool             `json:"meets_requirements"`
	Summary *reports.Summary `json:"summary"` // of all rounds as one run
}

// Change finds a metric by its name. It is the zero Change if the comparison does not show it.
func (o *Outcome) Change(metric string) Change {
	if i := slices.IndexFunc(o.Changes, func(c Change) bool { return c.Metric == metric }); i >= 0 {
		return o.Changes[i]
	}
	return Change{}
}

// Cost is that of 1,000 calls, or of 1,000 iterations where the variants differ in how many calls they make.
func (o *Outcome) Cost() Change { return o.Changes[costColumn] }

func (c *Comparison) outcome(p pairing, gates []reports.Gate) Outcome {
	o := Outcome{Meets: p.other.check(gates), Summary: p.other.Summary()}
	for _, m := range c.Shown {
		change := p.change(m)
		if p.base == p.other {
			change.Change, change.Verdict, change.FiniteOnly, change.BySuccess = unknown(), Baseline, false, false
		}
		o.Changes = append(o.Changes, change)
	}
	var verdicts []Verdict
	for _, m := range c.by {
		change := o.Change(m.Name)
		verdicts, o.RoundsToSettle = append(verdicts, change.Verdict), max(o.RoundsToSettle, change.rounds)
	}
	// A few more failures hardly move a median, and must not pass for the same or better.
	if c.byDefault && o.Change(success.Name).Change.High < -shareMargin {
		verdicts = append(verdicts, Worse)
	}
	for _, o.Verdict = range []Verdict{Baseline, Worse, Better, Inconclusive, Equivalent} {
		if slices.Contains(verdicts, o.Verdict) {
			break
		}
	}
	if o.Verdict != Inconclusive {
		o.RoundsToSettle = 0
	}
	return o
}

// usable reports whether a variant meets the requirements, and succeeds about as often as the baseline.
func (o *Outcome) usable() bool {
	c := o.Change(success.Name)
	return o.Meets && c.Value > 0 && c.Value >= c.from-shareMargin-1e-12
}
