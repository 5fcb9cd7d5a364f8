// Package evidence keeps what a comparison measured of each variant, and pairs two variants' answers by case.
// It judges nothing.
package evidence

import (
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Series is the rounds of one variant. Give it each run's events, and then that run's summary.
type Series struct {
	Stop record.Stop // why a round did not run to its end
	// Brief, if set before the first event, makes its summary that of a brief reports.Fold.
	Brief bool
	// Start is the input, within a round, that each run's first iteration has.
	Start int64

	rounds   []part // those that ran to their end
	expected int

	pool    pool
	answers answers

	splitter  *splitter // nil unless there is to be a single round
	stretches []part
}

// Expect says how many rounds there are to be at most. A lone one is cut into stretches, which stand in for rounds.
func (s *Series) Expect(rounds int) {
	s.expected = rounds
	if rounds == 1 {
		s.splitter = new(splitter)
	}
}

// IsSplit reports whether there are stretches. A run may have been too short for them.
func (s *Series) IsSplit() bool { return s.stretches != nil }

// Rounds counts those that ran to their end.
func (s *Series) Rounds() int { return len(s.rounds) }

// Run describes the first round.
func (s *Series) Run() record.Run { return s.answers.run }

// A part is what is kept of a round or a stretch. A comparison holds many, so its summary has no samples.
type part struct {
	*reports.Summary
	times map[string]float64 // the metrics that are measured from samples, and the other times
}

func partOf(s *reports.Summary) part {
	p := part{new(*s), map[string]float64{}}
	for _, m := range gate.Metrics() {
		if m.Unit == present.Milliseconds {
			p.times[m.Name] = float64(m.Measure(s).Value)
		}
	}
	var none summary.Latency
	p.Timeline, p.Series, p.RetryTail, p.Nodes = summary.Timeline{}, summary.Series{}, summary.RetryTail{}, nil
	p.Incidents = nil
	p.Attempts = summary.Attempts{
		Total: s.Attempts.Total, PerRequest: s.Attempts.PerRequest, FailureRate: s.Attempts.FailureRate,
	}
	p.Iterations.Latency, p.Iterations.FailedLatency, p.Generator.Late = none, none, none
	p.Calls.Latency, p.Calls.FailedLatency, p.Calls.CancelledLatency = none, none, none
	return p
}

func (p part) value(m gate.Metric) float64 {
	if value, ok := p.times[m.Name]; ok {
		return value
	}
	return float64(m.Measure(p.Summary).Value)
}

// Add implements record.Sink.
func (s *Series) Add(e record.Event) {
	s.pool.add(e, s.Brief)
	s.answers.add(e, s.Start)
	if s.splitter != nil {
		s.splitter.add(e)
	}
}

// EndRound takes the summary of the run whose events the series was just given.
func (s *Series) EndRound(round *reports.Summary) {
	if round.Complete {
		s.rounds = append(s.rounds, partOf(round))
		if s.splitter != nil {
			s.stretches = s.splitter.summaries()
		}
	} else {
		s.Stop = round.Stop
	}
	// Work that a stop left unfinished is no failure of the variant.
	if round.Complete || !s.pool.kept {
		s.pool.keep(s.Stop)
	}
	if len(s.rounds) == s.expected && round.Complete {
		s.pool.close()
	}
}

// Values is a metric in each round, or in each stretch of the only one.
func (s *Series) Values(m gate.Metric, stretches bool) []float64 {
	parts := s.rounds
	if stretches {
		parts = s.stretches
	}
	return slice.Map(parts, func(p part) float64 { return p.value(m) })
}

// IterationsPerRound is a mean.
func (s *Series) IterationsPerRound() float64 {
	return float64(s.mean(func(r *reports.Summary) figure.Figure { return figure.Figure(r.Iterations.Total) }))
}

// Summary describes the whole rounds as one run or, if there are none, the
// round that was cut short. It is nil if none has begun.
func (s *Series) Summary() *reports.Summary {
	pooled := s.pool.summary()
	if len(s.rounds) > 0 {
		// The pauses in which rounds finish are no part of the arrivals.
		pooled.Rate.Asked = s.mean(func(r *reports.Summary) figure.Figure { return r.Rate.Asked })
		pooled.Rate.Achieved = s.mean(func(r *reports.Summary) figure.Figure { return r.Rate.Achieved })
		pooled.Rate.OK = s.mean(func(r *reports.Summary) figure.Figure { return r.Rate.OK })
		pooled.Rate.CallsOK = s.mean(func(r *reports.Summary) figure.Figure { return r.Rate.CallsOK })
		pooled.CostPerMonth = s.mean(func(r *reports.Summary) figure.Figure { return r.CostPerMonth })
		none := figure.Interval{Low: figure.None(), High: figure.None()}
		pooled.Rate.OKInterval, pooled.Rate.CallsOKInterval = none, none
	}
	return pooled
}

func (s *Series) mean(of func(*reports.Summary) figure.Figure) (sum figure.Figure) {
	for _, r := range s.rounds {
		sum += of(r.Summary)
	}
	return sum / figure.Figure(len(s.rounds))
}

// grows reports whether a metric is a total or an extreme, which would grow with the rounds if they were pooled.
func grows(m gate.Metric) bool {
	totals := []string{"wall", "cost.total", "cost.wasted"}
	return m.Unit == present.Count || m.OnWorst() || slices.Contains(totals, m.Name)
}

// NeedsMoreThanBare reports whether a gate reads figures of each round that a bare reports.Fold may lack.
func (*Series) NeedsMoreThanBare(gates []gate.Gate) bool {
	return slices.ContainsFunc(gates, func(g gate.Gate) bool { return grows(g.Metric) })
}

// Value is a metric over all rounds, or for a total its mean in one.
func (s *Series) Value(m gate.Metric) figure.Figure {
	if grows(m) {
		return s.mean(func(r *reports.Summary) figure.Figure { return m.Measure(r).Value })
	}
	return m.Measure(s.Summary()).Value
}

// Check judges the rounds together, except that a limit on a total must hold in each.
func (s *Series) Check(gates []gate.Gate) (passed bool) {
	pooled := s.Summary()
	gate.Check(pooled, gates)
	passed = true
	for i, g := range gates {
		if grows(g.Metric) {
			for _, round := range s.rounds {
				pooled.Gates[i] = g.Judge(round.Summary)
				if !pooled.Gates[i].Met {
					break
				}
			}
		}
		passed = passed && pooled.Gates[i].Met
	}
	return passed
}

// Whole reports whether the series has so many rounds, with none cut short.
func (s *Series) Whole(rounds int) bool {
	return s.Stop == "" && len(s.rounds) == rounds
}
