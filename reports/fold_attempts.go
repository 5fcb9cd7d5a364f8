package reports

import (
	"strconv"
	"strings"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/stats"
)

func answered(a *record.Attempt) bool { return a.Fault == "" && a.Status/100 == 2 }

func stale(a *record.Attempt) bool { return a.Fault == string(jev.Stale) }

// targets reports whether an attempt's result says anything of the target.
func targets(a *record.Attempt) bool {
	return !stale(a) && a.Fault != string(jev.Abandoned) && a.Fault != string(jev.Exhausted)
}

func causeOf(a *record.Attempt) string {
	if a.Fault != "" {
		return a.Fault
	}
	return strconv.Itoa(a.Status)
}

type attemptFold struct {
	tokens         Tokens
	measuredTokens int64

	total, stale, judged, failed int64
	statuses                     [600]int64
	faults, models               names

	requests, packed, questions int64
	maxBatch                    int

	warm, cold, connect, provider, gateway stats.Histogram
}

func (f *attemptFold) bill(a *record.Attempt) {
	f.tokens.Input += int64(a.InputTokens)
	f.tokens.Output += int64(a.OutputTokens)
	if a.Estimated {
		f.tokens.Estimated += int64(a.InputTokens)
	}
}

func (f *attemptFold) add(a *record.Attempt) {
	f.total++
	f.measuredTokens += int64(a.InputTokens)
	if a.Fault == "" && uint(a.Status) < uint(len(f.statuses)) {
		f.statuses[a.Status]++
	} else {
		f.faults.add(causeOf(a))
	}
	switch {
	case stale(a):
		f.stale++
	case a.Number == 1:
		f.requests++
		f.packed += int64(len(a.Calls))
		f.questions += int64(a.Questions)
		f.maxBatch = max(f.maxBatch, len(a.Calls))
	}
	if !targets(a) {
		return
	}
	f.judged++
	if !answered(a) {
		f.failed++
		return
	}
	if a.Model != "" {
		f.models.add(a.Model)
	}
	took := a.End - a.Start
	if a.Connect > 0 {
		f.cold.Add(took)
		f.connect.Add(a.Connect)
	} else {
		f.warm.Add(took)
	}
	if a.Provider > 0 {
		f.provider.Add(a.Provider)
		f.gateway.Add(took - a.Connect - a.Provider)
	}
}

// summarize needs s.Iterations and s.Calls.
func (f *attemptFold) summarize(s *Summary) {
	s.Tokens, s.Cost = f.tokens, Figure(jev.Cost(float64(f.tokens.Input)))
	cost, iterations := jev.Cost(float64(f.measuredTokens)), s.Iterations.Total-s.Iterations.Dropped
	s.CostPer1000, s.CostPer1000Iterations = ratio(1000*cost, s.Calls.Total), ratio(1000*cost, iterations)
	s.Models = f.models.counts()
	s.Requests = Requests{
		Total: f.requests, PerCall: ratio(f.requests, s.Calls.Total), PerIteration: ratio(f.requests, iterations),
		MeanBatch: ratio(f.packed, f.requests), MaxBatch: f.maxBatch, Questions: ratio(f.questions, f.requests),
	}
	s.Attempts = Attempts{
		Total: f.total, ByStatus: f.faults.counts(), PerRequest: ratio(f.total-f.stale, f.requests), FailureRate: proportion(f.failed, f.judged),
		Warm: LatencyOf(&f.warm), Cold: LatencyOf(&f.cold), Connect: LatencyOf(&f.connect),
		Provider: LatencyOf(&f.provider), Gateway: LatencyOf(&f.gateway),
	}
	for status, n := range f.statuses {
		if n > 0 {
			s.Attempts.ByStatus[strconv.Itoa(status)] = n
		}
	}
}

// names counts how often each name was seen. Those past maxNames count as others.
type names struct {
	seen map[string]*int64
}

const (
	maxNames = 256
	others   = "(others)"
)

func (n *names) add(name string) { *entry(&n.seen, name, maxNames)++ }

func (n *names) counts() map[string]int64 {
	counts := make(map[string]int64, len(n.seen))
	for name, count := range n.seen {
		counts[name] = *count
	}
	return counts
}

// entry finds or makes the entry for a name. Once there are so many, new names share one.
func entry[T any](entries *map[string]*T, name string, limit int) *T {
	if e := (*entries)[name]; e != nil {
		return e
	}
	if *entries == nil {
		*entries = map[string]*T{}
	}
	if len(*entries) >= limit && name != others {
		return entry(entries, others, limit)
	}
	e := new(T)
	(*entries)[strings.Clone(name)] = e
	return e
}
