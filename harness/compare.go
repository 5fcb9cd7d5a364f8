package harness

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/gate"
	"github.com/jevprobe/probe/scenarios"
)

// MaxVariants is the most variants in a comparison.
const MaxVariants = 64

// A Variant is one of the configurations that are compared.
type Variant struct {
	// Settings are what sets it apart, and name it in reports.
	Settings []compare.Setting
	// Config is one round, of stagger if it has no scenario and no cases. Each round's seed is drawn
	// from Seed, so variants with the same Seed meet the same luck. Out and Progress are not used.
	Config Config
}

// Windows makes a variant of base with batching off, and one for each batch window.
func Windows(base Config, windows ...time.Duration) []Variant {
	base.Client.NoBatching, base.Client.Window = true, 0
	variants := []Variant{{[]compare.Setting{{Flag: "batch-window", Value: "off"}}, base}}
	for _, window := range windows {
		base.Client.NoBatching, base.Client.Window = false, window
		value := window.String()
		if window == 0 {
			value = "0"
		}
		variants = append(variants, Variant{[]compare.Setting{{Flag: "batch-window", Value: value}}, base})
	}
	return variants
}

// CompareConfig describes a comparison. The lowest spend cap among the variants covers all of it.
type CompareConfig struct {
	Variants []Variant // the first is the baseline
	Rounds   int       // 0 for 10, or for one pass over the cases where only the questions or the model vary
	Judging
	Progress func(StudyProgress) // if set, called before each run, one call at a time
}

// A ComparePlan is a CompareConfig in which every variant has been checked.
type ComparePlan struct {
	config   CompareConfig
	plans    []*Plan
	manifest comparisonManifest
	by       []gate.Metric
	repeats  int // the most rounds of the baseline that are asked again
}

// A CompareResult is a comparison, and where it was written.
type CompareResult struct {
	*compare.Comparison
	Dir string `json:"-"`
}

// Compare is PrepareCompare and then Run.
func Compare(ctx context.Context, c CompareConfig) (*CompareResult, error) {
	p, err := PrepareCompare(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

// PrepareCompare checks c. It sends and writes nothing.
func PrepareCompare(c CompareConfig) (*ComparePlan, error) {
	switch {
	case len(c.Variants) == 0 || len(c.Variants) > MaxVariants:
		return nil, setting.Vary.Errorf("must make from 1 to %d variants, not %d", MaxVariants, len(c.Variants))
	case c.Rounds < 0 || c.Rounds > compare.MaxRounds:
		return nil, setting.Rounds.Errorf("must be from 1 to %d, not %d", compare.MaxRounds, c.Rounds)
	case len(c.Variants) == 1 && c.FailOn != "":
		return nil, setting.FailOn.Errorf("needs a second variant to judge")
	}
	p := &ComparePlan{config: c}
	p.manifest = comparisonManifest{Format: results.ManifestFormat, Seed: c.Variants[0].Config.Seed, By: c.By}
	for i, v := range c.Variants {
		plan, err := p.prepareVariant(v.Config)
		if err == nil {
			p.by, err = c.metrics(plan.Info())
		}
		if err != nil && i > 0 {
			err = fmt.Errorf("variant %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		p.plans = append(p.plans, plan)
		p.manifest.add(v.Settings, plan.Info())
	}
	p.planRounds()
	return p, results.CheckUnused(c.Out)
}

// prepareVariant loads a scenario and its cases once, however many variants have it.
func (p *ComparePlan) prepareVariant(c Config) (*Plan, error) {
	if err := checkRepeatable(&c); err != nil {
		return nil, err
	}
	c.Scenario, c.Out, c.Progress = withScenario(c.Scenario, "stagger"), "", nil
	for _, earlier := range p.plans {
		if reflect.DeepEqual(earlier.config.Scenario, c.Scenario) {
			return prepare(c, earlier.scenario)
		}
	}
	scenario, err := scenarios.Load(c.Scenario)
	if err != nil {
		return nil, err
	}
	return prepare(c, scenario)
}

// Allowed returns an error if any variant's load is too heavy for its target. Run calls it.
func (p *ComparePlan) Allowed() error {
	for _, plan := range p.plans {
		if err := plan.Allowed(); err != nil {
			return err
		}
	}
	return nil
}

func (p *ComparePlan) maxCost() (limit float64) {
	for _, plan := range p.plans {
		if own := plan.Info().MaxCost; own > 0 && (limit == 0 || own < limit) {
			limit = own
		}
	}
	return limit
}
