package load

import (
	"cmp"
	"math"
	"time"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
)

// captured follows a capture or a log at a scale, and plays it again if the load goes on for longer.
type captured struct{ open }

func (c captured) Most() int64 {
	if c.Duration == 0 {
		return c.Iterations
	}
	return c.capped(max(c.Source.Before(c.Duration, c.Scale), 1))
}

func (c captured) PeakRate() float64 { return math.Ceil(float64(c.Source.PeakSecond) * c.Scale) }

func (c captured) schedule() schedule { return c.Stream.Due }

func (c captured) complete(l *record.Load) error {
	t := c.Source
	l.Shape, l.Arrivals, l.Traffic = shape.OpenLoop, shape.Traffic, t.Name
	l.Scale, l.TrafficRate = cmp.Or(l.Scale, 1), t.Rate()
	l.Rate = l.Scale * l.TrafficRate
	whole := traffic.Scaled(t.Iterations, l.Scale)
	if l.Duration == 0 {
		l.Iterations = cmp.Or(l.Iterations, whole)
	}
	switch {
	case l.Scale > t.MaxScale():
		return setting.Scale.Errorf("must be at most %.0f for this traffic, not %v", t.MaxScale(), l.Scale)
	case whole == 0:
		return setting.Scale.Errorf("%v leaves none of the traffic's %d iterations", l.Scale, t.Iterations)
	case l.Duration == 0 && l.Iterations > whole && float64(l.Iterations)/l.Rate > MaxDuration.Seconds():
		return setting.Iterations.Errorf("%d would take this traffic over a year", l.Iterations)
	}
	return nil
}

// allBefore reports whether the plan's Iterations are due before an instant. For traffic it goes by whole laps.
func (p Plan) allBefore(t time.Duration) bool {
	if p.Source == nil {
		return p.Shape().schedule()(p.Iterations-1) < t
	}
	laps := math.Ceil(float64(p.Iterations) / float64(traffic.Scaled(p.Source.Iterations, p.Scale)))
	return (laps-1)*p.Source.Lap().Seconds()+p.Source.Length.Seconds() < t.Seconds()
}

func checkTraffic(l record.Load) error {
	paced := l.Rate > 0 || l.Concurrency > 0 || l.Arrivals+l.Stages != ""
	switch {
	case !(l.Scale >= 0):
		return setting.Scale.Errorf("must be above 0, not %v", l.Scale)
	case l.Traffic != "" && paced:
		return setting.Traffic.Errorf("sets the times, so it cannot go with %s, %s, %s or %s; %s multiplies it",
			setting.Rate, setting.Concurrency, setting.Arrivals, setting.Stages, setting.Scale)
	}
	return nil
}
