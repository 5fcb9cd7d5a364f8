package fold

import (
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// retryGroups is the count of attempts from which calls share a group.
const retryGroups = 10

type callFold struct {
	summary.Calls
	byAttempts [retryGroups + 1]struct {
		ok     stats.Histogram
		failed int64
	}
	failed, cancelled, late stats.Histogram
	stretches               stats.Stretches
	parts                   [6]float64 // whole nanoseconds; a Duration would overflow in a long, slow run
	allLate, unread         float64    // likewise, of all calls: the lateness, and its part on the way back
}

func (f *callFold) count(c *record.Call) {
	if c.Outcome == record.OK {
		f.OK++
		for i, part := range [...]time.Duration{c.Late, c.BatchWait, c.LimitWait, c.Connect, c.Wire, c.Backoff} {
			f.parts[i] += float64(part)
		}
	}
}

func (f *callFold) add(c *record.Call, position int64) {
	f.late.AddAt(c.Late, position)
	f.allLate += float64(c.Late)
	f.unread += float64(c.Unread)
	group := &f.byAttempts[min(max(c.Attempts, 0), retryGroups)]
	switch c.Outcome {
	case record.OK:
		group.ok.AddAt(c.End-c.Due, position)
		f.stretches.Add(okWork, position)
		if c.Attempts == 1 {
			f.stretches.Add(firstTryWork, position)
		}
	case record.Cancelled:
		f.Cancelled++
		f.cancelled.AddAt(c.End-c.Due, position)
	default:
		f.Failed++
		group.failed++
		f.failed.AddAt(c.End-c.Due, position)
	}
}

func (f *callFold) summarize(s *summary.Summary, sharing float64) {
	latency := func(h *stats.Histogram) summary.Latency { return latencyIn(h.SharedDistribution(sharing)) }
	var ok stats.Histogram
	s.RetryTail.Groups = []summary.RetryGroup{}
	for attempts := range f.byAttempts {
		g := &f.byAttempts[attempts]
		if g.ok.Count()+g.failed > 0 {
			ok.Merge(&g.ok)
			s.RetryTail.Groups = append(s.RetryTail.Groups, summary.RetryGroup{
				Attempts: attempts, OrMore: attempts == retryGroups, OK: g.ok.Count(), Failed: g.failed,
				Latency: latency(&g.ok),
			})
		}
	}
	c := f.Calls
	c.Total, c.Unfinished = balance(c.Total, c.OK+c.Failed+c.Cancelled)
	c.Effect = f.stretches.Effect(okWork, allWork, sharing)
	c.FirstTryEffect = f.stretches.Effect(firstTryWork, allWork, sharing)
	c.Success = figure.Proportion(c.OK, c.Total, c.Effect)
	c.FirstTry = figure.Proportion(f.byAttempts[1].ok.Count(), c.Total, c.FirstTryEffect)
	c.Latency = latencyIn(ok.SharedDistribution(sharing).LosingTogether(lossEffect(s, c.Effect)))
	c.FailedLatency, c.CancelledLatency = latency(&f.failed), latency(&f.cancelled)
	c.Parts = f.meanParts()
	s.Calls = c
	s.Generator.Late = latencyOf(&f.late)
	s.RetryTail.SlowestRetried = slowestRetried(c.Latency.Distribution, s.RetryTail.Groups)
}

func (f *callFold) meanParts() summary.Parts {
	mean := func(part int) figure.Figure { return figure.Ratio(f.parts[part]/float64(time.Millisecond), f.OK) }
	return summary.Parts{Late: mean(0), BatchWait: mean(1), LimitWait: mean(2),
		Connect: mean(3), Wire: mean(4), Backoff: mean(5)}
}

// slowestRetried is the retried share of the slowest 5%, rounded up to whole
// calls. Calls that tie at the edge count in proportion.
func slowestRetried(all stats.Distribution, groups []summary.RetryGroup) figure.Figure {
	n := all.Count()
	if n == 0 {
		return figure.None()
	}
	slowest := (n + 19) / 20
	edge := all.Quantile(float64(n-slowest+1) / float64(n))
	// A small group is exact where the whole is rounded, so its values are placed among the whole's.
	below := 0.0
	for value := range all.Values() {
		if stats.Millis(value) >= edge {
			break
		}
		below = stats.Millis(value)
	}
	if all.Above(below) == all.Above(edge) { // the edge is zero
		below = -1
	}
	var above, fromEdge int64
	for _, g := range groups {
		if g.Attempts > 1 {
			above += g.Latency.Distribution.Above(edge)
			fromEdge += g.Latency.Distribution.Above(below)
		}
	}
	taken := figure.Ratio(slowest-all.Above(edge), all.Above(below)-all.Above(edge))
	return (figure.Figure(above) + taken*figure.Figure(fromEdge-above)) / figure.Figure(slowest)
}

// lossEffect raises the design effect of a share of calls where dropped iterations count among them.
func lossEffect(s *summary.Summary, effect float64) float64 {
	if s.Iterations.Dropped == 0 {
		return effect
	}
	return max(effect, s.Iterations.Effect)
}

// ShareOfDue restates a share of the calls that were made, with its design effect, as a share of those that were due.
func ShareOfDue(s *summary.Summary, share figure.Estimate, effect float64) figure.Estimate {
	unsent := s.UnsentCalls()
	if unsent == 0 {
		return share
	}
	var hits int64
	if share.Value.Known() {
		hits = int64(float64(share.Value)*float64(s.Calls.Total) + 0.5)
	}
	return figure.Proportion(hits, s.Calls.Total+unsent, lossEffect(s, effect))
}
