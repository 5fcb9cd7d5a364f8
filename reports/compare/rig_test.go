package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// A call is one iteration's only call, about the case of that number. Without answers it failed.
type call struct {
	millis  float64
	state   int
	answers []record.Answer
}

func liveRun(states int) *record.Run {
	q := record.Question{Key: "q", Type: jev.Boolean, Options: []string{"false", "true"}}
	return &record.Run{Scenario: record.Scenario{Inputs: "list", Cases: states, States: states, Questions: []record.Question{q}}}
}

// yes is an answer to q that gives true this probability.
func yes(probability float64, label int) []record.Answer {
	return []record.Answer{{Question: "q", Pick: int(math.Round(probability)), Label: label, Value: probability}}
}

// playRound gives a series one round, in which each request is billed so many tokens.
func playRound(s *compare.Series, run *record.Run, tokens int, calls ...call) {
	fold := reports.NewFold()
	sinks := record.Sinks{fold, s}
	sinks.Add(record.Event{Run: run})
	var last time.Duration
	for i, c := range calls {
		id, end, outcome := int64(i), time.Duration(c.millis*float64(time.Millisecond)), record.OK
		if c.answers == nil {
			outcome = record.Failed
		}
		start := record.CallStart{ID: id, Iteration: id}
		sinks.Add(record.Event{IterationStart: &record.IterationStart{ID: id}})
		sinks.Add(record.Event{CallStart: &start})
		sinks.Add(record.Event{Attempt: &record.Attempt{Number: 1, Iteration: id, Calls: []int64{id}, End: end, Status: 200, InputTokens: tokens}})
		// The round's own summary needs no answers, and is much quicker without.
		ended := record.Call{CallStart: start, End: end, Outcome: outcome, Attempts: 1, State: c.state}
		if run.Scenario.Options["ids"] != "" {
			ended.Case = fmt.Sprint("t", c.state)
		}
		fold.Add(record.Event{Call: &ended})
		ended.Answers = c.answers
		s.Add(record.Event{Call: &ended})
		sinks.Add(record.Event{Iteration: &record.Iteration{ID: id, End: end, Outcome: outcome}})
		last = max(last, end)
	}
	sinks.Add(record.Event{End: &record.End{At: last}})
	s.EndRound(fold.Summary())
}

// play gives a series one round for each latency, of a single call that takes so many milliseconds.
func play(s *compare.Series, latencies ...float64) {
	for _, ms := range latencies {
		playRound(s, liveRun(0), 300, call{millis: ms, answers: []record.Answer{}})
	}
}

// A service is the truth about a variant.
type service struct {
	Millis, Spread, Failures, Accuracy float64
	Tokens                             int
	Seed                               uint64
}

// serve plays rounds that each ask about the same cases. A case's answer is the same every time.
func (v service) serve(s *compare.Series, phase uint64, rounds, cases int) {
	luck := rand.New(rand.NewPCG(v.Seed, phase))
	for range rounds {
		mood, known := math.Exp(0.04*luck.NormFloat64()), rand.New(rand.NewPCG(v.Seed, 99))
		calls := make([]call, cases)
		for i := range calls {
			calls[i] = call{v.Millis * mood * math.Exp(v.Spread*luck.NormFloat64()), i + 1, yes(0.6+0.4*known.Float64(), 1)}
			if known.Float64() > v.Accuracy {
				calls[i].answers = yes(0.4*known.Float64(), 1)
			}
			if luck.Float64() < v.Failures {
				calls[i].answers = nil
			}
		}
		playRound(s, liveRun(cases), v.Tokens, calls...)
	}
}
