package wording

import (
	"cmp"

	"github.com/jevprobe/probe/internal/present"
)

var headings = map[string]string{
	"iterations.p50": "p50", "iterations.p95": "p95", "iterations.success": "success",
	"requests.per_call": "requests/call", "requests.per_iteration": "requests/iteration",
	"requests.mean_batch": "mean batch", "calls.batch_wait": "added wait",
	"cost.per_1000_calls": "cost/1,000 calls", "cost.per_1000_iterations": "cost/1,000 iterations",
}

// Heading is a metric's short name in a comparison.
func Heading(metric string) string { return cmp.Or(headings[metric], present.Plain(metric)) }
