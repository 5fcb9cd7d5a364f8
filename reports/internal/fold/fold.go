// Package fold turns a run's events into the figures of its summary. It words nothing.
package fold

import (
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Fold gathers what a summary needs. Its zero value has seen nothing.
type Fold struct {
	Brief bool // leaves out the answers, the nodes, the attempts' latencies, the timeline and the series

	run    record.Run
	end    *record.End
	counts summary.Counts
	warmup idSet
	period idSet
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
	grid       grid
	worst      worstFold
	sharing    sharingFold
	throughput throughputFold
	capture    captureFold
	ranges     rangeFold
}

// Counts is cheap enough to call at any time.
func (f *Fold) Counts() summary.Counts {
	counts := f.counts
	counts.Cost = f.attempts.spent.dollars()
	return counts
}

// Add implements record.Sink.
func (f *Fold) Add(e record.Event) {
	switch {
	case f.leavesOut(e):
	case e.IterationStart != nil:
		f.startIteration(e.IterationStart)
	case e.CallStart != nil:
		f.startCall(e.CallStart)
	case e.Attempt != nil:
		f.endAttempt(e.Attempt)
	case e.Call != nil:
		f.endCall(e.Call)
	case e.Node != nil:
		if !f.Brief && !f.warmup.has(e.Node.Iteration) {
			f.nodes.addVisit(e.Node, f.position(e.Node.Iteration, e.Node.Start))
		}
	case e.Iteration != nil:
		f.endIteration(e.Iteration)
	case e.Run != nil:
		f.run = *e.Run
		f.ranges.declare(f.run.Target)
		f.series.origin, f.grid.origin = f.origin(), f.origin()
		f.nodes.declare(f.run.Scenario.Nodes)
		f.questions.declare(f.run.Scenario.Questions)
	case e.End != nil:
		f.end = new(*e.End)
		f.ranges.end()
	}
}

func (f *Fold) startIteration(it *record.IterationStart) {
	f.counts.Started++
	if f.run.Load.IsWarmup(it) {
		f.warmup.add(it.ID)
		f.iterations.Warmup++
		return
	}
	f.clock.due(it.Due, f.iterations.Total == 0)
	f.iterations.start(f.position(it.ID, it.Due))
	if !f.Brief {
		f.series.addDue(it.Due)
	}
	f.grid.at(it.Due).due++
	f.worst.at(it.Due, f.run.Load.WorstOver).due++
}

func (f *Fold) endIteration(it *record.Iteration) {
	f.counts.Ended++
	delete(f.capture.open, it.ID)
	switch it.Outcome {
	case record.OK, record.Halted:
		f.throughput.iterations.Add(it.End)
	case record.Failed, record.Cancelled:
		f.counts.Failed++
	case record.Dropped:
		f.counts.Dropped++
	}
	if f.warmup.has(it.ID) {
		return
	}
	f.clock.reach(it.End)
	f.iterations.add(it, f.position(it.ID, it.Due))
	f.worst.end(it, f.run.Load.WorstOver)
	f.grid.addIteration(it)
	switch it.Outcome {
	case record.Dropped:
		f.series.count(it.Due, func(p *summary.Point) { p.Dropped++ })
	case record.Failed, record.Cancelled:
		f.failures.addIteration(it)
		if node, ok := f.nodes.byPath[it.Node]; ok {
			node.fatal++
		}
	}
}

func (f *Fold) startCall(c *record.CallStart) {
	f.counts.CallsInFlight++
	if f.warmup.has(c.Iteration) {
		return
	}
	f.clock.reach(c.Due)
	f.calls.start(f.position(c.Iteration, c.Due))
	f.capture.add(c)
	if !f.Brief {
		f.series.count(c.Due, func(p *summary.Point) { p.Calls++ })
		f.timeline.start(c)
	}
}

func (f *Fold) endCall(c *record.Call) {
	f.counts.CallsInFlight--
	f.capture.endCall(c)
	switch c.Outcome {
	case record.OK:
		f.counts.CallsOK++
		f.throughput.calls.Add(c.End)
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
	position := f.position(c.Iteration, c.Due)
	f.calls.add(c, position)
	f.sharing.add(c)
	if c.Outcome == record.Failed {
		f.failures.addCall(c)
	}
	f.grid.addCall(c)
	if f.Brief {
		return
	}
	node.addCall(c, position)
	f.timeline.end(c)
	f.series.addCall(c)
	if c.Outcome == record.OK {
		f.questions.add(c)
	} else {
		f.questions.addUnanswered(c)
	}
}

func (f *Fold) endAttempt(a *record.Attempt) {
	f.counts.Attempts++
	f.counts.InputTokens += int64(a.InputTokens)
	class := a.Class()
	if class.Retry {
		f.counts.Retries++
	}
	f.attempts.bill(a)
	if !f.Brief {
		f.timeline.addAttempt(a, &class)
	}
	f.ranges.add(a, &class)
	if f.warmup.has(a.Iteration) {
		return
	}
	f.clock.reach(a.End)
	position := f.position(a.Iteration, a.Start)
	f.attempts.add(a, &class, position)
	f.grid.addAttempt(a, &class)
	if f.Brief {
		return
	}
	f.series.addAttempt(a, &class)
	if class.Judged && class.Answered {
		f.attempts.addLatency(a, position)
	}
}

// Figures describes the events so far, without words.
func (f *Fold) Figures() (*summary.Summary, Evidence) {
	f.endQuiet()
	run := f.run
	s := &summary.Summary{
		Target: run.Target.Name, Profile: run.Target.Profile, Scenario: run.Scenario.Name, Retry: run.Client.Retry,
		Simulated: run.Simulated, Seed: run.Seed, Stop: record.CutShort, Gates: []summary.GateResult{}, Run: run,
		ProfileChanges: run.Target.ProfileChanges, MaxError: run.MaxError, Period: periodOf(&run),
	}
	clock := f.clock
	if f.end != nil {
		s.Stop, s.StopMessage, s.Complete = f.end.Stop, f.end.Message, f.end.Stop == ""
		if f.counts.Started > f.counts.Ended {
			clock.reach(f.end.At)
		}
	}
	s.Iterations = f.iterations.summary(f.sharing.iterations.mean())
	f.calls.summarize(s, f.sharing.calls.mean())
	f.attempts.summarize(s)
	f.nodes.summarize(s, f.sharing.iterations.mean())
	clock.summarize(s)
	f.throughput.summarize(s, clock)
	finder := f.grid.finder(s.Run.Load, clock.lastDue, f.sharing.iterations.mean())
	f.worst.summarize(s, finder)
	s.Incidents = finder.incidents(s)
	s.CostPerMonth = costPerMonth(s)
	s.Failures = f.failures.summary()
	s.Quality = f.questions.summary(s)
	if !f.Brief {
		s.Timeline = f.timeline.summary(clock.last)
		s.Series = f.series.summary(s.Calls.Total)
		f.grid.findPeaks(&s.Series)
	}
	s.Capture = f.capture.summary(run.Capture, f.end)
	s.Gaps = f.ranges.summary()
	e := f.evidence(s)
	s.Generator.Distorts = e.Late != nil || s.Attempts.ByStatus[string(gateway.Exhausted)] > 0
	return s, e
}
