package survey

import (
	"fmt"
	"iter"
	"time"

	"github.com/jevprobe/probe/harness/internal/fit"
	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
)

// A surveyor sends a survey's requests. Its stages are a coroutine of the loop, which they sleep on.
type surveyor struct {
	load     record.Load
	seed     uint64
	progress func(study.Progress)
	doing    string
	shown    time.Duration // when progress was last told

	loop   *loop.Loop
	client *dispatch.Client
	driver *load.Driver
	yield  func(wake time.Duration) bool
	stop   func()
	closed bool

	stage    string
	sent     int
	inFlight int
	newest   int              // the number of the last request sent that has been answered
	recent   []*time.Duration // when the last requests went out, at the latest: as many as a second allows
	due      time.Duration    // when the stages were to wake
	replies  []reply          // since they were last taken
	draws    uint64

	alone    map[size][]time.Duration // how long answers took with no load
	failures float64                  // the share of requests that fail with no load, outside an outage
}

type reply struct {
	size
	ok     bool
	status int
	took   time.Duration
}

// drive is a study.Run's Drive.
func (s *surveyor) drive(l *loop.Loop, c *dispatch.Client, sink record.Sink) *load.Driver {
	s.loop, s.client, s.driver = l, c, load.NewSteered(l, sink, s.load)
	var next func() (time.Duration, bool)
	next, s.stop = iter.Pull(func(yield func(time.Duration) bool) {
		s.yield = yield
		s.stages()
	})
	var resume func()
	resume = func() {
		wake, more := next()
		if more {
			l.At(wake, resume)
		} else {
			s.driver.Close()
		}
	}
	l.At(0, resume)
	return s.driver
}

// close lets the stages run out, if the run was stopped under them.
func (s *surveyor) close() {
	s.closed = true
	if s.stop != nil {
		s.stop()
	}
}

// length is how long requests are sent for.
func (s *surveyor) length() time.Duration { return s.load.Duration - Timeout(s.load.Duration) }

// before reports whether less than this share of the survey's time, and of its requests, is spent.
func (s *surveyor) before(share float64) bool { return !s.closed && s.done() < share }

func (s *surveyor) done() float64 {
	return max(float64(s.loop.Now())/float64(s.length()), float64(s.sent)/fit.MaxAttempts)
}

func (s *surveyor) begin(stage, format string, args ...any) {
	s.stage, s.doing = stage, fmt.Sprintf(format, args...)
	s.show()
}

func (s *surveyor) show() {
	s.shown = s.loop.Now()
	if s.progress != nil && !s.closed {
		s.progress(study.Progress{Done: s.done(), Now: s.doing})
	}
}

func (s *surveyor) sleepUntil(t time.Duration) {
	t = min(t, s.length())
	if !s.closed && t > s.loop.Now() {
		s.due = t
		s.yield(t)
	}
}

// drain waits until nothing is in flight, or for so long.
func (s *surveyor) drain(longest time.Duration) {
	for end := s.loop.Now() + longest; s.inFlight > 0 && s.loop.Now() < end && s.before(1); {
		s.sleepUntil(s.loop.Now() + 20*time.Millisecond)
	}
}

// waiting leaves out the requests that a later one has overtaken: they hang, and are in no queue.
func (s *surveyor) waiting() int { return min(s.inFlight, s.sent-s.newest) }

// perSecond is the most requests in any second, or in longer at under one a second.
func (s *surveyor) perSecond() int { return max(int(s.load.Rate), 1) }

// room is the first instant at which n more requests stay under the highest rate.
// It leaves a margin, so that they do as the target counts them too.
func (s *surveyor) room(n int) time.Duration {
	var latest time.Duration
	leaving := s.recent[:max(len(s.recent)+n-s.perSecond(), 0)]
	for _, sent := range leaving {
		latest = max(latest, *sent+time.Duration(min(1.05e9*max(1, 1/s.load.Rate), float64(s.length()))))
	}
	return latest
}

// send is the only way out, so it is where the highest rate is kept.
func (s *surveyor) send(z size) {
	for s.before(1) && s.room(1) > s.loop.Now() {
		s.sleepUntil(s.room(1))
	}
	if !s.before(1) {
		return
	}
	// A stall or a new connection can hold a request back, so the time at which it went out is put right later.
	const writing = 10 * time.Millisecond
	now := s.loop.Now()
	sent := new(now)
	s.loop.At(now+writing, func() { *sent = max(*sent, s.loop.Now()-writing) })
	s.recent = append(s.recent[max(len(s.recent)+1-s.perSecond(), 0):], sent)
	if now >= s.shown+time.Second {
		s.show()
	}
	s.sent++
	s.inFlight++
	number := s.sent
	s.driver.Start(s.due, func(id int64, due time.Duration) load.Iteration {
		call := z.call(s.stage, s.draw())
		call.Iteration, call.Due = id, due
		call.Done = func(r *dispatch.Result) {
			s.inFlight--
			*sent = max(*sent, r.End-r.Unread-r.Parts.Wire)
			s.replies = append(s.replies, reply{z, r.OK, r.Status, r.Parts.Wire})
			end := record.Iteration{ID: id, Due: due, End: r.End, Outcome: record.OK}
			if r.OK {
				s.newest = max(s.newest, number)
			} else {
				end.Outcome, end.Node, end.Cause = record.Failed, call.Node, r.Cause
			}
			s.driver.Finished(end)
		}
		s.client.Ask(call)
		return nil
	})
}

func (s *surveyor) draw() luck.Key {
	s.draws++
	return luck.Key(s.seed).For("survey").With(s.draws)
}

// take returns the replies since it was last called.
func (s *surveyor) take() (replies []reply) {
	replies, s.replies = s.replies, nil
	return replies
}
