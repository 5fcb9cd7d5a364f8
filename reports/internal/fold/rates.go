package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// clock holds the instants that bound the measured part of a run, and gives its rates.
type clock struct {
	firstDue, lastDue time.Duration
	// The latest call of the load that has ended was due at sentDue, and did start at sentAt.
	sentDue, sentAt time.Duration
	last            time.Duration
	// These keep when work succeeded, warm-up included: the target was busy with that too.
	iterations, calls stats.Flow
}

func (c *clock) reach(t time.Duration) { c.last = max(c.last, t) }

func (c *clock) due(t time.Duration, first bool) {
	if first || t < c.firstDue {
		c.firstDue = t
	}
	c.lastDue = max(c.lastDue, t)
	c.reach(t)
}

func (c *clock) sent(call *record.Call) {
	c.reach(call.End)
	if call.Due <= c.lastDue {
		c.sentDue, c.sentAt = max(c.sentDue, call.Due), max(c.sentAt, call.Due+call.Late-call.Unread)
	}
}

func (c *clock) summarize(s *summary.Summary) {
	it, load, none := s.Iterations, s.Run.Load, figure.None()
	unbounded := figure.Exactly(none).Interval
	s.Wall, s.Rate = none, summary.Rate{Asked: none, Achieved: none, OK: none, CallsOK: none}
	s.Rate.OKInterval, s.Rate.CallsOKInterval = unbounded, unbounded
	if it.Total == 0 {
		return
	}
	s.Wall = figure.Millis(c.last - c.firstDue)
	ok := c.throughput(s, &c.iterations, it.OK+it.Halted, it.Success)
	calls := c.throughput(s, &c.calls, s.Calls.OK, s.Calls.Success)
	s.Rate.OK, s.Rate.OKInterval = ok.Value, ok.Interval
	s.Rate.CallsOK, s.Rate.CallsOKInterval = calls.Value, calls.Interval
	if load.AtOnce() || load.Closed() {
		return
	}
	// n iterations span n-1 gaps.
	s.Rate.Asked = figure.Ratio(it.Total-1, (c.lastDue - c.firstDue).Seconds())
	if load.Steady() {
		s.Rate.Asked = figure.Ratio(load.Rate, s.Run.Shard.Processes())
	}
	s.Rate.Achieved = figure.Ratio(max(it.Total-it.Dropped-1, 0), (c.lastDue - c.firstDue).Seconds())
	if c.sentDue > c.firstDue { // lateness stretched the schedule by this much
		s.Rate.Achieved *= figure.Ratio(c.sentDue-c.firstDue, c.sentAt-c.firstDue)
	}
}

// throughput counts what ended while the load was steady: after the first answers had time to come, and
// before the last iteration was due. Counting the fill and the drain would understate a target that keeps up.
func (c *clock) throughput(s *summary.Summary, ends *stats.Flow, ok int64, success figure.Estimate) figure.Estimate {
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
