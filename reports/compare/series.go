package compare

import (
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

	pool pool
}

// Add implements record.Sink.
func (s *Series) Add(e record.Event) { s.pool.add(e) }

// EndRound takes the summary of the run whose events the series was just given.
func (s *Series) EndRound(round *reports.Summary) {
	if round.Complete {
		s.rounds = append(s.rounds, measurable(round))
	} else if s.stop = round.Stop; s.pool.kept {
		return // work that a stop left unfinished is no failure of the variant
	}
	s.pool.keep(s.stop)
}

// Summary describes the whole rounds as one run or, if there are none, the
// round that was cut short. It is nil if none has begun.
func (s *Series) Summary() *reports.Summary {
	pooled := s.pool.summary()
	if len(s.rounds) > 0 && !s.stretches {
		// The pauses in which rounds finish are no part of the arrivals.
		pooled.Rate.Asked = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.Asked })
		pooled.Rate.Achieved = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.Achieved })
		pooled.Rate.OK = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.OK })
		pooled.Rate.CallsOK = s.mean(func(r *reports.Summary) reports.Figure { return r.Rate.CallsOK })
		none := reports.Interval{Low: reports.None(), High: reports.None()}
		pooled.Rate.OKInterval, pooled.Rate.CallsOKInterval = none, none
	}
	return pooled
}

// measurable keeps only what metrics read, since a comparison holds many rounds.
func measurable(s *reports.Summary) *reports.Summary {
	kept := *s
	kept.Timeline, kept.Series, kept.RetryTail, kept.Nodes = reports.Timeline{}, reports.Series{}, reports.RetryTail{}, nil
	kept.Attempts = reports.Attempts{Total: s.Attempts.Total, PerRequest: s.Attempts.PerRequest, FailureRate: s.Attempts.FailureRate}
	kept.Generator.Late = reports.Latency{P99: s.Generator.Late.P99}
	return &kept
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
