package harness

import (
	"context"
	"reflect"
	"time"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/comparison"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports/compare"
)

// MaxVariants is the most variants in a comparison.
const MaxVariants = comparison.MaxVariants

// A Variant is one of the configurations that are compared.
type Variant struct {
	// Settings are what sets it apart, and name it in reports.
	Settings []compare.Setting
	// Config is one round, of stagger if it has no scenario, cases or capture. Each round's seed is drawn
	// from Seed, so variants with the same Seed meet the same luck. Out and Progress are not used.
	Config Config
}

// Windows makes a variant of base with batching off, and one for each batch window.
func Windows(base Config, windows ...time.Duration) []Variant {
	const flag = string(setting.BatchWindow)
	base.Client.NoBatching, base.Client.Window = true, 0
	variants := []Variant{{[]compare.Setting{{Flag: flag, Value: "off"}}, base}}
	for _, window := range windows {
		base.Client.NoBatching, base.Client.Batching, base.Client.Window = false, true, window
		value := window.String()
		if window == 0 {
			value = "0"
		}
		variants = append(variants, Variant{[]compare.Setting{{Flag: flag, Value: value}}, base})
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

// Judging says By which metrics variants are judged, which verdict to FailOn, and the folder for the reports, Out.
type Judging = comparison.Judging

// A ComparePlan is a CompareConfig that has been checked. Like a Plan, it has Estimate, Allowed and Run.
type ComparePlan = comparison.Plan

// A CompareResult is a compare.Comparison, and the Dir where it was written.
type CompareResult = comparison.Result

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
	options := comparison.Options{
		Judging: c.Judging, Rounds: c.Rounds, Progress: c.Progress, OnlyAskingVaries: onlyAskingVaries(c.Variants),
	}
	for _, v := range c.Variants {
		options.Variants = append(options.Variants, v.Settings)
	}
	var plans []*Plan
	return comparison.Prepare(options, func(variant int) (study.Plan, error) {
		plan, err := prepareVariant(c.Variants[variant].Config, plans)
		if err != nil {
			return study.Plan{}, err
		}
		plans = append(plans, plan)
		return plan.forStudy(), nil
	})
}

// prepareVariant loads a scenario, its cases and the traffic once, however many variants have it.
func prepareVariant(c Config, earlier []*Plan) (*Plan, error) {
	if err := checkRepeatable(&c); err != nil {
		return nil, err
	}
	c.Out, c.Progress = "", nil
	for _, p := range earlier {
		l := p.config.Load
		sameTimes := l.Traffic == c.Load.Traffic && followsCases(l) == followsCases(c.Load)
		if sameTimes && reflect.DeepEqual(p.config.Scenario, c.Scenario) {
			return prepare(c, p.work)
		}
	}
	w, err := readWork(c, "stagger")
	if err != nil {
		return nil, err
	}
	return prepare(c, w)
}

// onlyAskingVaries reports whether the variants differ in their questions or their model, and in nothing else.
func onlyAskingVaries(variants []Variant) bool {
	rest := func(c Config) Config {
		c.Scenario.Cases.Questions, c.Target.Model, c.Progress, c.OnLongWait = "", "", nil, nil
		return c
	}
	varies := false
	for _, v := range variants {
		c, first := v.Config, variants[0].Config
		if !reflect.DeepEqual(rest(c), rest(first)) {
			return false
		}
		reworded := c.Scenario.Cases.Questions != first.Scenario.Cases.Questions
		varies = varies || reworded || c.Target.Model != first.Target.Model
	}
	return varies
}

// CompareStored holds one stored result against another, its baseline. They are
// two runs' folders, or two comparisons', in which variants are matched by name
// unless each has only one. require, if given, replaces their own gates.
//
// The error is ErrUnmet for Judging.FailOn, or if the second misses a requirement.
func CompareStored(j Judging, require []string, baseline, other string) (*CompareResult, error) {
	return comparison.Stored(j, require, baseline, other)
}

// ReportComparison judges a stored comparison again. With no options, it gives what the comparison did.
func ReportComparison(o ReportOptions, dir string) (*CompareResult, error) {
	if err := o.checkStudy(); err != nil {
		return nil, err
	}
	j := Judging{MaxError: o.MaxError, Out: o.Out, ShowStates: o.ShowStates, Scenario: o.Scenario}
	return comparison.Report(j, o.Require, dir)
}
