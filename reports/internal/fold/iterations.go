package fold

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

type iterationFold struct {
	summary.Iterations
	done, failed stats.Histogram
	stretches    stats.Stretches
}

// succeeded counts a halt as a result.
func succeeded(o record.Outcome) bool { return o == record.OK || o == record.Halted }

func (f *iterationFold) add(it *record.Iteration, position int64) {
	if succeeded(it.Outcome) {
		f.done.AddAt(it.End-it.Due, position)
		f.stretches.Add(okWork, position)
	} else if it.Outcome != record.Dropped {
		f.failed.AddAt(it.End-it.Due, position)
	}
}

func (f *iterationFold) count(outcome record.Outcome) {
	switch outcome {
	case record.OK:
		f.OK++
	case record.Halted:
		f.Halted++
	case record.Dropped:
		f.Dropped++
	default:
		f.Failed++
	}
}

func (f *iterationFold) summary(sharing float64) summary.Iterations {
	it := f.Iterations
	it.Total, it.Unfinished = balance(it.Total, it.OK+it.Failed+it.Halted+it.Dropped)
	it.Effect = f.stretches.Effect(okWork, allWork, sharing)
	it.Success = figure.Proportion(it.OK+it.Halted, it.Total, it.Effect)
	it.Latency = latencyIn(f.done.SharedDistribution(sharing).LosingTogether(it.Effect))
	it.FailedLatency = latencyIn(f.failed.SharedDistribution(sharing))
	return it
}

// bare has no intervals, which take most of a short round's time.
func (f *iterationFold) bare() summary.Iterations {
	it, d := f.Iterations, f.done.Distribution()
	quantile := func(q float64) figure.Figure { return figure.Figure(d.Quantile(q)) }
	it.Total, it.Unfinished = balance(it.Total, it.OK+it.Failed+it.Halted+it.Dropped)
	it.Success = figure.Exactly(figure.Ratio(it.OK+it.Halted, it.Total))
	it.Latency = summary.Latency{Min: quantile(0), P50: quantile(0.5), P99: quantile(0.99), Distribution: d}
	return it
}

// balance makes the counts add up, even in a record that has lost a start.
func balance(started, ended int64) (total, unfinished int64) {
	return max(started, ended), max(started-ended, 0)
}
