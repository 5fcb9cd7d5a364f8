package harness

import (
	"math"
	"reflect"
	"slices"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/gate"
)

const defaultRounds = 10

// planRounds settles how many rounds there are, and how many of the baseline's may be asked again.
func (p *ComparePlan) planRounds() {
	m, asked := &p.manifest, p.config.Rounds
	m.Rounds = defaultRounds
	if asked > 0 {
		m.Rounds = asked
	}
	pass := 0
	for _, plan := range p.plans {
		pass = max(pass, roundsInAPass(plan.Info()))
	}
	onLoad := slices.ContainsFunc(p.by, func(m gate.Metric) bool { return !m.OnQuality() })
	if asked == 0 && pass < m.Rounds && !onLoad && onlyAskingVaries(p.config.Variants) {
		m.Rounds, m.OnePass = pass, true
	}
	switch {
	case len(p.plans) == 1:
		p.repeats = 1
	case p.plans[0].Info().Target.Profile != "": // the mock makes up other answers in each round
		p.repeats = m.Rounds
	default:
		p.repeats = min(pass, m.Rounds)
	}
}

// roundsInAPass is how many rounds it takes to ask about every input once.
func roundsInAPass(run record.Run) int {
	inputs, each := float64(max(run.Scenario.Cases, run.Scenario.States)), float64(run.Load.Iterations)
	if run.Load.Duration > 0 {
		steady := run.Load.Arrivals == shape.Constant && each == 0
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

// onlyAskingVaries reports whether the variants differ in their questions or their model, and in nothing else.
func onlyAskingVaries(variants []Variant) bool {
	rest := func(c Config) Config {
		c.Scenario.Cases.Questions, c.Target.Model, c.Progress = "", "", nil
		return c
	}
	first, varies := variants[0].Config, false
	for _, v := range variants[1:] {
		c := v.Config
		if !reflect.DeepEqual(rest(c), rest(first)) {
			return false
		}
		reworded := c.Scenario.Cases.Questions != first.Scenario.Cases.Questions
		varies = varies || reworded || c.Target.Model != first.Target.Model
	}
	return varies
}
