package study

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/gateway"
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
	Cost        *float64       `json:"estimated_cost_usd"`
	CostPer1000 float64        `json:"estimated_cost_per_1000_iterations_usd"`
	Price       *gateway.Price `json:"price_usd,omitempty"`    // nil for the list price
	MaxCost     float64        `json:"max_cost_usd,omitempty"` // the spend cap
	// Notes say how the scenario and the cases were read, where that may surprise.
	Notes []string `json:"notes,omitempty"`
	// FirstCase is nil without a case file, and in a shard, whose output ends in a cluster's logs.
	FirstCase *cases.Preview `json:"first_case,omitempty"`
}

// A Total is the most that a comparison or a search can send, and about how long it takes.
type Total struct {
	Forecast
	Runs int `json:"max_runs"`
	// Seconds is 0 in a simulation. Where the target's speed decides it, it is that of the target's mock.
	Seconds float64 `json:"estimated_seconds"`

	profiles []string // the distinct ones among its runs
}

// Add counts so many runs of a plan.
func (e *Total) Add(p Plan, runs int, each time.Duration) {
	one, n := p.Estimate(), int64(runs)
	if e.Runs == 0 {
		e.Forecast = Forecast{Iterations: new(int64), Requests: new(int64), Attempts: new(int64), Cost: new(float64)}
	}
	e.Runs += runs
	e.FirstCase, e.Price = cmp.Or(e.FirstCase, one.FirstCase), cmp.Or(e.Price, one.Price)
	for _, note := range one.Notes {
		if !slices.Contains(e.Notes, note) {
			e.Notes = append(e.Notes, note)
		}
	}
	e.Target = cmp.Or(e.Target, one.Target)
	e.MaxCost, e.CostPer1000 = max(e.MaxCost, one.MaxCost), max(e.CostPer1000, one.CostPer1000)
	if one.Profile != "" && !slices.Contains(e.profiles, one.Profile) {
		e.profiles = append(e.profiles, one.Profile)
	}
	e.Profile = strings.Join(e.profiles, ", or ")
	if !p.Info.Simulated {
		e.Seconds += float64(runs) * each.Seconds()
	}
	if one.Iterations == nil || e.Iterations == nil {
		e.Iterations, e.Requests, e.Attempts, e.Cost = nil, nil, nil, nil
		return
	}
	*e.Iterations += n * *one.Iterations
	*e.Requests += n * *one.Requests
	*e.Attempts += n * *one.Attempts
	*e.Cost += float64(runs) * *one.Cost
}
