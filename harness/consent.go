package harness

import (
	"cmp"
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
	switch requests := p.limited(iterations*int64(calls), p.run.Shard.Processes()); {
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
