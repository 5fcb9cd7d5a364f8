// Package compare judges variants against a baseline, and says which to use.
// It runs nothing: it is given each round's events.
//
// The calls of one run share its queues and outages, so the evidence on load figures is a
// round's difference from the baseline. The evidence on answers is a distinct case's.
//
// A pairing decides between two variants, in outcome.go, and recommend.go chooses among all.
// The files named say_*.go and tables*.go only put that into words.
package compare

import (
	"slices"

	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// MaxRounds is the most rounds in a comparison.
const MaxRounds = 1000

// A Setting is a flag, without its dashes, and the value that a variant gives it.
type Setting struct {
	Flag  string `json:"flag"`
	Value string `json:"value"`
}

// A Series is the rounds of one variant. Give it each run's events, and then that run's summary.
type Series = evidence.Series

// An Arm is all that was measured of one variant.
type Arm struct {
	Name     string
	Settings []Setting
	Gates    []gate.Gate
	Against  int // the index of its baseline, which for a baseline is its own
	// States, if set, puts the text of wrong, fixed and broken cases in the pages.
	States evidence.States

	Rounds Series
	Fresh  Series // the rounds that confirm a winner
	Repeat Series // a baseline's rounds asked again, each starting repeatOffset inputs on
}

// repeatOffset makes a repeat a second asking on the mock too, whose luck follows the iteration.
const repeatOffset = 1

// NewArm returns an arm that is to have so many rounds.
func NewArm(name string, settings []Setting, rounds int) *Arm {
	arm := &Arm{Name: name, Settings: settings}
	arm.Repeat.Start = repeatOffset
	arm.Rounds.Expect(rounds)
	arm.Fresh.Expect(rounds)
	return arm
}

// Evidence is what there is to judge.
type Evidence struct {
	Arms   []*Arm
	By     []gate.Metric // none means iterations' p50 and p95
	Rounds int           // as planned
	Seed   uint64
	// OnePass is set when the variants differ only in what they ask, and so were given each case once.
	OnePass bool
	// Stored is set for results that were made apart. They get verdicts, and no recommendation.
	Stored   bool
	Warnings []string // from reading records
	// Earlier, if set, judged the same arms with the same first rounds, and saves comparing those again.
	Earlier *Comparison
}

// A Comparison is the verdict on each variant, and the advice. It marshals to summary.json.
type Comparison struct {
	Variants []*Variant `json:"variants"` // the first is the baseline
	// Recommended names the variant to use. It is nil if the evidence favours
	// none, if the comparison is incomplete, and for stored results.
	Recommended  *string       `json:"recommended"`
	Confirmation *Confirmation `json:"confirmation"`
	// Gaps are those of the variants that the advice rests on.
	measured.Gaps

	Finding  string   `json:"finding"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`

	By       []string `json:"by"`
	Rounds   int      `json:"rounds"` // that every variant finished
	Seed     uint64   `json:"seed"`
	Complete bool     `json:"complete"`

	Shown []gate.Metric `json:"-"` // the metrics that differ between variants, with those judged first
	// Unmet is set when the requirements leave no variant to recommend.
	Unmet bool `json:"-"`
	// WantsRepeat is set when answers moved, and only the baseline's repeat can tell whether that is noise.
	WantsRepeat bool `json:"-"`
	// Unconfirmed is the index of the arm that has won and needs rounds on fresh seeds, or 0.
	Unconfirmed int `json:"-"`

	evidence Evidence
	rules    rules
	verdicts map[[2]*Arm]Outcome // between the first rounds of two arms
	winner   *Variant            // before confirmation
	advice   present.Finding
}

// A Variant is one setting's result.
type Variant struct {
	Name     string    `json:"name"`
	Settings []Setting `json:"settings,omitempty"`
	Baseline string    `json:"baseline"` // the name of the variant that it is judged against
	Outcome
	Drift *Drift `json:"drift"` // over all answers; nil for a baseline, and where none pair up

	Index int    `json:"-"` // of its arm
	Dir   string `json:"-"` // the folder of its page, below the comparison's; empty if it has none

	arm  *Arm
	base *Variant
}

// A Confirmation is the winner against the baseline again, on fresh seeds.
// Picking the best of several flatters it, so this is the effect to quote.
type Confirmation struct {
	Name string `json:"name"`
	Held bool   `json:"held"`
	Outcome
}

// Judge compares the arms, of which at least one must have begun a round.
func Judge(e Evidence) *Comparison {
	c := &Comparison{evidence: e, rules: rulesFor(e), Seed: e.Seed, Rounds: e.Rounds}
	c.verdicts = map[[2]*Arm]Outcome{}
	if e.Earlier != nil {
		c.verdicts, c.rules.paired = e.Earlier.verdicts, e.Earlier.rules.paired
	}
	c.By = slice.Map(c.rules.by, func(m gate.Metric) string { return m.Name })
	for _, arm := range e.Arms {
		c.Rounds = min(c.Rounds, arm.Rounds.Rounds())
	}
	c.Complete = c.Rounds == e.Rounds && e.Arms[0].Repeat.Stop == ""
	c.judgeVariants()
	if !e.Stored && c.Complete && len(c.Variants) > 1 {
		c.recommend()
	}
	c.weighGaps()
	c.Shown = c.varying()
	c.Unmet = c.Unmet || !c.any(func(v *Variant) bool { return v.Meets })
	c.Warnings, c.Notes = c.warnings(), c.notes()
	c.advice = c.finding().But(c.baselineCaveat())
	c.Finding = c.advice.String()
	c.Complete = c.Complete && !slices.ContainsFunc(e.Arms, func(arm *Arm) bool { return arm.Fresh.Stop != "" })
	return c
}

func (c *Comparison) judgeVariants() {
	arms := c.evidence.Arms
	variants := make([]*Variant, len(arms))
	for i, arm := range arms {
		if arm.Rounds.Summary() == nil {
			continue
		}
		v := &Variant{Name: arm.Name, Settings: arm.Settings, Baseline: arms[arm.Against].Name, Index: i, arm: arm}
		variants[i], c.Variants = v, append(c.Variants, v)
		v.base = variants[arm.Against]
		if v.base == nil { // it stopped before the baseline's first round
			v.base = v
		}
		p := c.pair(v.base, v)
		p.repeat = &v.base.arm.Repeat
		v.Outcome = p.outcome(arm.Gates)
		if arm.States != nil {
			arm.Rounds.ShowStates(arm.States)
		}
		switch {
		case v.base != v:
			v.Drift = p.drift(false)
			c.WantsRepeat = c.WantsRepeat || v.unlabelled.lacksNoise() || v.Drift.lacksNoise() && !c.evidence.OnePass
		case arm.Against != i:
			v.Verdict = Inconclusive
		}
	}
}

// pair sets the first rounds of one variant against another's.
func (c *Comparison) pair(base, other *Variant) *pairing {
	return newPairing(c.rules, &base.arm.Rounds, &other.arm.Rounds)
}

// verdict is the decision of pair, made once.
func (c *Comparison) verdict(base, other *Variant) Outcome {
	arms := [2]*Arm{base.arm, other.arm}
	o, known := c.verdicts[arms]
	if !known {
		o = c.pair(base, other).verdict()
		o.Answers = nil // they name cases, and there is a verdict for every two variants
		c.verdicts[arms] = o
	}
	return o
}

func (c *Comparison) where(holds func(*Variant) bool) []*Variant {
	return slices.DeleteFunc(slices.Clone(c.Variants), func(v *Variant) bool { return !holds(v) })
}

func (c *Comparison) any(holds func(*Variant) bool) bool {
	return slices.ContainsFunc(c.Variants, holds)
}

func (c *Comparison) judgedAs(verdicts ...Judgement) []*Variant {
	return c.where(func(v *Variant) bool { return slices.Contains(verdicts, v.Verdict) })
}
