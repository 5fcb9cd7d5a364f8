package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Metric is a figure that gates, comparisons and capacity searches can name.
type Metric struct {
	Name           string
	Help           string
	Unit           present.Unit
	HigherIsBetter bool
	Question       string // the key of the question, for a metric of answer quality

	of       func(*summary.Summary) Measurement
	ofAnswer func(*summary.Quality) figure.Estimate
	total    bool     // it adds up what this run did, so it is no sample of anything
	only     jev.Type // of question, where it does not suit all

	// ofCases takes at, which is a threshold if fixed, and otherwise the error allowed.
	ofCases func(c *threshold.Cases, at float64) Measurement
	at      float64
	fixed   bool
}

// A Measurement is a metric's value in one run. A value from no samples is
// NaN, and a figure that has no interval has NaN for its bounds.
type Measurement struct {
	figure.Estimate
	// Lost counts the failed, dropped and unfinished work that a latency ranks as infinitely slow.
	Lost int64
	// Survivors is that latency without the lost work.
	Survivors figure.Figure

	samples, needed int64 // they were worth so many independent ones, and an upper bound takes so many

	latencies stats.Distribution // of a percentile, with the lost work
	quantile  float64
}

// anyQuestion stands for a question's key in the table.
const anyQuestion = "QUESTION"

// metrics is the one table of names.
var metrics = slices.Concat(
	percentiles("calls", "a call",
		func(s *summary.Summary) (summary.Latency, int64) { return s.Calls.Latency, s.LostCalls() }),
	[]Metric{
		sampled("calls.success", "calls that are ok, over all calls", present.Share,
			func(s *summary.Summary) figure.Estimate {
				return fold.ShareOfDue(s, s.Calls.Success, s.Calls.Effect)
			}).higher(),
		sampled("calls.first_try", "calls that are ok with one attempt, over all calls", present.Share,
			func(s *summary.Summary) figure.Estimate {
				return fold.ShareOfDue(s, s.Calls.FirstTry, s.Calls.FirstTryEffect)
			}).higher(),
		plain("calls.failed", "calls that failed, were dropped or are unfinished", present.Count,
			(*summary.Summary).LostCalls),
		sampled("calls.rate", "ok calls a second, while the load is steady", present.PerSecond,
			func(s *summary.Summary) figure.Estimate {
				return within(s.Rate.CallsOK, s.Rate.CallsOKInterval)
			}).higher(),
		plain("calls.batch_wait", "an ok call's mean wait for its batch to close", present.Milliseconds,
			func(s *summary.Summary) figure.Figure { return s.Calls.Parts.BatchWait }),
	},
	percentiles("iterations", "an iteration",
		func(s *summary.Summary) (summary.Latency, int64) { return s.Iterations.Latency, s.LostIterations() }),
	[]Metric{
		sampled("iterations.success", "iterations that are ok or halted, over all", present.Share,
			func(s *summary.Summary) figure.Estimate { return s.Iterations.Success }).higher(),
		plain("iterations.failed", "iterations that failed, were dropped or are unfinished", present.Count,
			(*summary.Summary).LostIterations),
		sampled("iterations.rate", "ok or halted iterations a second, likewise", present.PerSecond,
			func(s *summary.Summary) figure.Estimate { return within(s.Rate.OK, s.Rate.OKInterval) }).higher(),
		plain("worst.success", "iterations.success in the stretch where it is lowest", present.Share,
			func(s *summary.Summary) figure.Figure { return s.Worst.Success }).higher().totalled(),
		{Name: "worst.p95", Help: "iterations.p95 in the stretch where it is highest", Unit: present.Milliseconds,
			total: true, of: func(s *summary.Summary) Measurement {
				w := s.Worst
				return Measurement{Estimate: figure.Exactly(w.P95WithLost), Lost: w.Lost, Survivors: w.P95}
			}},

		plain("requests.total", "requests sent", present.Count,
			func(s *summary.Summary) int64 { return s.Requests.Total }),
		plain("requests.per_call", "requests for each call", present.Ratio,
			func(s *summary.Summary) figure.Figure { return s.Requests.PerCall }),
		plain("requests.per_iteration", "requests for each iteration", present.Ratio,
			func(s *summary.Summary) figure.Figure { return s.Requests.PerIteration }),
		plain("requests.mean_batch", "calls in each request", present.Ratio,
			func(s *summary.Summary) figure.Figure { return s.Requests.MeanBatch }).higher(),
		plain("attempts.total", "attempts made", present.Count,
			func(s *summary.Summary) int64 { return s.Attempts.Total }),
		plain("attempts.per_request", "attempts for each request", present.Ratio,
			func(s *summary.Summary) figure.Figure { return s.Attempts.PerRequest }),
		sampled("attempts.failure_rate", "attempts that the target failed", present.Share,
			func(s *summary.Summary) figure.Estimate { return s.Attempts.FailureRate }),

		plain("wall", "time from the first due to the last end", present.Milliseconds,
			func(s *summary.Summary) figure.Figure { return s.Wall }).totalled(),
		sampled("generator.late", "p99 of the generator's own lateness", present.Milliseconds,
			func(s *summary.Summary) figure.Estimate {
				return within(s.Generator.Late.P99, s.Generator.Late.P99Interval)
			}),
		plain("tokens.input", "input tokens billed", present.Count,
			func(s *summary.Summary) int64 { return s.Tokens.Input }),
		plain("cost.total", "US dollars billed", present.Dollars,
			func(s *summary.Summary) figure.Figure { return s.Cost }).totalled(),
		plain("cost.per_1000_calls", "the same for 1,000 calls", present.Dollars,
			func(s *summary.Summary) figure.Figure { return s.CostPer1000 }),
		plain("cost.per_1000_iterations", "the same for 1,000 iterations", present.Dollars,
			func(s *summary.Summary) figure.Figure { return s.CostPer1000Iterations }),
		plain("cost.per_month", "the same for 30 days of this load, if it has a rate", present.Dollars,
			func(s *summary.Summary) figure.Figure { return s.CostPerMonth }),
		plain("cost.wasted", "the part spent on calls that were cancelled or given up", present.Dollars,
			func(s *summary.Summary) figure.Figure { return s.Waste.Cost }).totalled(),

		quality("accuracy", "right answers, over scored ones", present.Share,
			func(q *summary.Quality) figure.Estimate { return within(q.Accuracy, q.AccuracyInterval) }).higher(),
		quality("wrong", "wrong answers", present.Count,
			func(q *summary.Quality) figure.Estimate { return figure.Exactly(figure.Figure(q.Wrong)) }),
		quality("brier", "Brier score; of a score, the ranked probability score", present.Score,
			func(q *summary.Quality) figure.Estimate { return within(q.Brier, q.BrierInterval) }),
		quality("log_loss", "log loss, floored at a probability of 0.005", present.Score,
			func(q *summary.Quality) figure.Estimate { return within(q.LogLoss, q.LogLossInterval) }),
		quality("mae", "a score's mean absolute error, in levels", present.Score,
			func(q *summary.Quality) figure.Estimate { return within(q.MAE, q.MAEInterval) }).onlyFor(jev.Score),
		quality("within_one", "a score's picks that are at most one level off", present.Share,
			func(q *summary.Quality) figure.Estimate { return q.WithinOne }).higher().onlyFor(jev.Score),
		quality("ece", "expected calibration error, which small samples inflate", present.Score,
			func(q *summary.Quality) figure.Estimate { return within(q.ECE, q.ECEInterval) }),
		quality("ece_excess", "ECE less what chance explains: gate on <=0", present.Score,
			func(q *summary.Quality) figure.Estimate { return q.Excess }),
	},
	thresholdMetrics,
)

func (m Metric) higher() Metric {
	m.HigherIsBetter = true
	return m
}

func (m Metric) totalled() Metric {
	m.total = true
	return m
}

func (m Metric) onlyFor(t jev.Type) Metric {
	m.only = t
	return m
}

func within(f figure.Figure, i figure.Interval) figure.Estimate {
	return figure.Estimate{Value: f, Interval: i}
}

// sampled is a metric with an interval.
func sampled(name, help string, unit present.Unit, of func(*summary.Summary) figure.Estimate) Metric {
	return Metric{Name: name, Help: help, Unit: unit,
		of: func(s *summary.Summary) Measurement { return Measurement{Estimate: of(s)} }}
}

// plain is a metric with no interval.
func plain[N ~int64 | ~float64](name, help string, unit present.Unit, of func(*summary.Summary) N) Metric {
	return Metric{Name: name, Help: help, Unit: unit, total: unit == present.Count,
		of: func(s *summary.Summary) Measurement {
			return Measurement{Estimate: figure.Exactly(figure.Figure(of(s)))}
		}}
}

func quality(name, help string, unit present.Unit, of func(*summary.Quality) figure.Estimate) Metric {
	return Metric{Name: "quality." + anyQuestion + "." + name, Help: help, Unit: unit, total: unit == present.Count,
		Question: anyQuestion, ofAnswer: of}
}

func percentiles(group, noun string, of func(*summary.Summary) (survivors summary.Latency, lost int64)) []Metric {
	var list []Metric
	for _, percent := range []int{50, 90, 95, 99, 100} {
		q, name := float64(percent)/100, fmt.Sprintf("p%d", percent)
		if percent == 100 {
			name = "max"
		}
		list = append(list, Metric{Name: group + "." + name,
			Help: "latency of " + noun + "; lost work is infinitely slow", Unit: present.Milliseconds,
			of: func(s *summary.Summary) Measurement {
				survivors, lost := of(s)
				all := survivors.Distribution.WithLost(lost)
				m := Measurement{Estimate: figure.Exactly(figure.Figure(all.Quantile(q))), Lost: lost,
					Survivors: figure.Figure(survivors.Distribution.Quantile(q))}
				if q < 1 {
					m.Estimate, m.needed = figure.Of(all.Estimate(q)), stats.SamplesToBound(q)
					m.samples = int64(float64(all.Count()) / all.Effect(q))
					m.latencies, m.quantile = all, q
				} else { // the true maximum is at least the one that was seen
					m.Interval = figure.Interval{Low: m.Value, High: figure.Figure(math.Inf(1))}
				}
				return m
			}})
	}
	return list
}

// OnWorst reports whether the metric is that of a run's worst stretch, which a longer run can only make worse.
func (m Metric) OnWorst() bool { return strings.HasPrefix(m.Name, "worst.") }

// OnQuality reports whether the metric judges answers, which the mock only makes up.
func (m Metric) OnQuality() bool { return m.ofAnswer != nil || m.OnThreshold() }

// Fitted bounds a simulated percentile by the luck of its profile's measurement. Any other figure has no bounds.
func (m Metric) Fitted(s *summary.Summary) stats.Bounded {
	if s.Evidence.Attempts == 0 {
		return stats.Unknown()
	}
	measured := m.Measure(s)
	if measured.quantile == 0 {
		return stats.Unknown()
	}
	return s.Evidence.Quantile(measured.latencies, measured.quantile, float64(s.Requests.MeanBatch))
}

// Measure gives the metric's value in a summary that a Fold made.
func (m Metric) Measure(s *summary.Summary) Measurement {
	q := s.Quality[m.Question]
	switch {
	case m.OnThreshold():
		return m.measureThreshold(s)
	case m.OnQuality() && q != nil && q.Scored > 0:
		measured := Measurement{Estimate: m.ofAnswer(q)}
		if strings.HasSuffix(m.Name, ".ece_excess") {
			measured.needed = q.CasesNeeded
		}
		return measured
	case !m.OnQuality() && s.Iterations.Total > 0:
		return m.of(s)
	}
	return Measurement{Estimate: figure.Exactly(figure.None())}
}
