// Package load says when a run's iterations are due, and starts them. It knows nothing of what an iteration does.
package load

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// The limits of a load.
const (
	// MaxUnfinished is the most iterations that a process has under way. Those due beyond it are dropped.
	MaxUnfinished = 100_000
	MaxRate       = 10e6
	MaxDuration   = 366 * 24 * time.Hour
)

const (
	defaultIterations  = 50
	defaultConcurrency = 8 // for cases
)

// Resolve lays l over the scenario's own load and fills in the defaults, which depend on the cases and their times.
// Traffic, if there is any, is the shape and the end.
func Resolve(l record.Load, s *scenarios.Scenario, t *traffic.Traffic) (record.Load, error) {
	l.Arrivals = strings.ToLower(l.Arrivals)
	if err := Check(l); err != nil {
		return l, err
	}
	if t != nil {
		l.Deadline = cmp.Or(l.Deadline, s.Defaults().Deadline)
		err := Plan{Load: l, Source: t}.Shape().complete(&l)
		return l, err
	}
	if l.Scale > 0 {
		return l, setting.Scale.Errorf("needs %s to multiply", setting.Traffic)
	}
	if l.Skip > 0 {
		return l, setting.Skip.Errorf("needs %s, whose start it leaves out", setting.Traffic)
	}
	l = over(l, s.Defaults())
	if err := Check(l); err != nil {
		return l, err
	}
	cases := int64(s.Info().Cases)
	if l.Rate == 0 && l.Concurrency == 0 && l.Arrivals+l.Stages == "" {
		if s.Arrivals() != nil {
			l.Arrivals = shape.Replay
		} else if cases > 0 && l.Iterations == 0 {
			l.Concurrency = defaultConcurrency
		}
	}
	if l.Iterations == 0 && l.Duration == 0 && l.Stages == "" {
		l.Iterations = cmp.Or(cases, defaultIterations)
	}
	err := Plan{Load: l, Instants: s.Arrivals()}.Shape().complete(&l)
	return l, err
}

// over takes from the scenario what l leaves open. Naming a shape or an end replaces the scenario's.
func over(l record.Load, d scenarios.Defaults) record.Load {
	l.Deadline = cmp.Or(l.Deadline, d.Deadline)
	if l.Stages != "" { // they are a shape and an end
		return l
	}
	if l.Concurrency == 0 && l.Arrivals != shape.Replay {
		if l.Rate == 0 {
			l.Concurrency, l.Stages = d.Concurrency, d.Stages
		}
		l.Rate, l.Arrivals = cmp.Or(l.Rate, d.Rate), cmp.Or(l.Arrivals, d.Arrivals)
	}
	if l.Iterations == 0 && l.Duration == 0 {
		l.Iterations, l.Duration = int64(d.Iterations), d.Duration
	}
	return l
}

// Check refuses settings that are out of range, or cannot go together.
func Check(l record.Load) error {
	return cmp.Or(
		checkTime(setting.Duration, l.Duration), checkTime(setting.Deadline, l.Deadline),
		checkTime(setting.Warmup, l.Warmup), checkTime(setting.Skip, l.Skip), CheckWorstOver(l.WorstOver),
		checkNumbers(l), checkTraffic(l), checkStages(l), checkArrivals(l),
	)
}

// CheckWorstOver refuses a stretch so short that each iteration would have its own.
func CheckWorstOver(d time.Duration) error {
	if d > 0 && d < 100*time.Millisecond {
		return setting.WorstOver.Errorf("must be at least 100ms, not %v", d)
	}
	return checkTime(setting.WorstOver, d)
}

func checkTime(name setting.Name, d time.Duration) error {
	if d < 0 || d > MaxDuration {
		return name.Errorf("must be above 0 and at most a year, not %v", d)
	}
	return nil
}

func checkNumbers(l record.Load) error {
	switch {
	case l.Iterations < 0:
		return setting.Iterations.Errorf("must be at least 1, not %d", l.Iterations)
	case l.Concurrency < 0 || l.Concurrency > MaxUnfinished:
		return setting.Concurrency.Errorf("must be from 1 to %d, not %d", MaxUnfinished, l.Concurrency)
	}
	return CheckRate(setting.Rate, l.Rate)
}

// CheckRate refuses a rate that is out of range. Zero is none.
func CheckRate(name setting.Name, rate float64) error {
	if rate >= 0 && rate <= MaxRate {
		return nil
	}
	return name.Errorf("must be above 0 and at most %.0f, not %v", MaxRate, rate)
}

func checkArrivals(l record.Load) error {
	named, replayed := l.Arrivals != "", l.Arrivals == shape.Replay
	switch {
	case named && !slices.Contains(shape.Patterns, l.Arrivals):
		return setting.Arrivals.Errorf("is %q; choose from %s", l.Arrivals, strings.Join(shape.Patterns, ", "))
	case l.Concurrency > 0 && (l.Rate > 0 || named):
		return setting.Concurrency.Errorf("cannot go with %s or %s: %s starts an iteration when another ends, "+
			"and they start them on a schedule", setting.Rate, setting.Arrivals, setting.Concurrency)
	case replayed && l.Rate > 0:
		return setting.Rate.Errorf("cannot go with %s replay, which takes its times from the cases", setting.Arrivals)
	case named && !replayed && l.Rate == 0 && l.Stages == "":
		return setting.Arrivals.Errorf("%s needs %s", l.Arrivals, setting.Rate)
	}
	return nil
}
