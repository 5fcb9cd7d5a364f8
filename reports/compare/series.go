package compare

import (
	"time"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Series is the rounds of one variant. Give it each run's events, and then
// that run's summary. The zero Series is empty and ready.
type Series struct {
	rounds []*reports.Summary // those that ran to their end
	stop   record.Stop        // why one did not
	// stretches is set when the rounds are only parts of a single run.
	stretches bool

	fold   *reports.Fold
	pooled *reports.Summary
	run    record.Run
	end    record.End
	// The fold sees the rounds as one long run: shift is added to this round's numbers, and next to the next one's.
	shift, next offsets
	reused      struct {
		iterationStart record.IterationStart
		iteration      record.Iteration
		callStart      record.CallStart
		call           record.Call
		attempt        record.Attempt
		node           record.Node
		calls          []int64
	}
}

type offsets struct {
	iteration, call int64
	time            time.Duration
}

// Add implements record.Sink.
func (s *Series) Add(e record.Event) {
	r, by := &s.reused, s.shift
	switch {
	case e.Run != nil:
		s.shift = s.next
		if s.fold != nil {
			return
		}
		s.fold, s.run = reports.NewFold(), *e.Run
	case e.IterationStart != nil:
		r.iterationStart = record.IterationStart{ID: e.IterationStart.ID + by.iteration, Due: e.IterationStart.Due}
		// The fold knows warm-up by its due time.
		if r.iterationStart.Due >= s.run.Load.Warmup {
			r.iterationStart.Due += by.time
		}
		s.next.iteration = max(s.next.iteration, r.iterationStart.ID+1)
		e.IterationStart = &r.iterationStart
	case e.Iteration != nil:
		r.iteration, e.Iteration = *e.Iteration, &r.iteration
		r.iteration.ID += by.iteration
		by.move(&r.iteration.Due, &r.iteration.End)
	case e.CallStart != nil:
		r.callStart, e.CallStart = by.callStart(*e.CallStart), &r.callStart
		s.next.call = max(s.next.call, r.callStart.ID+1)
	case e.Call != nil:
		r.call, e.Call = *e.Call, &r.call
		r.call.CallStart = by.callStart(r.call.CallStart)
		r.call.End += by.time
	case e.Attempt != nil:
		r.calls = r.calls[:0]
		for _, id := range e.Attempt.Calls {
			r.calls = append(r.calls, id+by.call)
		}
		r.attempt, e.Attempt = *e.Attempt, &r.attempt
		r.attempt.Calls, r.attempt.Iteration = r.calls, r.attempt.Iteration+by.iteration
		by.move(&r.attempt.Start, &r.attempt.End)
	case e.Node != nil:
		r.node, e.Node = *e.Node, &r.node
		r.node.Iteration += by.iteration
		by.move(&r.node.Start, &r.node.End)
	case e.End != nil:
		s.end.At = by.time + e.End.At
		s.next.time += max(0, e.End.At-s.run.Load.Warmup)
		return
	}
	s.fold.Add(e)
}

func (by offsets) move(start, end *time.Duration) { *start, *end = *start+by.time, *end+by.time }

func (by offsets) callStart(c record.CallStart) record.CallStart {
	c.ID, c.Iteration, c.Due = c.ID+by.call, c.Iteration+by.iteration, c.Due+by.time
	return c
}

// EndRound takes the summary of the run whose events the series was just given.
func (s *Series) EndRound(round *reports.Summary) {
	if round.Complete {
		s.rounds = append(s.rounds, measurable(round))
	} else if s.stop = round.Stop; s.pooled != nil {
		return // work that a stop left unfinished is no failure of the variant
	}
	s.pool()
}

// measurable keeps only what metrics read, since a comparison holds many rounds.
func measurable(s *reports.Summary) *reports.Summary {
	kept := *s
	kept.Timeline, kept.Series, kept.RetryTail, kept.Nodes = reports.Timeline{}, reports.Series{}, reports.RetryTail{}, nil
	kept.Attempts = reports.Attempts{Total: s.Attempts.Total, PerRequest: s.Attempts.PerRequest, FailureRate: s.Attempts.FailureRate}
	kept.Generator.Late = reports.Latency{P99: s.Generator.Late.P99}
	return &kept
}

// Summary describes the whole rounds as one run or, if there are none, the
// round that was cut short. It is nil if none has begun.
func (s *Series) Summary() *reports.Summary { return s.pooled }

func (s *Series) pool() {
	s.fold.Add(record.Event{End: &record.End{At: s.end.At, Stop: s.stop}})
	s.pooled = s.fold.Summary()
	if len(s.rounds) > 0 {
		// The pauses in which rounds finish are no part of the arrivals.
		s.pooled.Rate.Asked = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.Asked })
		s.pooled.Rate.Achieved = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.Achieved })
	}
}

func (s *Series) mean(of func(*reports.Summary) reports.Figure) (sum reports.Figure) {
	for _, r := range s.rounds {
		sum += of(r)
	}
	return sum / reports.Figure(len(s.rounds))
}

// grows reports whether a metric is a total, which pooling would multiply by the rounds.
func grows(m reports.Metric) bool {
	return m.Unit == reports.Count || m.Name == "wall" || m.Name == "cost.total" || m.Name == "cost.wasted"
}

// value is a metric over all rounds, or for a total its mean in one.
func (s *Series) value(m reports.Metric) reports.Figure {
	if grows(m) && !s.stretches {
		return s.mean(func(r *reports.Summary) reports.Figure { return m.Measure(r).Value })
	}
	return m.Measure(s.Summary()).Value
}

// check judges the rounds together, except that a limit on a total must hold in each.
func (s *Series) check(gates []reports.Gate) (passed bool) {
	pooled := s.Summary()
	pooled.Check(gates)
	passed = true
	for i, g := range gates {
		if grows(g.Metric) && !s.stretches {
			for _, round := range s.rounds {
				if pooled.Gates[i] = g.Judge(round); !pooled.Gates[i].Passed {
					break
				}
			}
		}
		passed = passed && pooled.Gates[i].Passed
	}
	return passed
}

// Whole reports whether the series has so many rounds, with none cut short.
func (s *Series) Whole(rounds int) bool {
	return s.stop == "" && (s.stretches || len(s.rounds) == rounds)
}
