package reports

import (
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/stats"
)

// A Fold is a record.Sink that gathers what a Summary needs. The same events
// always give the same summary. Its memory grows with the scenario and its
// cases, and not with the length of the run. It is not safe for concurrent use.
type Fold struct {
	run    record.Run
	end    *record.End
	counts Counts
	warmup warmup
	clock  clock

	iterations iterationFold
	calls      callFold
	attempts   attemptFold
	failures   failureFold
	states     stateFold
	questions  questionFolds
	nodes      nodeFolds
	timeline   timelineFold
	series     seriesFold
}

// Counts is a run's progress, warm-up included.
type Counts struct {
	Started, Ended       int64 // iterations; a dropped one is in both
	Failed, Dropped      int64 // iterations
	CallsOK, CallsFailed int64
	CallsInFlight        int64
	Attempts, Retries    int64 // that have ended
	InputTokens          int64
}

// Cost is the list price so far, in US dollars.
func (c Counts) Cost() float64 { return jev.Cost(float64(c.InputTokens)) }

// NewFold returns a fold that has seen nothing.
func NewFold() *Fold { return &Fold{} }

// Counts is cheap enough to call at any time.
func (f *Fold) Counts() Counts { return f.counts }

// Add implements record.Sink.
func (f *Fold) Add(e record.Event) {
	switch {
	case e.IterationStart != nil:
		f.startIteration(e.IterationStart)
	case e.CallStart != nil:
		f.startCall(e.CallStart)
	case e.Attempt != nil:
		f.endAttempt(e.Attempt)
	case e.Call != nil:
		f.endCall(e.Call)
	case e.Node != nil:
		if !f.warmup.has(e.Node.Iteration) {
			f.nodes.addVisit(e.Node)
		}
	case e.Iteration != nil:
		f.endIteration(e.Iteration)
	case e.Run != nil:
		f.run = *e.Run
		f.series.origin = f.run.Load.Warmup
		f.nodes.declare(f.run.Scenario.Nodes)
		f.questions.declare(f.run.Scenario.Questions)
	case e.End != nil:
		f.end = new(*e.End)
	}
}

func (f *Fold) startIteration(it *record.IterationStart) {
	f.counts.Started++
	if f.run.Load.Warmup > 0 && it.Due < f.run.Load.Warmup {
		f.warmup.add(it.ID)
		f.iterations.Warmup++
		return
	}
	f.clock.due(it.Due, f.iterations.Total == 0)
	f.iterations.Total++
	f.series.at(it.Due).Due++
}

func (f *Fold) endIteration(it *record.Iteration) {
	f.counts.Ended++
	switch it.Outcome {
	case record.Failed, record.Cancelled:
		f.counts.Failed++
	case record.Dropped:
		f.counts.Dropped++
	}
	if f.warmup.has(it.ID) {
		return
	}
	f.clock.reach(it.End)
	f.iterations.add(it)
	switch it.Outcome {
	case record.Dropped:
		f.series.at(it.Due).Dropped++
	case record.Failed, record.Cancelled:
		f.failures.addIteration(it)
	}
}

func (f *Fold) startCall(c *record.CallStart) {
	f.counts.CallsInFlight++
	if f.warmup.has(c.Iteration) {
		return
	}
	f.clock.reach(c.Due)
	f.calls.Total++
	f.series.at(c.Due).Calls++
	f.timeline.start(c)
}

func (f *Fold) endCall(c *record.Call) {
	f.counts.CallsInFlight--
	switch c.Outcome {
	case record.OK:
		f.counts.CallsOK++
	case record.Failed:
		f.counts.CallsFailed++
	}
	node, measured := f.nodes.at(c.Node), !f.warmup.has(c.Iteration)
	node.bill(c)
	f.states.add(c, measured)
	if !measured {
		return
	}
	f.clock.sent(c)
	f.calls.add(c)
	node.addCall(c)
	f.timeline.end(c)
	f.series.addCall(c)
	switch c.Outcome {
	case record.OK:
		f.questions.add(c)
	case record.Failed:
		f.failures.addCall(c)
	}
}

func (f *Fold) endAttempt(a *record.Attempt) {
	f.counts.Attempts++
	f.counts.InputTokens += int64(a.InputTokens)
	if a.Number > 1 && !stale(a) {
		f.counts.Retries++
	}
	f.attempts.bill(a)
	f.timeline.addAttempt(a)
	if f.warmup.has(a.Iteration) {
		return
	}
	f.clock.reach(a.End)
	f.attempts.add(a)
	f.series.addAttempt(a)
}

// Summary describes the events so far. The warnings, such as those from
// reading a record, join its own.
func (f *Fold) Summary(warnings ...string) *Summary {
	run := f.run
	s := &Summary{
		Target: run.Target.Name, Profile: run.Target.Profile, Scenario: run.Scenario.Name, Retry: run.Client.Retry,
		Simulated: run.Simulated, Seed: run.Seed, Stop: CutShort, Gates: []GateResult{}, Run: run,
	}
	clock := f.clock
	if f.end != nil {
		s.Stop, s.Complete = f.end.Stop, f.end.Stop == ""
		if f.counts.Started > f.counts.Ended {
			clock.reach(f.end.At)
		}
	}
	s.Iterations = f.iterations.summary()
	f.calls.summarize(s)
	f.attempts.summarize(s)
	f.nodes.summarize(s)
	clock.summarize(s)
	s.Failures = f.failures.summary()
	s.Quality = f.questions.summary()
	s.Timeline = f.timeline.summary(clock.last)
	s.Series = f.series.summary(s.Calls.Total)
	s.Generator.Distorts = s.ranLate() || s.Attempts.ByStatus[string(jev.Exhausted)] > 0

	s.Warnings = f.warnings(s, warnings)
	s.Finding = s.finding()
	s.Notes = f.notes(s)
	return s
}

// warmup is the set of warm-up iterations, a bit for each. It is not just a
// range, because merged shards of a closed loop do not advance in step.
type warmup struct {
	words map[int64]uint64
	past  int64 // no id in the set is this high
}

func (w *warmup) add(id int64) {
	if w.words == nil {
		w.words = map[int64]uint64{}
	}
	w.words[id>>6] |= 1 << (id & 63)
	w.past = max(w.past, id+1)
}

func (w *warmup) has(id int64) bool { return id < w.past && w.words[id>>6]>>(id&63)&1 == 1 }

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
		c.sentDue, c.sentAt = max(c.sentDue, call.Due), max(c.sentAt, call.Due+call.Late)
	}
}

func (c *clock) summarize(s *Summary) {
	it, load := s.Iterations, s.Run.Load
	s.Wall, s.Rate = None(), Rate{None(), None(), None(), None()}
	if it.Total == 0 {
		return
	}
	wall := c.last - c.firstDue
	s.Wall = Figure(stats.Millis(wall))
	s.Rate.OK, s.Rate.CallsOK = ratio(it.OK+it.Halted, wall.Seconds()), ratio(s.Calls.OK, wall.Seconds())
	if load.Shape != record.OpenLoop {
		return
	}
	// n iterations span n-1 gaps.
	s.Rate.Asked = ratio(it.Total-1, (c.lastDue - c.firstDue).Seconds())
	if load.Rate > 0 && load.Arrivals != "ramp" && load.Arrivals != "replay" {
		s.Rate.Asked = ratio(load.Rate, max(s.Run.Shard.Count, 1))
	}
	s.Rate.Achieved = ratio(max(it.Total-it.Dropped-1, 0), (c.lastDue - c.firstDue).Seconds())
	if c.sentDue > c.firstDue { // lateness stretched the schedule by this much
		s.Rate.Achieved *= ratio(c.sentDue-c.firstDue, c.sentAt-c.firstDue)
	}
}
