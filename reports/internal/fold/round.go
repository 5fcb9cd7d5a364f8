package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Round gathers only what every comparison reads of a round, since a Fold takes all its rounds together:
// the counts, the rates, the requests, their cost, the wait for a batch and the iterations' latencies.
// Those figures are a Fold's. Their intervals are not.
type Round struct {
	run    record.Run
	end    record.End
	warmup idSet
	clock  clock

	iterations summary.Iterations
	calls      summary.Calls
	latencies  stats.Histogram
	batchWait  float64 // nanoseconds
	attempts   attemptFold
	throughput throughputFold
}

// Cost is what has been billed so far, in US dollars.
func (r *Round) Cost() float64 { return r.attempts.spent.dollars() }

// Add implements record.Sink.
func (r *Round) Add(e record.Event) {
	switch {
	case e.IterationStart != nil:
		r.startIteration(e.IterationStart)
	case e.CallStart != nil && !r.warmup.has(e.CallStart.Iteration):
		r.calls.Total++
	case e.Attempt != nil:
		r.attempts.bill(e.Attempt)
		if !r.warmup.has(e.Attempt.Iteration) {
			r.clock.reach(e.Attempt.End)
			r.attempts.add(e.Attempt, new(e.Attempt.Class()), 0)
		}
	case e.Call != nil:
		r.endCall(e.Call)
	case e.Iteration != nil:
		r.endIteration(e.Iteration)
	case e.Run != nil:
		r.run = *e.Run
	case e.End != nil:
		r.end = *e.End
	}
}

func (r *Round) startIteration(it *record.IterationStart) {
	if r.run.Load.IsWarmup(it) {
		r.warmup.add(it.ID)
		return
	}
	r.clock.due(it.Due, r.iterations.Total == 0)
	r.iterations.Total++
}

func (r *Round) endCall(c *record.Call) {
	if c.Outcome == record.OK {
		r.throughput.calls.Add(c.End)
	}
	if r.warmup.has(c.Iteration) {
		return
	}
	r.clock.sent(c)
	if c.Outcome == record.OK {
		r.calls.OK++
		r.batchWait += float64(c.BatchWait)
	}
}

func (r *Round) endIteration(it *record.Iteration) {
	done := it.Outcome == record.OK || it.Outcome == record.Halted
	if done {
		r.throughput.iterations.Add(it.End)
	}
	if r.warmup.has(it.ID) {
		return
	}
	r.clock.reach(it.End)
	switch {
	case done:
		r.iterations.OK++
		r.latencies.Add(it.End - it.Due)
	case it.Outcome == record.Dropped:
		r.iterations.Dropped++
	default:
		r.iterations.Failed++
	}
}

// Figures describes a round that has ended.
func (r *Round) Figures() *summary.Summary {
	s := &summary.Summary{
		Run: r.run, Stop: r.end.Stop, Complete: r.end.Stop == "", Iterations: r.iterations, Calls: r.calls,
	}
	it, d := &s.Iterations, r.latencies.Distribution()
	quantile := func(q float64) figure.Figure { return figure.Figure(d.Quantile(q)) }
	it.Total, it.Unfinished = balance(it.Total, it.OK+it.Failed+it.Dropped)
	it.Success = figure.Exactly(figure.Ratio(it.OK, it.Total))
	it.Latency = summary.Latency{Min: quantile(0), P50: quantile(0.5), P99: quantile(0.99), Distribution: d}
	s.Calls.Parts.BatchWait = figure.Ratio(r.batchWait/float64(time.Millisecond), r.calls.OK)
	r.attempts.summarize(s)
	r.clock.summarize(s)
	r.throughput.summarize(s, r.clock)
	s.CostPerMonth = costPerMonth(s)
	return s
}
