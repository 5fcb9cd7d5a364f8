package harness

import (
	"cmp"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/gateway"
)

// A Forecast is what a run, or its shard, can send and is likely to cost. It marshals to a dry run's JSON.
type Forecast = study.Forecast

// Estimate says what the run would send.
func (p *Plan) Estimate() Forecast {
	calls, tokens := p.bounds()
	cost := cmp.Or(p.run.Price, new(gateway.ListPrice)).Of(float64(tokens))
	e := Forecast{Target: p.run.Target.Name, CostPer1000: 1000 * cost, Price: p.run.Price, MaxCost: p.settings.MaxCost}
	e.Profile, e.Notes = p.run.Target.ProfileLabel(), p.run.Scenario.Notes
	if p.run.Shard.Count < 2 {
		e.FirstCase = p.scenario.Sources().FirstCase
	}
	most := p.mostIterations()
	if most > 0 {
		n := p.load().Share(most)
		requests := n * int64(calls)
		e.Iterations, e.Requests, e.Cost = &n, &requests, new(float64(n)*cost)
		e.Attempts = new(requests * int64(p.settings.MostAttempts()))
	}
	return e
}
