package harness

import (
	"fmt"
	"math"

	"github.com/jevprobe/probe/internal/setting"
)

// Beyond these a named target needs Config.Yes.
const (
	lightAtOnce = 100
	lightRate   = 20
	// A closed loop's rate is the target's to set. Past this many at a time it is far above lightRate.
	lightClosedLoop = 8
)

// Allowed returns an error if the load on a named target is heavy and Config.Yes is not set. Run calls it.
func (p *Plan) Allowed() error {
	heavy := p.heavy()
	if heavy == "" || !p.endpoint.Named || p.config.Yes {
		return nil
	}
	light := fmt.Sprintf("a burst of %d, %s %d or %s %d",
		lightAtOnce, setting.Rate, lightRate, setting.Concurrency, lightClosedLoop)
	if p.searchesRate {
		calls, _ := p.bounds()
		light = fmt.Sprintf("%s %g", setting.MaxRate, math.Floor(100*lightRate/float64(max(calls, 1)))/100)
	}
	return setting.Yes.Faultf("this sends %s to %s, whose terms reportedly forbid exceeding its limits; "+
		"keep to %s, or add %s", heavy, p.run.Target.Name, light, setting.Yes)
}

// heavy describes the load if it is heavy. It counts no saving from batching, which is not certain.
func (p *Plan) heavy() string {
	calls, _ := p.bounds()
	shape := p.load().Shape()
	requests := p.limited(shape.Together()*int64(calls), p.run.Shard.Processes())
	rate := shape.PeakRate() * float64(calls)
	long := shape.Most() == 0 || shape.Most() > lightAtOnce
	switch {
	case shape.Together() > lightAtOnce:
		return fmt.Sprintf("%d iterations at once", shape.Together())
	case requests > lightAtOnce:
		return fmt.Sprintf("up to %d requests at once", requests)
	case p.run.Load.Closed() && long && requests > lightClosedLoop:
		return fmt.Sprintf("up to %d requests at a time, as fast as they are answered,", requests)
	case rate > lightRate:
		return fmt.Sprintf("up to %g requests a second", rate)
	}
	return ""
}
