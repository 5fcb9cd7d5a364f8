package harness

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// The patterns of an open loop's arrivals.
const (
	Constant = "constant"
	Poisson  = "poisson"
	Ramp     = "ramp"   // from nothing up to Load.Rate
	Replay   = "replay" // at the cases' at_ms
)

// MaxUnfinished is the most iterations that a process has under way. Those due beyond it are dropped.
const MaxUnfinished = 100_000

const (
	defaultIterations  = 50
	defaultConcurrency = 8 // for cases
	maxRate            = 10e6
	maxDuration        = 366 * 24 * time.Hour
)

// Load is when iterations are due: all at once, at a Rate, or Concurrency at a
// time. With both Iterations and Duration, the first to be reached ends it.
// Zero fields take the scenario's values.
type Load struct {
	Iterations  int64
	Duration    time.Duration // after which no iteration starts, and the rest finish
	Rate        float64       // a second
	Arrivals    string        // Constant, Poisson, Ramp or Replay
	Concurrency int
	Deadline    time.Duration // gives an iteration up this long after it was due
	Warmup      time.Duration // iterations due before it count only in the cost
}

// over lays l over a scenario's own load. Naming a shape or an end replaces the scenario's.
func (l Load) over(d scenarios.Defaults) Load {
	if l.Concurrency == 0 && l.Arrivals != Replay {
		if l.Rate == 0 {
			l.Concurrency = d.Concurrency
		}
		l.Rate, l.Arrivals = cmp.Or(l.Rate, d.Rate), cmp.Or(l.Arrivals, d.Arrivals)
	}
	if l.Iterations == 0 && l.Duration == 0 {
		l.Iterations, l.Duration = int64(d.Iterations), d.Duration
	}
	l.Deadline = cmp.Or(l.Deadline, d.Deadline)
	return l
}

func (l Load) check() error {
	for _, d := range []struct {
		flag  string
		value time.Duration
	}{{"--duration", l.Duration}, {"--deadline", l.Deadline}, {"--warmup", l.Warmup}} {
		if d.value < 0 || d.value > maxDuration {
			return fmt.Errorf("%s must be above 0 and at most a year, not %v", d.flag, d.value)
		}
	}
	patterns := []string{Constant, Poisson, Ramp, Replay}
	switch {
	case l.Iterations < 0:
		return fmt.Errorf("-n must be at least 1, not %d", l.Iterations)
	case l.Concurrency < 0 || l.Concurrency > MaxUnfinished:
		return fmt.Errorf("-c must be from 1 to %d, not %d", MaxUnfinished, l.Concurrency)
	case !(l.Rate >= 0 && l.Rate <= maxRate):
		return fmt.Errorf("--rate must be above 0 and at most %.0f, not %v", maxRate, l.Rate)
	case l.Arrivals != "" && !slices.Contains(patterns, l.Arrivals):
		return fmt.Errorf("--arrivals is %q; choose from %s", l.Arrivals, strings.Join(patterns, ", "))
	case l.Concurrency > 0 && (l.Rate > 0 || l.Arrivals != ""):
		return errors.New("-c cannot go with --rate or --arrivals: -c starts an iteration when another ends, and they start them on a schedule")
	case l.Arrivals == Replay && l.Rate > 0:
		return errors.New("--rate cannot go with --arrivals replay, which takes its times from the cases")
	case l.Arrivals != "" && l.Arrivals != Replay && l.Rate == 0:
		return fmt.Errorf("--arrivals %s needs --rate", l.Arrivals)
	}
	return nil
}

// resolve fills in the defaults, which depend on whether there are cases, and on their times.
func (l Load) resolve(s *scenarios.Scenario) (record.Load, error) {
	l.Arrivals = strings.ToLower(l.Arrivals)
	if err := l.check(); err != nil {
		return record.Load{}, err
	}
	l = l.over(s.Defaults())
	if err := l.check(); err != nil {
		return record.Load{}, err
	}
	r := record.Load{
		Iterations: l.Iterations, Duration: l.Duration, Rate: l.Rate, Arrivals: l.Arrivals,
		Concurrency: l.Concurrency, Deadline: l.Deadline, Warmup: l.Warmup,
	}
	cases, shapeless := int64(s.Info().Cases), l.Rate == 0 && l.Concurrency == 0
	if l.Iterations == 0 && l.Duration == 0 {
		r.Iterations = cmp.Or(cases, defaultIterations)
	}
	var err error
	switch {
	case l.Arrivals == Replay || shapeless && s.Arrivals() != nil:
		err = shapeReplay(&r, s.Arrivals())
	case l.Rate > 0:
		err = shapeOpen(&r)
	case l.Concurrency > 0 || cases > 0 && l.Iterations == 0:
		r.Shape, r.Concurrency = record.ClosedLoop, cmp.Or(l.Concurrency, defaultConcurrency)
	default:
		err = shapeBurst(&r)
	}
	return r, err
}

func shapeBurst(r *record.Load) error {
	r.Shape = record.Burst
	switch {
	case r.Duration > 0:
		return errors.New("--duration needs --rate or -c to say how many iterations start in it")
	case r.Iterations > MaxUnfinished:
		return fmt.Errorf("-n %d alone starts them all at once, and a burst is at most %d; add -c or --rate", r.Iterations, MaxUnfinished)
	}
	return nil
}

func shapeOpen(r *record.Load) error {
	r.Shape, r.Arrivals = record.OpenLoop, cmp.Or(r.Arrivals, Constant)
	if r.Duration > 0 {
		return nil
	}
	seconds := float64(r.Iterations) / r.Rate
	if seconds > maxDuration.Seconds() {
		return fmt.Errorf("%d iterations at --rate %v would take over a year", r.Iterations, r.Rate)
	}
	if r.Arrivals == Ramp {
		r.Duration = time.Duration(math.Ceil(2 * seconds * 1e9))
	}
	return nil
}

func shapeReplay(r *record.Load, instants []time.Duration) error {
	r.Shape, r.Arrivals = record.OpenLoop, Replay
	switch n := int64(len(instants)); {
	case n == 0:
		return errors.New("--arrivals replay needs --cases with an at_ms field")
	case r.Iterations > n:
		return fmt.Errorf("-n %d is more than the %d arrivals that the cases' at_ms give; add --rate or -c to set other times", r.Iterations, n)
	default:
		r.Iterations = cmp.Or(r.Iterations, n)
	}
	return nil
}
