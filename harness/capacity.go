package harness

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/search"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
)

// defaultMaxRate bounds a search against the mock, in iterations a second.
const defaultMaxRate = 2000.0

// CapacityConfig describes a search for the highest rate that meets Config.Require.
type CapacityConfig struct {
	// Config is one step, of tribunal if it has no scenario and no cases. Load.Rate
	// is the first rate, and Load.Duration a short step's length. Arrivals are Poisson by default.
	// With Load.Traffic, each step plays all of it, and the first at Load.Scale.
	// MaxCost and Out cover the whole search.
	Config Config
	// MaxRate is the highest rate to try, 2,000 by default. A target other than the mock needs it.
	MaxRate  float64
	Progress func(StudyProgress) // if set, called before each step
}

// A CapacityPlan is a CapacityConfig that has been checked. Like a Plan, it has Estimate, Allowed and Run.
type CapacityPlan = search.Plan

// A CapacityResult is a capacity.Search, and the Dir where it was written.
type CapacityResult = search.Result

// Capacity is PrepareCapacity and then Run.
func Capacity(ctx context.Context, c CapacityConfig) (*CapacityResult, error) {
	p, err := PrepareCapacity(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

func (c *CapacityConfig) check() error {
	l, highest := c.Config.Load, cmp.Or(c.MaxRate, defaultMaxRate)
	outOfRange := load.CheckRate(setting.MaxRate, c.MaxRate)
	switch {
	case l.Iterations != 0 || l.Concurrency != 0:
		return setting.Iterations.Errorf("and %s cannot go with capacity, which sets the rate of each step; "+
			"%s sets a step's length", setting.Concurrency, setting.Duration)
	case l.Ramped() || l.Replayed():
		return setting.Arrivals.Errorf("%s cannot go with capacity, which holds one rate in each step; "+
			"choose constant or poisson", l.Arrivals)
	case l.Stages != "":
		return setting.Stages.Errorf("cannot go with capacity, which sets the rate of each step")
	case c.Config.ShowStates && c.Config.Simulate:
		return setting.ShowStates.Errorf("cannot go with a simulated search, whose answers are made up")
	case c.MaxRate == 0 && !c.Config.Target.IsMock():
		return fmt.Errorf("capacity needs %w",
			setting.MaxRate.Errorf("against a real target, as the most iterations a second that it may send"))
	case outOfRange != nil:
		return outOfRange
	case l.Rate > highest:
		return setting.Rate.Errorf("%v, where the search starts, is above %s %v", l.Rate, setting.MaxRate, highest)
	}
	return cmp.Or(checkRepeatable(&c.Config), checkStep(c.Config.Load))
}

// checkStep checks a load whose rate may be left to the search.
func checkStep(l Load) error {
	l.Arrivals = strings.ToLower(l.Arrivals)
	if l.Traffic == "" {
		l.Rate = cmp.Or(l.Rate, 1)
	}
	return load.Check(l)
}

// PrepareCapacity checks c. It sends and writes nothing.
func PrepareCapacity(c CapacityConfig) (*CapacityPlan, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	step, highest := c.Config, cmp.Or(c.MaxRate, defaultMaxRate)
	step.Progress, step.Load.Duration = nil, cmp.Or(step.Load.Duration, step.Load.Warmup+search.DefaultStep)
	w, err := readWork(step, "tribunal")
	if err != nil {
		return nil, err
	}
	options := search.Options{Asked: c.Config.Load, Out: step.Out, Progress: c.Progress}
	t := w.traffic
	if t == nil {
		step.Load.Rate, step.Load.Arrivals = highest, cmp.Or(step.Load.Arrivals, shape.Poisson)
	} else {
		step.Load.Scale, options.Lap = min(highest/t.Rate(), t.MaxScale()), t.Lap()
		options.Asked.Rate = min(cmp.Or(c.Config.Load.Scale, 1), step.Load.Scale) * t.Rate()
	}
	top, err := prepare(step, w)
	if err != nil {
		return nil, err
	}
	if len(top.gates) == 0 {
		return nil, fmt.Errorf("capacity needs %w",
			setting.Require.Errorf("to say what a rate must meet, such as 'calls.p95<800ms'"))
	}
	for _, g := range top.gates {
		if err := g.CheckLasting(); err != nil {
			return nil, err
		}
	}
	top.searchesRate = true
	return search.Prepare(top.forStudy(), options), nil
}

// ReportCapacity gives a stored search's result again.
func ReportCapacity(o ReportOptions, dir string) (*CapacityResult, error) {
	const refusal = "cannot go with a stored search; report on one of its steps"
	switch {
	case o.MaxError != 0:
		return nil, setting.MaxError.Errorf(refusal)
	case o.ShowStates:
		return nil, setting.ShowStates.Errorf(refusal)
	}
	if err := cmp.Or(o.checkStudy(), study.CheckStates(false, o.Scenario)); err != nil {
		return nil, err
	}
	return search.Report(dir, o.Require, o.Out)
}
