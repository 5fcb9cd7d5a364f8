// Package search runs the steps of a capacity search, and keeps and reads its folder. reports/capacity chooses them.
package search

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/capacity"
)

// By default a short step lasts so long, and at least so many retry spans, so that retries can build up.
const (
	DefaultStep = 30 * time.Second
	spansInStep = 4
)

const defaultStart = 5 // iterations a second

// fewestAtStart is how many iterations the default first rate fits in a short step.
const fewestAtStart = 40

// Options describe a search.
type Options struct {
	Asked    record.Load   // as the user gave it: the first rate and a short step's length, each 0 for the default
	Lap      time.Duration // of the traffic, if that is the load
	Out      string
	Progress func(study.Progress)
}

// A Plan is a search that has been checked.
type Plan struct {
	config   Options
	top      study.Plan // a step at the highest rate
	schedule capacity.Schedule
	warnings []string
}

// Prepare plans a search that goes up to the rate of top.
func Prepare(top study.Plan, c Options) *Plan {
	p, highest := &Plan{config: c, top: top}, top.Info.Load.Rate
	asked, step, span := c.Asked, top.Info.Load, dispatch.Span(top.Info.Client)
	length := step.Duration - step.Warmup
	if asked.Duration == 0 {
		length = max(length, spansInStep*span)
	} else if max(asked.Duration, c.Lap) < spansInStep*span {
		const text = "Steps of %s are short beside the %s that a request's retries can take, " +
			"so this may overstate the capacity; give %s %v or more."
		p.warnings = []string{fmt.Sprintf(text,
			present.FormatDuration(asked.Duration), present.FormatDuration(span),
			setting.Duration, spansInStep*span)}
	}
	start := cmp.Or(asked.Rate, min(math.Ceil(max(defaultStart, fewestAtStart/length.Seconds())), highest))
	p.schedule = capacity.Schedule{
		Range: capacity.Range{Min: start / 16, Start: start, Max: highest},
		Lap:   c.Lap, Length: length, Warmup: step.Warmup, Rest: max(span, length/6),
		Mock: top.Info.Target.ProfileSpec != nil, Simulated: top.Info.Simulated,
	}
	if p.schedule.Simulated {
		p.schedule.Min /= 16
	}
	return p
}

// at is the plan of one step.
func (p *Plan) at(t capacity.Trial) study.Plan {
	load := p.top.Info.Load
	load.Rate, load.Duration = t.Rate, t.Duration
	if load.Traffic != "" {
		load.Scale = load.Rate / load.TrafficRate
	}
	return p.top.WithLoad(load)
}

// Allowed returns an error if the highest rate is too heavy for the target. Run calls it.
func (p *Plan) Allowed() error { return p.top.Allowed() }

// Estimate bounds what the search can send. Its time is that of a search that climbs to the bound and
// confirms at once, and a note gives the most that it can take.
func (p *Plan) Estimate() study.Total {
	var e study.Total
	for _, t := range p.schedule.Heaviest() {
		e.Add(p.at(t), 1, 0)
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
