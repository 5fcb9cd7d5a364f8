package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/scenarios"
)

// defaultMaxRate bounds a search against the mock, in iterations a second.
const defaultMaxRate = 2000.0

const defaultStart = 5 // iterations a second

// A step has at least so many iterations, or a low rate would pass by luck alone.
const (
	fewestReal      = 40
	fewestSimulated = 300
)

// A step lasts at least so many retry spans, and so long by default.
const (
	spansInStep   = 4
	realStep      = 30 * time.Second
	simulatedStep = time.Minute
	// A rate limit lets one period's allowance through at once, which over so many periods is 2.5%.
	periodsInStep = 40
)

// CapacityConfig describes a search for the highest rate that meets Config.Require.
type CapacityConfig struct {
	// Config is one step, of tribunal if it has no scenario and no cases. Load.Rate
	// is the first rate, and Load.Duration each step's length. MaxCost and Out cover the whole search.
	Config Config
	// MaxRate is the highest rate to try, 2,000 by default. A target other than the mock needs it.
	MaxRate  float64
	Progress func(StudyProgress) // if set, called before each step
}

// A CapacityPlan is a CapacityConfig that has been checked.
type CapacityPlan struct {
	config   CapacityConfig
	top      *Plan // a step at the highest rate
	manifest capacityManifest
}

// Capacity is PrepareCapacity and then Run.
func Capacity(ctx context.Context, c CapacityConfig) (*CapacityResult, error) {
	p, err := PrepareCapacity(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

func (c *CapacityConfig) check() error {
	switch l := c.Config.Load; {
	case l.Iterations != 0 || l.Concurrency != 0:
		return errors.New("-n and -c cannot go with capacity, which sets the rate of each step; --duration sets a step's length")
	case strings.EqualFold(l.Arrivals, record.Ramp) || strings.EqualFold(l.Arrivals, record.Replay):
		return fmt.Errorf("--arrivals %s cannot go with capacity, which holds one rate in each step; choose constant or poisson", l.Arrivals)
	case c.MaxRate == 0 && !c.Config.Target.IsMock():
		return errors.New("capacity needs --max-rate against a real target, as the most iterations a second that it may send")
	case !(c.MaxRate >= 0 && c.MaxRate <= load.MaxRate):
		return fmt.Errorf("--max-rate must be above 0 and at most %.0f, not %v", load.MaxRate, c.MaxRate)
	case l.Rate > cmp.Or(c.MaxRate, defaultMaxRate):
		return fmt.Errorf("--rate %v, where the search starts, is above --max-rate %v", l.Rate, cmp.Or(c.MaxRate, defaultMaxRate))
	}
	return firstOf(checkRepeatable(&c.Config), checkStep(c.Config.Load))
}

// checkStep checks a load whose rate may be left to the search.
func checkStep(l Load) error {
	l.Rate, l.Arrivals = cmp.Or(l.Rate, 1), strings.ToLower(l.Arrivals)
	return load.Check(l)
}

// PrepareCapacity checks c. It sends and writes nothing.
func PrepareCapacity(c CapacityConfig) (*CapacityPlan, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	step, highest := c.Config, cmp.Or(c.MaxRate, defaultMaxRate)
	step.Scenario, step.Progress = withScenario(step.Scenario, "tribunal"), nil
	scenario, err := scenarios.Load(step.Scenario)
	if err != nil {
		return nil, err
	}
	if step.Load.Arrivals == "" && scenario.Defaults().Arrivals != record.Poisson {
		step.Load.Arrivals = record.Constant
	}
	step.Load.Rate, step.Load.Duration = highest, cmp.Or(step.Load.Duration, step.Load.Warmup+realStep)
	top, err := prepare(step, scenario)
	if err != nil {
		return nil, err
	}
	if len(top.gates) == 0 {
		return nil, errors.New("capacity needs --require to say what a rate must meet, such as --require 'calls.p95<800ms'")
	}
	p := &CapacityPlan{config: c, top: top, manifest: capacityManifest{Format: results.ManifestFormat, Seed: step.Seed}}
	span := top.settings.Policy.Span()
	if c.Config.Load.Duration == 0 {
		top.run.Load.Duration = step.Load.Warmup + top.stepLength()
	} else if length := step.Load.Duration; length < spansInStep*span {
		p.manifest.Warnings = []string{fmt.Sprintf("Steps of %s are short beside the %s that a request's retries can take, so this may overstate the capacity; give --duration %v or more.",
			reports.FormatDuration(length), reports.FormatDuration(span), spansInStep*span)}
	}
	start := math.Ceil(max(defaultStart, fewestReal/(top.run.Load.Duration-step.Load.Warmup).Seconds()))
	start = cmp.Or(c.Config.Load.Rate, min(start, highest))
	if p.manifest.Range = (capacity.Range{Min: start / 16, Start: start, Max: highest}); step.Simulate {
		p.manifest.Min /= 16
	}
	return p, nil
}

// stepLength is long enough for retries to build up and, where waiting costs nothing, for the mock's limits to bind.
func (p *Plan) stepLength() time.Duration {
	length := max(realStep, spansInStep*p.settings.Policy.Span())
	if !p.run.Simulated {
		return length
	}
	for _, fault := range p.profile.Faults {
		if fault.RateLimit != nil {
			length = max(length, periodsInStep*min(time.Duration(fault.RateLimit.Per), time.Minute))
		}
	}
	return max(length, simulatedStep)
}

// coolDown lets a real target recover between steps. The mock starts afresh in each.
func (p *CapacityPlan) coolDown() time.Duration {
	if p.top.profile != nil {
		return 0
	}
	return max(p.top.settings.Policy.Span(), p.top.run.Load.Duration/6)
}

// at is a step at some rate.
func (p *CapacityPlan) at(rate float64) *Plan {
	step := *p.top
	l, fewest := &step.run.Load, float64(fewestReal)
	if step.run.Simulated {
		fewest = fewestSimulated
	}
	l.Rate, l.Duration = rate, max(l.Duration, l.Warmup+time.Duration(min(fewest/rate, load.MaxDuration.Seconds())*float64(time.Second)))
	return &step
}

// Allowed returns an error if the highest rate is too heavy for the target. Run calls it.
func (p *CapacityPlan) Allowed() error { return p.top.Allowed() }

// Estimate bounds what the search can send. Its time is that of a search that climbs to the bound and confirms at once.
func (p *CapacityPlan) Estimate() StudyEstimate {
	var e StudyEstimate
	for _, rate := range p.manifest.Longest() {
		e.add(p.at(rate), 1, 0)
	}
	if !p.top.run.Simulated {
		for _, rate := range p.manifest.Usual() {
			e.Seconds += (p.at(rate).run.Load.Duration + p.coolDown()).Seconds()
		}
	}
	return e
}
