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

func (f *iterationFold) start(position int64) {
	f.Total++
	f.stretches.Add(allWork, position)
}

func (f *iterationFold) add(it *record.Iteration, position int64) {
	if succeeded(it.Outcome) {
		f.done.AddAt(it.End-it.Due, position)
		f.stretches.Add(okWork, position)
	}
	switch it.Outcome {
	case record.OK:
		f.OK++
	case record.Halted:
		f.Halted++
	case record.Dropped:
		f.Dropped++
	default:
		f.Failed++
		f.failed.AddAt(it.End-it.Due, position)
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

// balance makes the counts add up, even in a record that has lost a start.
func balance(started, ended int64) (total, unfinished int64) {
	return max(started, ended), max(started-ended, 0)
}
