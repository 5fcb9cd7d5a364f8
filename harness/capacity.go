package harness

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/scenarios"
)

// defaultMaxRate bounds a search against the mock, in iterations a second.
const defaultMaxRate = 2000.0

const defaultStart = 5 // iterations a second

// By default a short step lasts so long, and at least so many retry spans, so that retries can build up.
const (
	defaultStep = 30 * time.Second
	spansInStep = 4
)

// fewestAtStart is how many iterations the default first rate fits in a short step.
const fewestAtStart = 40

// CapacityConfig describes a search for the highest rate that meets Config.Require.
type CapacityConfig struct {
	// Config is one step, of tribunal if it has no scenario and no cases. Load.Rate
	// is the first rate, and Load.Duration a short step's length. Arrivals are Poisson by default.
	// MaxCost and Out cover the whole search.
	Config Config
	// MaxRate is the highest rate to try, 2,000 by default. A target other than the mock needs it.
	MaxRate  float64
	Progress func(StudyProgress) // if set, called before each step
}

// A CapacityPlan is a CapacityConfig that has been checked.
type CapacityPlan struct {
	config   CapacityConfig
	top      *Plan // a step at the highest rate
	schedule capacity.Schedule
	warnings []string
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
	l, highest := c.Config.Load, cmp.Or(c.MaxRate, defaultMaxRate)
	switch {
	case l.Iterations != 0 || l.Concurrency != 0:
		return setting.Iterations.Errorf("and %s cannot go with capacity, which sets the rate of each step; "+
			"%s sets a step's length", setting.Concurrency, setting.Duration)
	case strings.EqualFold(l.Arrivals, shape.Ramp) || strings.EqualFold(l.Arrivals, shape.Replay):
		return setting.Arrivals.Errorf("%s cannot go with capacity, which holds one rate in each step; "+
			"choose constant or poisson", l.Arrivals)
	case c.MaxRate == 0 && !c.Config.Target.IsMock():
		return fmt.Errorf("capacity needs %w",
			setting.MaxRate.Errorf("against a real target, as the most iterations a second that it may send"))
	case !(c.MaxRate >= 0 && c.MaxRate <= load.MaxRate):
		return setting.MaxRate.Errorf("must be above 0 and at most %.0f, not %v", load.MaxRate, c.MaxRate)
	case l.Rate > highest:
		return setting.Rate.Errorf("%v, where the search starts, is above %s %v", l.Rate, setting.MaxRate, highest)
	}
	return cmp.Or(checkRepeatable(&c.Config), checkStep(c.Config.Load))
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
	step.Load.Arrivals = cmp.Or(step.Load.Arrivals, shape.Poisson)
	step.Load.Rate, step.Load.Duration = highest, cmp.Or(step.Load.Duration, step.Load.Warmup+defaultStep)
	top, err := prepare(step, scenario)
	if err != nil {
		return nil, err
	}
	if len(top.gates) == 0 {
		return nil, fmt.Errorf("capacity needs %w",
			setting.Require.Errorf("to say what a rate must meet, such as 'calls.p95<800ms'"))
	}
	p := &CapacityPlan{config: c, top: top}
	p.setSchedule(highest)
	return p, nil
}

func (p *CapacityPlan) setSchedule(highest float64) {
	asked, step, span := p.config.Config.Load, p.top.run.Load, dispatch.Span(p.top.settings.Settings)
	length := step.Duration - step.Warmup
	if asked.Duration == 0 {
		length = max(length, spansInStep*span)
	} else if asked.Duration < spansInStep*span {
		const text = "Steps of %s are short beside the %s that a request's retries can take, " +
			"so this may overstate the capacity; give %s %v or more."
		p.warnings = []string{fmt.Sprintf(text,
			present.FormatDuration(asked.Duration), present.FormatDuration(span),
			setting.Duration, spansInStep*span)}
	}
	start := cmp.Or(asked.Rate, min(math.Ceil(max(defaultStart, fewestAtStart/length.Seconds())), highest))
	p.schedule = capacity.Schedule{
		Range:  capacity.Range{Min: start / 16, Start: start, Max: highest},
		Length: length, Warmup: step.Warmup, Rest: max(span, length/6),
		Mock: p.top.profile != nil, Simulated: p.top.run.Simulated,
	}
	if p.schedule.Simulated {
		p.schedule.Min /= 16
	}
}

// at is the plan of one step.
func (p *CapacityPlan) at(t capacity.Trial) *Plan {
	step := *p.top
	step.run.Load.Rate, step.run.Load.Duration = t.Rate, t.Duration
	return &step
}

// Allowed returns an error if the highest rate is too heavy for the target. Run calls it.
func (p *CapacityPlan) Allowed() error { return p.top.Allowed() }

// Estimate bounds what the search can send. Its time is that of a search that climbs to the bound and
// confirms at once, and a note gives the most that it can take.
func (p *CapacityPlan) Estimate() StudyForecast {
	var e StudyForecast
	for _, t := range p.schedule.Heaviest() {
		e.add(p.at(t), 1, 0)
	}
	if !p.schedule.Simulated {
		e.Seconds = secondsOf(p.schedule.Usual())
		most := math.Ceil(secondsOf(p.schedule.Slowest()) / 60)
		e.Notes = append(e.Notes, fmt.Sprintf("Each rate that fails its long step adds another. "+
			"All the steps take at most %.0f minutes.", most))
	}
	return e
}

func secondsOf(trials []capacity.Trial) (seconds float64) {
	for _, t := range trials {
		seconds += (t.Rest + t.Duration).Seconds()
	}
	return seconds
}
