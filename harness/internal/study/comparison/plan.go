// Package comparison runs the rounds of a comparison, and keeps and reads its folder. reports/compare judges them.
package comparison

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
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

const defaultRounds = 10

// planRounds settles how many rounds there are, and how many of the baseline's may be asked again.
func (p *Plan) planRounds() {
	m, asked := &p.manifest, p.config.Rounds
	m.Rounds = defaultRounds
	if asked > 0 {
		m.Rounds = asked
	}
	pass := 0
	for _, plan := range p.plans {
		pass = max(pass, roundsInAPass(plan.Info))
	}
	onLoad := slices.ContainsFunc(p.by, func(m reports.Metric) bool { return !m.OnQuality() })
	if asked == 0 && pass < m.Rounds && !onLoad && p.config.OnlyAskingVaries {
		m.Rounds, m.OnePass = pass, true
	}
	switch {
	case len(p.plans) == 1:
		p.repeats = 1
	case p.plans[0].Info.Target.Profile != "": // the mock makes up other answers in each round
		p.repeats = m.Rounds
	default:
		p.repeats = min(pass, m.Rounds)
	}
}

// roundsInAPass is how many rounds it takes to ask about every input once.
func roundsInAPass(run record.Run) int {
	inputs, each := float64(max(run.Scenario.Cases, run.Scenario.States)), float64(run.Load.Iterations)
	if run.Load.Duration > 0 {
		steady := run.Load.Even() && run.Load.Steady() && each == 0
		if !steady {
			return math.MaxInt
		}
		each = run.Load.Rate * run.Load.Duration.Seconds()
	}
	if inputs == 0 || each < 1 {
		return math.MaxInt
	}
	return int(math.Ceil(inputs / each))
}

// Estimate covers the rounds, the baseline's repeat, and a confirmation of the dearest variant.
func (p *Plan) Estimate() study.Total {
	runs := slices.Repeat([]int{p.manifest.Rounds}, len(p.plans))
	rivals := p.plans[1:]
	if len(rivals) > 0 && !p.manifest.OnePass {
		dearest := slices.MaxFunc(rivals, func(a, b study.Plan) int {
			x, y := a.Estimate(), b.Estimate()
			return cmp.Compare(*cmp.Or(x.Cost, &x.CostPer1000), *cmp.Or(y.Cost, &y.CostPer1000))
		})
		runs[0] *= 2
		runs[slices.IndexFunc(p.plans, func(v study.Plan) bool { return v.Runner == dearest.Runner })] *= 2
	}
	runs[0] += p.repeats
	var e study.Total
	var targets []string
	for i, plan := range p.plans {
		e.Add(plan, runs[i], plan.LikelyLength())
		name := plan.Info.Target.Name
		if !slices.Contains(targets, name) {
			targets = append(targets, name)
		}
	}
	e.Target, e.MaxCost = strings.Join(targets, ", "), p.maxCost()
	if p.manifest.OnePass {
		e.Notes = append(e.Notes, "only the questions or the model vary, so each variant is given each case once; "+
			"the baseline is asked again only if answers without labels move")
	}
	return e
}
