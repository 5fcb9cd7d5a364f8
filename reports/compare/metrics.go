package compare

import (
	"slices"

	"github.com/jevprobe/probe/reports/internal/gate"
)

// The metrics that every comparison shows.
var (
	p50      = metric("iterations.p50")
	p95      = metric("iterations.p95")
	success  = metric("iterations.success")
	requests = metric("requests.per_call")
	batch    = metric("requests.mean_batch")
	wait     = metric("calls.batch_wait")
	cost     = metric("cost.per_1000_calls")
	// These two stand in where a call is not the same work in every variant.
	iterationRequests = metric("requests.per_iteration")
	iterationCost     = metric("cost.per_1000_iterations")
)

// costColumn is the place of the cost among the metrics shown.
const costColumn = 6

func shownFor(arms []*Arm) []gate.Metric {
	var calls []float64 // in an iteration
	for _, arm := range arms {
		s := arm.Rounds.Summary()
		if s != nil && s.Requests.Total > 0 {
			calls = append(calls, float64(s.Requests.PerIteration/s.Requests.PerCall))
		}
	}
	if len(calls) > 0 && slices.Max(calls) > 1.01*slices.Min(calls) {
		return []gate.Metric{p50, p95, success, iterationRequests, batch, wait, iterationCost}
	}
	return []gate.Metric{p50, p95, success, requests, batch, wait, cost}
}

func metric(name string) gate.Metric {
	m, err := gate.ParseMetric(name, nil)
	if err != nil {
		panic(err)
	}
	return m
}

// meanings explain the headings that do not explain themselves.
var meanings = map[string]string{
	p50.Name: "the median iteration's time", p95.Name: "95% take no longer",
	batch.Name: "calls in a request", wait.Name: "a call's mean wait for its batch",
}

// varying lists the metrics whose figures are not the same in every variant. Those that are judged come first.
func (c *Comparison) varying() []gate.Metric {
	return slices.DeleteFunc(c.judgedFirst(), func(m gate.Metric) bool {
		first := m.Unit.Format(c.Variants[0].Change(m.Name).Value)
		differs := func(r row) bool { return m.Unit.Format(r.Change(m.Name).Value) != first }
		return !slices.ContainsFunc(c.rows(), differs)
	})
}

// judgedFirst is all the metrics, led by success where that decides, and else by those of --by.
func (c *Comparison) judgedFirst() (first []gate.Metric) {
	if c.any(func(v *Variant) bool { return v.DecidedBy == onSuccess }) {
		first = append(first, success)
	}
	return withNew(first, slices.Concat(c.rules.by, []gate.Metric{success}, c.rules.shown)...)
}

// withNew appends the metrics that a list lacks.
func withNew(list []gate.Metric, more ...gate.Metric) []gate.Metric {
	for _, m := range more {
		if !slices.ContainsFunc(list, func(other gate.Metric) bool { return other.Name == m.Name }) {
			list = append(list, m)
		}
	}
	return list
}
