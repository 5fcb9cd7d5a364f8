// Package comparison runs the rounds of a comparison, and keeps and reads its folder. reports/compare judges them.
package comparison

import (
	"fmt"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// MaxVariants is the most variants in a comparison.
const MaxVariants = 64

// Options describe a comparison.
type Options struct {
	Judging
	Variants         [][]compare.Setting // what sets each apart; the first is the baseline
	Rounds           int
	OnlyAskingVaries bool // the variants differ in their questions or their model, and in nothing else
	Progress         func(study.Progress)
}

// A Plan is a comparison in which every variant has been checked.
type Plan struct {
	config   Options
	plans    []study.Plan
	manifest manifest
	by       []reports.Metric
	repeats  int // the most rounds of the baseline that are asked again
}

// A Result is a comparison, and where it was written.
type Result struct {
	*compare.Comparison
	Dir string `json:"-"`
}

// Prepare checks c, and each variant in turn through prepare. It sends and writes nothing.
func Prepare(c Options, prepare func(variant int) (study.Plan, error)) (*Plan, error) {
	switch {
	case len(c.Variants) == 0 || len(c.Variants) > MaxVariants:
		return nil, setting.Vary.Errorf("must make from 1 to %d variants, not %d", MaxVariants, len(c.Variants))
	case c.Rounds < 0 || c.Rounds > compare.MaxRounds:
		return nil, setting.Rounds.Errorf("must be from 1 to %d, not %d", compare.MaxRounds, c.Rounds)
	case len(c.Variants) == 1 && c.FailOn != "":
		return nil, setting.FailOn.Errorf("needs a second variant to judge")
	}
	p := &Plan{config: c, manifest: manifest{Format: results.ManifestFormat, By: c.By}}
	for i, settings := range c.Variants {
		plan, err := prepare(i)
		if err == nil {
			p.by, err = c.metrics(plan.Info)
		}
		if err != nil && i > 0 {
			err = fmt.Errorf("variant %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		p.plans = append(p.plans, plan)
		p.manifest.add(settings, plan.Info)
	}
	p.manifest.Seed = p.plans[0].Info.Seed
	p.planRounds()
	return p, results.CheckUnused(c.Out)
}

// Allowed returns an error if any variant's load is too heavy for its target. Run calls it.
func (p *Plan) Allowed() error {
	for _, plan := range p.plans {
		if err := plan.Allowed(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) maxCost() (limit float64) {
	for _, plan := range p.plans {
		own := plan.Info.MaxCost
		if own > 0 && (limit == 0 || own < limit) {
			limit = own
		}
	}
	return limit
}
