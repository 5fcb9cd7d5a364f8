package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	maxPoints = 128
	firstStep = time.Second / 512 // doubles to whole seconds
)

// seriesFold counts in steps of time, which double whenever the run outgrows them.
type seriesFold struct {
	origin    time.Duration
	doublings uint
	steps     []stepFold
	drain     summary.Point // starts afresh at each later due time
	// Doubling leaves histograms to merge. One is merged for each call, so that the loop never stalls.
	merges []merge
}

type stepFold struct {
	summary.Point
	latency *stats.Histogram
}

type merge struct{ into, from *stats.Histogram }

func (f *seriesFold) at(t time.Duration) *stepFold {
	ticks := uint64(max(t-f.origin, 0) / firstStep)
	for ticks>>f.doublings >= maxPoints {
		f.double()
	}
	i := int(ticks >> f.doublings)
	for len(f.steps) <= i {
		f.steps = append(f.steps, stepFold{})
	}
	return &f.steps[i]
}

// count counts something in the step that holds an instant.
func (f *seriesFold) count(t time.Duration, add func(*summary.Point)) {
	add(&f.at(t).Point)
	if t >= f.drain.Start {
		add(&f.drain)
	}
}

func (f *seriesFold) addDue(t time.Duration) {
	if t > f.drain.Start {
		f.drain = summary.Point{Start: t}
	}
	f.count(t, func(p *summary.Point) { p.Due++ })
}

func (f *seriesFold) double() {
	f.doublings++
	for i, from := range f.steps {
		into := &f.steps[i/2]
		if i%2 == 0 {
			*into = from
			continue
		}
		into.Add(from.Point, 1)
		if into.latency == nil {
			into.latency = from.latency
		} else if from.latency != nil {
			f.merges = append(f.merges, merge{into.latency, from.latency})
		}
	}
	f.steps = f.steps[:(len(f.steps)+1)/2]
}

func (f *seriesFold) mergeOne() {
	f.merges[0].into.Merge(f.merges[0].from)
	f.merges[0] = merge{}
	f.merges = f.merges[1:]
}

func (f *seriesFold) addCall(c *record.Call) {
	if len(f.merges) > 0 {
		f.mergeOne()
	}
	switch c.Outcome {
	case record.OK:
		f.count(c.End, func(p *summary.Point) { p.OK++ })
		step := f.at(c.Due)
		if step.latency == nil {
			step.latency = &stats.Histogram{Coarse: true}
		}
		step.latency.Add(c.End - c.Due)
	case record.Failed:
		f.count(c.End, func(p *summary.Point) { p.Failed++ })
	}
}

func (f *seriesFold) addAttempt(a *record.Attempt, class *record.Class) {
	f.count(a.Start, func(p *summary.Point) { p.Attempts++ })
	if class.Judged && !class.Answered {
		f.count(a.Start, func(p *summary.Point) { p.FailedAttempts++ })
	}
}

// summary widens the steps of a small run, in which narrow ones would show only noise.
func (f *seriesFold) summary(calls int64) summary.Series {
	for len(f.merges) > 0 {
		f.mergeOne()
	}
	width := 1
	for len(f.steps) > width*int(min(max(calls/8, 32), maxPoints)) {
		width *= 2
	}
	series := summary.Series{Step: firstStep << f.doublings * time.Duration(width), Drain: f.drain}
	for first := 0; first < len(f.steps); first += width {
		point := summary.Point{Start: f.origin + series.Step*time.Duration(first/width)}
		latency := stats.Histogram{Coarse: true}
		for _, step := range f.steps[first:min(first+width, len(f.steps))] {
			point.Add(step.Point, 1)
			if step.latency != nil {
				latency.Merge(step.latency)
			}
		}
		d := latency.Distribution()
		point.P50 = figure.Figure(d.Quantile(0.5))
		point.P95 = figure.Figure(d.Quantile(0.95))
		point.Max = figure.Figure(d.Quantile(1))
		series.Points = append(series.Points, point)
	}
	return series
}
