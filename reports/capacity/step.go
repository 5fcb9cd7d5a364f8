package capacity

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/reports"
)

// A Step is one run at one rate.
type Step struct {
	Rate       float64 `json:"rate"`
	Confirming bool    `json:"confirming"`
	Passed     bool    `json:"passed"`
	// Why says what it missed.
	Why     string           `json:"why,omitempty"`
	Summary *reports.Summary `json:"summary"`

	clearly bool // its failure is beyond chance
}

// Add takes the summary of the run at the rate that Next named.
func (s *Search) Add(run *reports.Summary) {
	_, confirming, _ := s.Next()
	step := &Step{Rate: run.Run.Load.Rate, Confirming: confirming, Summary: run}
	s.Steps = append(s.Steps, step)
	run.Check(s.gates)
	for _, g := range run.Gates {
		if !g.Passed && !step.clearly {
			step.Why, step.clearly = "misses "+g.Gate, g.Settled
		}
	}
	if why := s.unsustained(run); !step.clearly && why != "" {
		step.Why, step.clearly = why, true
	}
	if !run.Complete {
		step.Why = fmt.Sprintf("stopped early (%s)", run.Stop)
	}
	step.Passed = step.Why == ""
}

// maxLoss is the share of iterations that load may cost a step, unless a requirement says how many may fail.
const maxLoss = 0.01

// unsustained says why a rate is beyond the capacity even if its step met the
// requirements: a median hides refusals, and a success rate hides a growing queue.
func (s *Search) unsustained(run *reports.Summary) string {
	it := run.Iterations
	if it.Dropped > 0 || fallsBehind(run) {
		return "its backlog keeps growing"
	}
	if slices.ContainsFunc(s.gates, func(g reports.Gate) bool {
		return slices.Contains([]string{"calls.success", "calls.failed", "iterations.success", "iterations.failed"}, g.Name)
	}) {
		return ""
	}
	refused := slices.ContainsFunc(run.Failures, func(f reports.Failure) bool {
		return f.Cause == tooManyRequests && float64(f.Iterations) > maxLoss*float64(it.Total)
	})
	if refused || it.Success.High < s.lightest().Iterations.Success.Low-maxLoss {
		return "the load makes iterations fail"
	}
	return ""
}

// fallsBehind reports whether latency rose all through a run, as it does in a
// queue that never drains. Its slope is then the share by which the rate is too high.
func fallsBehind(run *reports.Summary) bool {
	const slope, growth = 0.01, 1.5
	points := slices.DeleteFunc(slices.Clone(run.Series.Points), func(p reports.Point) bool {
		return !p.P50.Known() || p.Start >= run.Run.Load.Duration
	})
	third := len(points) / 3
	if third == 0 {
		return false
	}
	var medians [3]reports.Figure
	for i := range medians {
		var latencies []reports.Figure
		for _, p := range points[i*third : (i+1)*third] {
			latencies = append(latencies, p.P50)
		}
		slices.Sort(latencies)
		medians[i] = latencies[third/2]
	}
	rise := reports.Figure(slope * float64((points[third].Start - points[0].Start).Milliseconds()))
	return medians[1]-medians[0] > rise && medians[2]-medians[1] > rise && medians[2] > growth*medians[0]
}

// Measure gives a step's value of a metric, or None if there is no such metric.
func (step *Step) Measure(name string) (reports.Metric, reports.Figure) {
	m, err := reports.ParseMetric(name, step.Summary.Run.Scenario.Questions)
	if err != nil {
		return m, reports.None()
	}
	return m, m.Measure(step.Summary).Value
}
