package comparison

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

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
