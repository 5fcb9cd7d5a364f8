package fold

import (
	"strconv"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

type attemptFold struct {
	tokens          summary.Tokens
	spent, measured spending // the second leaves warm-up out

	total, stale, hedges, judged, failed int64
	statuses                             [600]int64
	faults, models                       names
	madeUp                               bool

	requests, packed, questions int64
	maxBatch                    int

	warm, cold, connect, provider, gateway stats.Histogram
	stretches                              stats.Stretches // of those that are judged
}

func (f *attemptFold) bill(a *record.Attempt) {
	f.madeUp = f.madeUp || a.MadeUp
	f.tokens.Input += int64(a.InputTokens)
	f.tokens.Output += int64(a.OutputTokens)
	f.spent.add(float64(a.InputTokens), a.Cost)
	if a.Estimated {
		f.tokens.Estimated += int64(a.InputTokens)
	}
}

func (f *attemptFold) add(a *record.Attempt, class *record.Class, position int64) {
	f.total++
	f.measured.add(float64(a.InputTokens), a.Cost)
	if a.Fault == "" && uint(a.Status) < uint(len(f.statuses)) {
		f.statuses[a.Status]++
	} else {
		f.faults.add(a.Cause())
	}
	switch {
	case class.Stale:
		f.stale++
	case class.Hedge:
		f.hedges++
	case class.First:
		f.requests++
		f.packed += int64(len(a.Calls))
		f.questions += int64(a.Questions)
		f.maxBatch = max(f.maxBatch, len(a.Calls))
	}
	if !class.Judged {
		return
	}
	f.judged++
	f.stretches.Add(allWork, position)
	if !class.Answered {
		f.failed++
		return
	}
	f.stretches.Add(okWork, position)
	if a.Model != "" {
		f.models.add(a.Model)
	}
}

// addLatency takes an attempt that was answered.
func (f *attemptFold) addLatency(a *record.Attempt, position int64) {
	took := a.End - a.Start
	if a.Connect > 0 {
		f.cold.AddAt(took, position)
		f.connect.AddAt(a.Connect, position)
	} else {
		f.warm.AddAt(took, position)
	}
	if a.Provider > 0 {
		f.provider.AddAt(a.Provider, position)
		f.gateway.AddAt(took-a.Connect-a.Provider, position)
	}
}

// summarize needs s.Stop, s.Iterations and s.Calls.
func (f *attemptFold) summarize(s *summary.Summary) {
	s.Tokens, s.Cost, s.OffList = f.tokens, figure.Figure(f.spent.dollars()), f.spent.offList
	cost, calls, iterations := f.measured.dollars(), s.Calls.Total, s.Iterations.Total-s.Iterations.Dropped
	// A killed run's record lacks the attempts in flight, and the cap kept its last calls from being sent.
	if s.Stop == record.CutShort || s.Stop == record.SpendCap {
		calls, iterations = calls-s.Calls.Unfinished, iterations-s.Iterations.Unfinished
	}
	s.CostPer1000, s.CostPer1000Iterations = figure.Ratio(1000*cost, calls), figure.Ratio(1000*cost, iterations)
	s.Models, s.MadeUp = f.models.counts(), f.madeUp || s.OnMock()
	s.Requests = summary.Requests{
		Total: f.requests, PerCall: figure.Ratio(f.requests, calls), PerIteration: figure.Ratio(f.requests, iterations),
		MeanBatch: figure.Ratio(f.packed, f.requests), MaxBatch: f.maxBatch,
		Questions: figure.Ratio(f.questions, f.requests),
	}
	s.Attempts = summary.Attempts{
		Total: f.total, ByStatus: f.faults.counts(), PerRequest: figure.Ratio(f.total-f.stale, f.requests),
		FailureRate: figure.Proportion(f.failed, f.judged, f.stretches.Effect(okWork, allWork, 1)),
		Warm:        latencyOf(&f.warm), Cold: latencyOf(&f.cold), Connect: latencyOf(&f.connect),
		Provider: latencyOf(&f.provider), Gateway: latencyOf(&f.gateway), Hedges: f.hedges,
	}
	for status, n := range f.statuses {
		if n > 0 {
			s.Attempts.ByStatus[strconv.Itoa(status)] = n
		}
	}
}
