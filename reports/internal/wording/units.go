package wording

import (
	"cmp"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// These write the figures of nearly every sentence and cell.
var (
	count     = present.FormatCount[int64]
	millis    = present.Milliseconds.Format
	percent   = present.Share.Format
	perSecond = present.PerSecond.Format
	dollars   = present.Dollars.Format
	score     = present.Score.Format
	ratio     = present.Ratio.Format
)

// orBlank writes a figure, or nothing where it is zero or unknown.
func orBlank[N ~int64 | ~float64](u present.Unit, n N) string {
	f := figure.Figure(n)
	if f != 0 && f.Known() {
		return u.Format(f)
	}
	return ""
}

// tally writes the first few counts, as "200 ×48, 503 ×8".
func tally(counts []summary.Taken, most int) string {
	var items []string
	for _, c := range counts {
		items = append(items, present.Clip(c.Name, 40)+" ×"+count(c.Count))
	}
	return present.FirstFew(items, most)
}

var headings = map[string]string{
	"iterations.p50": "p50", "iterations.p95": "p95", "iterations.success": "success",
	"requests.per_call": "requests/call", "requests.per_iteration": "requests/iteration",
	"requests.mean_batch": "mean batch", "calls.batch_wait": "added wait",
	"cost.per_1000_calls": "cost/1,000 calls", "cost.per_1000_iterations": "cost/1,000 iterations",
}

// Heading is a metric's short name in a comparison.
func Heading(metric string) string { return cmp.Or(headings[metric], present.Plain(metric)) }
