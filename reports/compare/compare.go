// Package compare judges variants against a baseline from paired rounds, and
// says which to use. It runs nothing: it is given each round's events.
//
// The calls of one run share its queues and outages, so the unit of evidence
// is a round's difference from the baseline, never a call.
package compare

import (
	"slices"
	"strings"

	"github.com/jevprobe/probe/reports"
)

// A Setting is a flag, without its dashes, and the value that a variant gives it.
type Setting struct {
	Flag  string `json:"flag"`
	Value string `json:"value"`
}

// An Arm is all that was measured of one variant.
type Arm struct {
	Name     string
	Settings []Setting
	Gates    []reports.Gate
	Against  int // the index of its baseline, which for a baseline is its own

	Rounds Series
	Fresh  Series // the rounds that confirm a winner
	// First is the answers of the first round, and Repeat a baseline's when it was asked the same again.
	First, Repeat Answers
}

// Evidence is what there is to judge.
type Evidence struct {
	Arms   []*Arm
	By     []reports.Metric // none means iterations' p50 and p95
	Rounds int              // as planned
	Seed   uint64
	// Stored is set for results that were made apart. They get verdicts, and no recommendation.
	Stored   bool
	Warnings []string // from reading records
}

// A Comparison is the verdict on each variant, and the advice. It marshals to summary.json.
type Comparison struct {
	Variants []*Variant `json:"variants"` // the first is the baseline
	// Recommended names the variant to use. It is nil if none meets the
	// requirements, if the comparison is incomplete, and for stored results.
	Recommended  *string       `json:"recommended"`
	Confirmation *Confirmation `json:"confirmation"`

	Finding  string   `json:"finding"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`

	By       []string `json:"by"`
	Rounds   int      `json:"rounds"` // that every variant finished
	Seed     uint64   `json:"seed"`
	Complete bool     `json:"complete"`

	Shown []reports.Metric `json:"-"` // the metrics of each variant's Changes

	evidence  Evidence
	by        []reports.Metric
	byDefault bool
	winner    *Variant // before confirmation
}

// A Variant is one setting's result.
type Variant struct {
	Name     string    `json:"name"`
	Settings []Setting `json:"settings,omitempty"`
	Baseline string    `json:"baseline"` // the name of the variant that it is judged against
	Outcome
	Drift *Drift `json:"drift"` // nil for a baseline, and where no answers pair up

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
func Judge(evidence Evidence) *Comparison {
	c := &Comparison{evidence: evidence, Seed: evidence.Seed, by: evidence.By, byDefault: len(evidence.By) == 0, Rounds: evidence.Rounds, Complete: true}
	if c.byDefault {
		c.by = []reports.Metric{p50, p95}
	}
	c.Shown = shownFor(evidence.Arms)
	for _, m := range c.by {
		c.By = append(c.By, m.Name)
		if !slices.ContainsFunc(c.Shown, func(shown reports.Metric) bool { return shown.Name == m.Name }) {
			c.Shown = append(c.Shown, m)
		}
	}
	c.judgeVariants()
	if !evidence.Stored && c.Complete && len(c.Variants) > 1 {
		c.recommend()
	}
	c.Warnings, c.Notes, c.Finding = c.warnings(), c.notes(), reports.Plain(c.finding())
	c.Complete = c.Complete && !slices.ContainsFunc(evidence.Arms, func(arm *Arm) bool { return arm.Fresh.stop != "" })
	return c
}

func (c *Comparison) judgeVariants() {
	arms, rivals := c.evidence.Arms, 0
	for i, arm := range arms {
		if arm.Against != i {
			rivals++
		}
		if !arm.Rounds.stretches {
			c.Rounds = min(c.Rounds, len(arm.Rounds.rounds))
		}
	}
	c.Complete = c.Rounds == c.evidence.Rounds
	variants := make([]*Variant, len(arms))
	for i, arm := range arms {
		if arm.Rounds.Summary() == nil {
			continue
		}
		v := &Variant{Name: arm.Name, Settings: arm.Settings, arm: arm}
		variants[i], c.Variants = v, append(c.Variants, v)
		if v.base = variants[arm.Against]; v.base == nil {
			// It stopped before the baseline's first turn.
			v.base = v
		}
		base := v.base.arm
		v.Baseline = arms[arm.Against].Name
		v.Outcome = c.outcome(pairing{&base.Rounds, &arm.Rounds, rivals * len(c.by)}, arm.Gates)
		if v.base != v {
			v.Drift = driftOf(&base.First, &base.Repeat, &arm.First, rivals)
		} else if arm.Against != i {
			v.Verdict = Inconclusive
		}
	}
}

// Unconfirmed is the index of the arm that has won and not yet been confirmed, or 0.
func (c *Comparison) Unconfirmed() int {
	if c.winner == nil || c.Confirmation != nil {
		return 0
	}
	return slices.Index(c.evidence.Arms, c.winner.arm)
}

// Label is the variant's values without their flags, for a table or a plot.
func (v *Variant) Label() string {
	if len(v.Settings) == 0 {
		return reports.Plain(v.Name)
	}
	return v.join(", ", func(s Setting) string { return s.Value })
}

// flags is the variant as a user would type it.
func (v *Variant) flags() string {
	if len(v.Settings) == 0 {
		return v.Name
	}
	return v.join(" ", func(s Setting) string {
		if s.Value == "true" || s.Value == "false" {
			return "--" + s.Flag + "=" + s.Value
		}
		return "--" + s.Flag + " " + s.Value
	})
}

func (v *Variant) join(separator string, write func(Setting) string) string {
	var parts []string
	for _, s := range v.Settings {
		parts = append(parts, write(s))
	}
	return reports.Plain(strings.Join(parts, separator))
}

// Varied names what differs between the variants, such as "batch-window".
func (c *Comparison) Varied() string {
	if first := c.Variants[0]; len(first.Settings) > 0 {
		return first.join(", ", func(s Setting) string { return s.Flag })
	}
	return "variant"
}

// singleRuns reports whether stretches of one run stand in for rounds.
func (c *Comparison) singleRuns() bool { return c.Variants[0].arm.Rounds.stretches }
