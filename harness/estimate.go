package harness

import (
	"cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/jev"
)

// A Forecast is what a run, or its shard, can send and is likely to cost.
type Forecast struct {
	Target  string `json:"target"`
	Profile string `json:"profile,omitempty"` // of the mock, with every change to it
	// Iterations, Requests and Attempts are upper bounds, and nil for a closed
	// loop that only time ends. Requests counts no saving from batching.
	Iterations *int64 `json:"max_iterations"`
	Requests   *int64 `json:"max_requests"`
	Attempts   *int64 `json:"max_attempts"`
	// Cost is in US dollars at Price, with every call sent alone and answered once.
	Cost        *float64   `json:"estimated_cost_usd"`
	CostPer1000 float64    `json:"estimated_cost_per_1000_iterations_usd"`
	Price       *jev.Price `json:"price_usd,omitempty"`    // nil for the list price
	MaxCost     float64    `json:"max_cost_usd,omitempty"` // the spend cap
	// Notes say how the scenario and the cases were read, where that may surprise.
	Notes []string `json:"notes,omitempty"`
	// FirstCase is nil without a case file, and in a shard, whose output ends in a cluster's logs.
	FirstCase *cases.Preview `json:"first_case,omitempty"`
}

// Estimate says what the run would send.
func (p *Plan) Estimate() Forecast {
	calls, tokens := p.scenario.Bounds()
	cost := cmp.Or(p.run.Price, new(jev.ListPrice)).Of(float64(tokens))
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
		e.Attempts = new(requests * int64(p.settings.Attempts))
	}
	return e
}
