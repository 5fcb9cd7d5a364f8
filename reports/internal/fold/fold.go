// Package fold turns a run's events into the figures of its summary. It words nothing.
package fold

import (
	"cmp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Fold gathers what a summary needs. Its zero value has seen nothing.
type Fold struct {
	Brief bool // leaves out the answers, the nodes, the attempts' latencies, the timeline and the series
	// Bare gathers only what every comparison reads of a round: the counts, the rates, the requests, their cost,
	// the wait for a batch and the iterations' latencies, with no intervals.
	Bare bool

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
	capture    captureFold
	ranges     *measured.Watch // nil unless the mock's profile has a measured range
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
		if !f.Brief && !f.Bare && !f.warmup.has(e.Node.Iteration) {
			f.nodes.addVisit(e.Node, f.position(e.Node.Iteration, e.Node.Start))
		}
	case e.Iteration != nil:
		f.endIteration(e.Iteration)
	case e.Run != nil:
		f.begin(e.Run)
	case e.End != nil:
		f.end = new(*e.End)
		if f.ranges != nil {
			f.ranges.EndRun()
		}
	}
}

func (f *Fold) begin(run *record.Run) {
	f.run = *run
	if f.Bare {
		return
	}
	f.series.origin, f.grid.origin = f.origin(), f.origin()
	f.nodes.declare(run.Scenario.Nodes)
	f.questions.declare(run.Scenario.Questions)
	p := profile.FromRecord(run.Target.ProfileSpec)
	if p != nil && p.Range != nil {
		f.ranges = measured.NewWatch(p.Range)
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
	f.iterations.Total++
	if f.Bare {
		return
	}
	f.iterations.stretches.Add(allWork, f.position(it.ID, it.Due))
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
		f.clock.iterations.Add(it.End)
	case record.Failed, record.Cancelled:
		f.counts.Failed++
	case record.Dropped:
		f.counts.Dropped++
	}
	if f.warmup.has(it.ID) {
		return
	}
	f.clock.reach(it.End)
	f.iterations.count(it.Outcome)
	if f.Bare {
		if succeeded(it.Outcome) {
			f.iterations.done.Add(it.End - it.Due)
		}
		return
	}
	f.iterations.add(it, f.position(it.ID, it.Due))
	f.worst.end(it, f.run.Load.WorstOver)
	f.grid.addIteration(it)
	switch it.Outcome {
	case record.Dropped:
		f.series.count(it.Due, func(p *summary.Point) { p.Dropped++ })
	case record.Failed, record.Cancelled:
		f.failures.add(cmp.Or(it.Cause, string(it.Outcome)), it.ID, it.Node, it.Message).iterations++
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
	f.calls.Total++
	if f.Bare {
		return
	}
	f.calls.stretches.Add(allWork, f.position(c.Iteration, c.Due))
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
		f.clock.calls.Add(c.End)
	case record.Failed:
		f.counts.CallsFailed++
	}
	counted := !f.warmup.has(c.Iteration)
	if counted {
		f.clock.sent(c)
		f.calls.count(c)
	}
	if f.Bare {
		return
	}
	node := f.nodes.at(c.Node)
	node.bill(c)
	f.states.add(c, counted)
	if !counted {
		return
	}
	position := f.position(c.Iteration, c.Due)
	f.calls.add(c, position)
	f.sharing.add(c)
	if c.Outcome == record.Failed {
		f.failures.add(cmp.Or(c.Cause, "unknown"), c.Iteration, c.Node, c.Message).calls++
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
	if !f.Brief && !f.Bare {
		f.timeline.addAttempt(a, &class)
	}
	if f.ranges != nil && !class.Local && !class.Unconnected {
		f.ranges.Add(measured.Attempt{
			Arrival: min(a.Start+a.Connect, a.End), End: a.End, Questions: a.Questions, Tokens: a.InputTokens,
			Refused: class.Refused || a.InputTokens == 0,
		})
	}
	if f.warmup.has(a.Iteration) {
		return
	}
	f.clock.reach(a.End)
	position := f.position(a.Iteration, a.Start)
	f.attempts.add(a, &class, position)
	if f.Bare {
		return
	}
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
	if f.Bare {
		s.Iterations, s.Calls = f.iterations.bare(), f.calls.Calls
		s.Calls.Parts = f.calls.meanParts()
		f.attempts.summarize(s)
		clock.summarize(s)
		s.CostPerMonth = costPerMonth(s)
		return s, Evidence{}
	}
	s.Iterations = f.iterations.summary(f.sharing.iterations.mean())
	f.calls.summarize(s, f.sharing.calls.mean())
	f.attempts.summarize(s)
	f.nodes.summarize(s, f.sharing.iterations.mean())
	clock.summarize(s)
	s.CostPerMonth = costPerMonth(s)
	finder := f.grid.finder(s.Run.Load, clock.lastDue, f.sharing.iterations.mean())
	f.worst.summarize(s, finder)
	s.Incidents = finder.incidents(s)
	s.Failures = f.failures.summary()
	s.Quality = f.questions.summary(s)
	if !f.Brief {
		s.Timeline = f.timeline.summary(clock.last)
		s.Series = f.series.summary(s.Calls.Total)
		f.grid.findPeaks(&s.Series)
	}
	s.Capture = f.capture.summary(run.Capture, f.end)
	if f.ranges != nil {
		s.Gaps = f.ranges.Gaps()
	} else if run.Target.Profile != "" || len(run.Target.ProfileSpec) > 0 {
		s.Extrapolated = []string{}
	}
	e := f.evidence(s)
	s.Generator.Distorts = e.Late != nil || s.Attempts.ByStatus[string(gateway.Exhausted)] > 0
	return s, e
}
