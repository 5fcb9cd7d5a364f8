package load

import (
	"cmp"
	"math"
	"time"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
)

// staged holds each stage's rate in turn. Its arrivals are those of one a second, on a clock that runs at the rate.
type staged struct {
	open
	stages []shape.Stage
	// These are of the part that comes before the load's Duration.
	length         time.Duration
	expected, peak float64
}

func newStaged(p Plan) staged {
	s := staged{open: open{p}}
	s.stages, _ = shape.ParseStages(p.Stages) // Check has read them
	for _, stage := range s.stages {
		length := min(stage.Length, cmp.Or(p.Duration, MaxDuration)-s.length)
		if length > 0 {
			s.length += length
			s.expected, s.peak = s.expected+stage.Rate*length.Seconds(), max(s.peak, stage.Rate)
		}
	}
	return s
}

func (s staged) Most() int64 {
	if s.Arrivals == shape.Poisson {
		return s.capped(mostOfPoisson(s.expected))
	}
	return s.capped(max(int64(math.Ceil(s.expected-rounding)), 1))
}

// rounding is less of an iteration than a stage can be meant to hold.
const rounding = 1e-6

func (s staged) PeakRate() float64 { return s.peak }

func (s staged) complete(l *record.Load) error {
	l.Shape, l.Arrivals, l.Duration = shape.OpenLoop, cmp.Or(l.Arrivals, shape.Constant), s.length
	if s.peak == 0 {
		return setting.Duration.Errorf("%v ends before the first of %s that has a rate", s.length, setting.Stages)
	}
	return nil
}

func (s staged) schedule() schedule {
	work := func(i int64) float64 { return float64(i) }
	if s.Arrivals == shape.Poisson {
		work = poissonTimes(s.Seed, 1)
	}
	stages := s.stages
	var start time.Duration
	var before float64 // iterations, in the stages that have passed
	return func(i int64) time.Duration {
		for ; len(stages) > 0; stages = stages[1:] {
			into, holds := work(i)-before, stages[0].Rate*stages[0].Length.Seconds()
			if into < holds-rounding && holds > 0 {
				return start + instant(max(into, 0)/stages[0].Rate)
			}
			start, before = start+stages[0].Length, before+holds
		}
		return start
	}
}

func checkStages(l record.Load) error {
	if l.Stages == "" {
		return nil
	}
	stages, err := shape.ParseStages(l.Stages)
	if err != nil {
		return setting.Stages.Wrap(err)
	}
	var seconds float64
	for _, stage := range stages {
		seconds += stage.Length.Seconds()
		if stage.Rate > MaxRate || seconds > MaxDuration.Seconds() {
			return setting.Stages.Errorf("must last at most a year, at rates of at most %.0f", MaxRate)
		}
	}
	switch {
	case l.Rate > 0 || l.Concurrency > 0:
		return setting.Stages.Errorf("sets the rates, so it cannot go with %s or %s", setting.Rate, setting.Concurrency)
	case l.Arrivals == shape.Ramp || l.Arrivals == shape.Replay:
		return setting.Stages.Errorf("cannot go with %s %s; choose constant or poisson", setting.Arrivals, l.Arrivals)
	}
	return nil
}
