package harness

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/jevprobe/probe/record"
)

// Beyond these a named target needs Config.Yes.
const (
	lightAtOnce = 100
	lightRate   = 20
	// A closed loop's rate is the target's to set. Past this many at a time it is far above lightRate.
	lightClosedLoop = defaultConcurrency
)

// spareDescriptors are left for files, listeners and the runtime.
const spareDescriptors = 32

func (p *Plan) checkWarmup() error {
	l := p.run.Load
	switch {
	case l.Warmup == 0:
		return nil
	case l.Shape == record.Burst:
		return errors.New("--warmup would leave out the whole burst; it needs --rate or -c")
	case l.Duration > 0 && l.Warmup >= l.Duration:
		return fmt.Errorf("--warmup %v is part of --duration %v, and leaves nothing to measure", l.Warmup, l.Duration)
	case l.Shape == record.OpenLoop && l.Iterations > 0 && p.schedule()(l.Iterations-1) < l.Warmup:
		return fmt.Errorf("--warmup %v leaves nothing to measure: all %d iterations are due within it", l.Warmup, l.Iterations)
	case l.Shape == record.ClosedLoop && p.run.Shard.Count > 1:
		return errors.New("--warmup with --shard needs --rate: closed loops on separate machines share no schedule")
	}
	return nil
}

func (p *Plan) checkShard() error {
	s, l := p.run.Shard, p.run.Load
	switch {
	case s.Count < 0 || s.Count > record.MaxShards || s.Index < 0 || s.Index >= max(s.Count, 1):
		return fmt.Errorf("--shard %d/%d: want I/N with I from 0 to N-1, and N at most %d", s.Index, s.Count, record.MaxShards)
	case l.Shape == record.ClosedLoop && l.Concurrency < s.Count:
		return fmt.Errorf("-c %d cannot be split between %d shards; make it at least %[2]d", l.Concurrency, s.Count)
	}
	return nil
}

// checkClock refuses a simulation that would start iterations for ever at one instant.
func (p *Plan) checkClock() error {
	if l := p.run.Load; !p.run.Simulated || l.Shape != record.ClosedLoop || l.Iterations > 0 {
		return nil
	}
	if calls, _ := p.scenario.Bounds(); calls == 0 || p.profile.Instant() {
		return errors.New("this simulation would never reach --duration: its iterations can take no time, so the clock cannot advance; give -n, --rate or a --latency above 0")
	}
	return nil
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

func (p *Plan) checkDescriptors() error {
	if p.run.Simulated {
		return nil
	}
	if n, most := p.openingConnections(), p.mostConnections(); n > most {
		return fmt.Errorf("%d connections at once need more than the %d open files that this process may have; use -c %d or less, or raise the limit with ulimit -n",
			n, descriptorLimit(), most)
	}
	return nil
}

// openingConnections is how many this process needs as its load starts.
func (p *Plan) openingConnections() int64 {
	return p.limited(share(p.iterationsAtOnce(), p.run.Shard), 1)
}

// mostConnections is how many the limit on open files has room for.
func (p *Plan) mostConnections() int64 {
	most := descriptorLimit() - spareDescriptors
	if p.profile != nil {
		most /= 2 // the mock's ends are in this process too
	}
	return max(most, 1)
}

// Allowed returns an error if the load on a named target is heavy and Config.Yes is not set. Run calls it.
func (p *Plan) Allowed() error {
	if heavy := p.heavy(); heavy != "" && p.endpoint.Named && !p.config.Yes {
		return fmt.Errorf("this sends %s to %s, whose terms reportedly forbid exceeding its limits; keep to a burst of %d, --rate %d or -c %d, or add --yes",
			heavy, p.run.Target.Name, lightAtOnce, lightRate, lightClosedLoop)
	}
	return nil
}

// heavy describes the load if it is heavy. It counts no saving from batching, which is not certain.
func (p *Plan) heavy() string {
	calls, _ := p.scenario.Bounds()
	iterations, rate := p.iterationsAtOnce(), p.run.Load.Rate
	if p.run.Load.Arrivals == Replay {
		rate = busiestSecond(p.scenario.Arrivals()[:p.mostIterations()])
	}
	switch requests := p.limited(iterations*int64(calls), max(p.run.Shard.Count, 1)); {
	case iterations > lightAtOnce:
		return fmt.Sprintf("%d iterations at once", iterations)
	case requests > lightAtOnce:
		return fmt.Sprintf("up to %d requests at once", requests)
	case p.run.Load.Shape == record.ClosedLoop && requests > lightClosedLoop && cmp.Or(p.run.Load.Iterations, lightAtOnce+1) > lightAtOnce:
		return fmt.Sprintf("up to %d requests at a time, as fast as they are answered,", requests)
	case rate*float64(calls) > lightRate:
		return fmt.Sprintf("up to %g requests a second", rate*float64(calls))
	}
	return ""
}

func busiestSecond(instants []time.Duration) float64 {
	most, from := 0, 0
	for i, t := range instants {
		for t-instants[from] >= time.Second {
			from++
		}
		most = max(most, i-from+1)
	}
	return float64(most)
}
