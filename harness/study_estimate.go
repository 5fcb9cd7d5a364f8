package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
)

// A StudyForecast is the most that a comparison or a search can send, and about how long it takes.
type StudyForecast struct {
	Forecast
	Runs int `json:"max_runs"`
	// Seconds is 0 in a simulation. Where the target's speed decides it, it is that of the target's mock.
	Seconds float64 `json:"estimated_seconds"`

	profiles []string // the distinct ones among its runs
}

// add counts so many runs of a plan.
func (e *StudyForecast) add(p *Plan, runs int, each time.Duration) {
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
	if !p.run.Simulated {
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

// likelyLength is about how long a real-time run takes. It simulates the start of one to find out.
func (p *Plan) likelyLength() time.Duration {
	if p.run.Simulated {
		return 0
	}
	const sample = 500
	iterations, model := p.mostIterations(), *p
	if load := p.run.Load; load.Duration > 0 && (load.Iterations == 0 || load.Arrivals == shape.Ramp) {
		return load.Duration
	}
	model.run.Simulated, model.config.Sink, model.settings.MaxCost = true, nil, 0
	model.run.Load.Iterations, model.run.Load.Warmup = min(iterations, sample), 0
	if model.profile == nil {
		name := map[string]string{"vercel": "vercel"}[p.run.Target.Name]
		model.profile, _ = mockgateway.Options{}.Resolve(name) // both are built in
	}
	s, err := new(spendCap).run(context.Background(), studyRun{plan: &model})
	if err != nil || !s.Wall.Known() {
		return p.run.Load.Duration
	}
	length := time.Duration(float64(s.Wall) * float64(time.Millisecond) * max(1, float64(iterations)/sample))
	return min(length, cmp.Or(p.run.Load.Duration, length))
}
