package reports

import (
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

type iterationFold struct {
	Iterations
	done, failed stats.Histogram
}

func (f *iterationFold) add(it *record.Iteration) {
	switch it.Outcome {
	case record.OK:
		f.OK++
		f.done.Add(it.End - it.Due)
	case record.Halted:
		f.Halted++
		f.done.Add(it.End - it.Due)
	case record.Dropped:
		f.Dropped++
	default:
		f.Failed++
		f.failed.Add(it.End - it.Due)
	}
}

func (f *iterationFold) summary() Iterations {
	it := f.Iterations
	it.Total, it.Unfinished = balance(it.Total, it.OK+it.Failed+it.Halted+it.Dropped)
	it.Success = proportion(it.OK+it.Halted, it.Total)
	it.Latency, it.FailedLatency = latencyOf(&f.done), latencyOf(&f.failed)
	return it
}

// balance makes the counts add up, even in a record that has lost a start.
func balance(started, ended int64) (total, unfinished int64) {
	return max(started, ended), max(started-ended, 0)
}
