package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// clock holds the instants that bound the measured part of a run.
type clock struct {
	firstDue, lastDue time.Duration
	// The latest call of the load that has ended was due at sentDue, and did start at sentAt.
	sentDue, sentAt time.Duration
	last            time.Duration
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
	wall := c.last - c.firstDue
	s.Wall = figure.Millis(wall)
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
