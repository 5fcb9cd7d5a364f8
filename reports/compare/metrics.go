package compare

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/internal/present"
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
		if s := arm.Rounds.Summary(); s != nil && s.Requests.Total > 0 {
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

var headings = map[string]string{
	p50.Name: "p50", p95.Name: "p95", success.Name: "success", requests.Name: "requests/call",
	batch.Name: "mean batch", wait.Name: "added wait", cost.Name: "cost/1,000",
	iterationRequests.Name: "requests/iteration", iterationCost.Name: "cost/1,000 iterations",
}

// Heading is a metric's short name in a comparison.
func Heading(metric string) string { return cmp.Or(headings[metric], present.Plain(metric)) }
