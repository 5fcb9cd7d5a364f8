package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// throughputFold keeps when work succeeded, warm-up included: the target was busy with that too.
type throughputFold struct{ iterations, calls stats.Flow }

func (f *throughputFold) summarize(s *summary.Summary, c clock) {
	it := s.Iterations
	if it.Total == 0 {
		return
	}
	ok := c.throughput(s, &f.iterations, it.OK+it.Halted, it.Success)
	calls := c.throughput(s, &f.calls, s.Calls.OK, s.Calls.Success)
	s.Rate.OK, s.Rate.OKInterval = ok.Value, ok.Interval
	s.Rate.CallsOK, s.Rate.CallsOKInterval = calls.Value, calls.Interval
}

// throughput counts what ended while the load was steady: after the first answers had time to come, and
// before the last iteration was due. Counting the fill and the drain would understate a target that keeps up.
func (c clock) throughput(s *summary.Summary, ends *stats.Flow, ok int64, success figure.Estimate) figure.Estimate {
	it, load := s.Iterations, s.Run.Load
	span := c.lastDue - c.firstDue
	if span <= 0 || load.AtOnce() || it.Total < 2 {
		return figure.Exactly(figure.Ratio(ok, (c.last - c.firstDue).Seconds()))
	}
	took := func(f figure.Figure) time.Duration {
		if !f.Known() {
			return 0
		}
		return time.Duration(f * figure.Figure(time.Millisecond))
	}
	gap, middle := span/time.Duration(it.Total-1), c.firstDue+span/2
	warmup := max(load.Warmup-s.Run.From, 0)
	from := max(c.firstDue, min(c.firstDue-warmup+took(it.Latency.P99), middle))
	rate := figure.Of(ends.Rate(from, c.lastDue, gap+took(it.Latency.P50)))
	switch {
	case rate.Value.Known() && ends.First() <= middle && ok > 0:
		// An even flow does not show that no call will fail.
		rate.Low = min(rate.Low, rate.Value*success.Low/success.Value)
		return rate
	case load.Closed():
		return figure.Exactly(figure.Ratio(ok, (c.last - c.firstDue).Seconds()))
	}
	// The load was too short to be steady. Its answers keep up if they span no longer than it did.
	length := max(span, ends.Last()-max(ends.First(), c.firstDue+took(it.Latency.Min)))
	return figure.Exactly(figure.Ratio(ok, length.Seconds()) * figure.Ratio(it.Total-1, it.Total))
}
