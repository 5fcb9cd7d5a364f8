package compare

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A Verdict is how a variant stands to its baseline.
type Verdict string

// The verdicts.
const (
	Baseline     Verdict = "baseline"
	Equivalent   Verdict = "equivalent" // the interval lies within the margin
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Inconclusive Verdict = "inconclusive"
)

// Differences within these margins do not matter.
const (
	margin      = 0.05 // of the baseline's value
	shareMargin = 0.01 // for a share such as success: one point
)

// dust is more than rounding leaves, and less than any real difference.
const dust = 1e-9

// MaxRounds is the most rounds in a comparison.
const MaxRounds = 1000

// A Change is one metric of a variant, and its paired difference from the baseline.
type Change struct {
	Metric string         `json:"metric"`
	Unit   reports.Unit   `json:"unit"`
	Value  reports.Figure `json:"value"` // over all rounds
	// Change is a fraction of the baseline's value if Relative, and otherwise in Unit.
	Change   reports.Estimate `json:"change"`
	Relative bool             `json:"relative"`
	Verdict  Verdict          `json:"verdict"`
	// FiniteOnly is set when failures made the metric infinite in some rounds, which
	// Change leaves out. BySuccess is set too when success then gave the verdict.
	FiniteOnly bool `json:"finite_rounds_only,omitempty"`
	BySuccess  bool `json:"by_success,omitempty"`

	from   reports.Figure // the baseline's value
	rounds int            // that would settle an inconclusive verdict; 0 if unknown
}

// A pairing sets a variant's rounds against a baseline's.
type pairing struct {
	base, other *Series
	tests       int // how many verdicts share the 5% chance of a false one
}

// values leaves out the rounds in which either is infinite, and reports whether there were any.
func (p pairing) values(m reports.Metric) (base, other []float64, infinite bool) {
	for i := range min(len(p.base.rounds), len(p.other.rounds)) {
		a, b := float64(m.Measure(p.base.rounds[i]).Value), float64(m.Measure(p.other.rounds[i]).Value)
		if math.IsInf(a, 1) || math.IsInf(b, 1) {
			infinite = true
		} else {
			base, other = append(base, a), append(other, b)
		}
	}
	return base, other, infinite
}

func unknown() reports.Estimate {
	return reports.Estimate{Value: reports.None(), Interval: reports.Interval{Low: reports.None(), High: reports.None()}}
}

func (p pairing) change(m reports.Metric) Change {
	base, other, infinite := p.values(m)
	if !infinite {
		return p.measure(m, base, other)
	}
	// Success decides. Where it cannot, the rounds in which both were finite do. Each gets half the chance to err.
	p.tests *= 2
	c, decider := p.measure(m, base, other), p.change(success)
	c.FiniteOnly = true
	if decider.Verdict == Better || decider.Verdict == Worse || len(base) < 2 || p.base.stretches || c.Verdict == Equivalent {
		c.Verdict, c.rounds, c.BySuccess = decider.Verdict, decider.rounds, true
	}
	return c
}

func (p pairing) measure(m reports.Metric, base, other []float64) Change {
	c := Change{Metric: m.Name, Unit: m.Unit, Value: p.other.value(m), from: p.base.value(m), Change: unknown(), Verdict: Inconclusive}
	both := slices.Concat(base, other)
	if len(both) == 0 || slices.ContainsFunc(both, math.IsNaN) {
		return c
	}
	c.Relative = m.Unit != reports.Share && m.Name != wait.Name && slices.Min(both) > 0
	paired := stats.Paired{Tests: p.tests}
	for i := range base {
		if c.Relative {
			paired.Differences = append(paired.Differences, math.Log(other[i]/base[i]))
		} else {
			paired.Differences = append(paired.Differences, other[i]-base[i])
		}
	}
	e, within := paired.Estimate(), c.bounds(margin)
	if p.base.stretches {
		e.Low, e.High = slices.Min(paired.Differences), slices.Max(paired.Differences)
		c.Verdict = verdictOf(e, within, c.bounds(singleRunMargin), m.HigherIsBetter)
		if c.Verdict == Equivalent && (!p.base.Summary().Run.Simulated || !p.other.Summary().Run.Simulated) {
			c.Verdict = Inconclusive
		}
	} else if c.Verdict = verdictOf(e, within, span{}, m.HigherIsBetter); c.Verdict == Inconclusive {
		c.rounds = paired.PairsToSettle(within.low, within.high, MaxRounds)
	}
	c.Change = reports.Estimate{Value: c.figure(e.Value), Interval: reports.Interval{Low: c.figure(e.Low), High: c.figure(e.High)}}
	return c
}

// A span is a range of differences around zero.
type span struct{ low, high float64 }

// bounds gives a margin in the terms of the change's differences.
func (c Change) bounds(fraction float64) span {
	switch {
	case c.Relative:
		return span{math.Log1p(-fraction), math.Log1p(fraction)}
	case c.Unit == reports.Share:
		return span{-shareMargin * fraction / margin, shareMargin * fraction / margin}
	}
	size := fraction * math.Abs(float64(c.from))
	return span{-size, size}
}

// figure turns a log ratio back into a change.
func (c Change) figure(difference float64) reports.Figure {
	if c.Relative && !math.IsInf(difference, 0) {
		difference = math.Expm1(difference)
	}
	return reports.Figure(difference)
}

// verdictOf is equivalent for an interval within one span, and better or worse for one beyond the other.
func verdictOf(e stats.Estimate, within, beyond span, higherIsBetter bool) Verdict {
	higher, lower := e.Low > beyond.high, e.High < beyond.low
	switch {
	case e.Low >= within.low && e.High <= within.high:
		return Equivalent
	case !higher && !lower:
		return Inconclusive
	case higher == higherIsBetter:
		return Better
	}
	return Worse
}

// Range places the change's interval around the value, in the metric's unit.
func (c Change) Range() reports.Interval {
	e := c.Change
	if c.Relative {
		return reports.Interval{Low: c.Value * (1 + e.Low) / (1 + e.Value), High: c.Value * (1 + e.High) / (1 + e.Value)}
	}
	return reports.Interval{Low: c.Value + e.Low - e.Value, High: c.Value + e.High - e.Value}
}
