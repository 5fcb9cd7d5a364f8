package harness

import (
	"cmp"
	"math"
	"sort"

	"github.com/jevprobe/probe/internal/arrivals"
	"github.com/jevprobe/probe/record"
)

// schedule is when the iterations of a burst or an open loop are due.
func (p *Plan) schedule() arrivals.Schedule {
	switch l := p.run.Load; l.Arrivals {
	case Constant:
		return arrivals.Constant(l.Rate)
	case Poisson:
		return arrivals.Poisson(l.Rate, p.run.Seed)
	case Ramp:
		return arrivals.Ramp(l.Rate, l.Duration)
	case Replay:
		return arrivals.Replay(p.scenario.Arrivals())
	}
	return arrivals.AtOnce
}

// mostIterations bounds the whole run's iterations. It is 0 for a closed loop that only time ends.
func (p *Plan) mostIterations() int64 {
	l := p.run.Load
	if l.Shape != record.OpenLoop || l.Duration == 0 {
		return l.Iterations
	}
	mean := l.Rate * l.Duration.Seconds()
	most := cmp.Or(l.Iterations, math.MaxInt64)
	if l.Arrivals == Poisson {
		// No seed gets this far, and the driver would stop here if one did.
		return min(most, int64(mean+7*math.Sqrt(mean))+10)
	}
	if l.Arrivals != Replay {
		most = min(most, int64(mean)+2)
	}
	due := p.schedule()
	return int64(sort.Search(int(most), func(i int) bool { return due(int64(i)) >= l.Duration }))
}

// iterationsAtOnce is how many iterations start together, in the whole run.
func (p *Plan) iterationsAtOnce() int64 {
	switch l := p.run.Load; l.Shape {
	case record.Burst:
		return l.Iterations
	case record.ClosedLoop:
		return min(int64(l.Concurrency), cmp.Or(l.Iterations, int64(l.Concurrency)))
	}
	return 1
}

// limited is n attempts, or as many as so many clients allow in flight.
func (p *Plan) limited(n int64, clients int) int64 {
	if limit := p.settings.MaxInFlight; limit > 0 {
		return min(n, int64(limit)*int64(clients))
	}
	return n
}

// share is how many of n things, dealt out in turn, fall to a shard.
func share(n int64, s record.Shard) int64 {
	count := int64(s.Processes())
	return (n + count - 1 - int64(s.Index)) / count
}
