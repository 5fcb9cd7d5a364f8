package gate

import (
	"fmt"
	"math"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Judge gives the gate's result on a run, and leaves the summary as it is.
func (g Gate) Judge(s *summary.Summary) summary.GateResult {
	m := g.Measure(s)
	r := summary.GateResult{Gate: present.Plain(g.text), Metric: g.Name, Unit: g.Unit,
		Limit: g.Limit, Estimate: m.Estimate}
	r.Verdict = stats.CannotTell
	switch {
	case math.IsNaN(float64(m.Value)):
		r.Estimate, r.Note = figure.Exactly(figure.None()), "no samples"
	case g.OnThreshold() && s.Run.Target.Default:
		r.Note = fmt.Sprintf("the mock made these answers up; run it with %s", setting.Target)
	case !s.Complete:
		r.Note = fmt.Sprintf("the run did not finish (%s); run it to its end", s.Stop)
	case s.Run.Shard.Count > 1:
		r.Note = "this is one shard of the run; merge them all"
	case s.Unfounded:
		r.Passed, r.Note = g.meets(m.Value), "cannot tell: this is an extrapolation; measure the target at this load"
	case m.Lost > 0 && !m.Survivors.Known():
		r.Estimate, r.Note = figure.Exactly(figure.None()), "no samples: nothing succeeded"
		r.Verdict = stats.Decide(false, g.verdict(m) == stats.No)
	case g.verdict(m) != stats.CannotTell && g.OutrunsProfile(s, m):
		r.Passed = g.meets(m.Value)
		r.Note = fmt.Sprintf("cannot tell: the profile is fitted to %s, too few for this limit; measure for longer",
			present.Counted(s.Evidence.Attempts, "attempt"))
	default:
		r.Passed, r.Verdict = g.meets(m.Value), g.verdict(m)
		r.Note = g.explain(s, m, r)
	}
	r.Met, r.Passed = r.Passed, r.Passed && !s.Unfounded
	r.Settled = r.Verdict != stats.CannotTell
	return r
}

// OutrunsProfile reports whether a simulation would settle the gate more finely than its profile's evidence can.
// It goes by the share that is slower than a percentile's limit, or that fails.
func (g Gate) OutrunsProfile(s *summary.Summary, m Measurement) bool {
	limit := float64(g.Limit)
	if s.Evidence.Attempts == 0 {
		return false
	}
	var share, allowed, samples float64
	switch {
	case m.quantile > 0:
		share, allowed = float64(m.latencies.Above(limit))/float64(m.latencies.Count()), 1-m.quantile
		samples = s.Evidence.Samples(m.latencies.Effect(m.quantile) / float64(s.Requests.MeanBatch))
	case strings.HasSuffix(g.Name, ".success") && limit < 1:
		share, allowed, samples = 1-float64(m.Value), 1-limit, s.Evidence.Samples(1)
		if s.Run.Client.Attempts > 1 { // retries get past most faults of under one in a hundred
			samples *= max(1, 0.01/allowed)
		}
	default:
		return false
	}
	return stats.Proportion(share*samples, samples).Below(allowed) == stats.CannotTell
}

// verdict judges the claim that the true value meets the gate. It never contradicts the measured value.
func (g Gate) verdict(m Measurement) stats.Verdict {
	met := g.meets(m.Value)
	switch {
	case g.total:
		return stats.Decide(met, !met)
	case math.IsNaN(float64(m.Low)):
		return stats.CannotTell
	}
	low, high := g.meets(m.Low), g.meets(m.High)
	straddles := m.Low < g.Limit && g.Limit < m.High // an equality fails at both ends, and may hold between
	return stats.Decide(met && low && high, !met && !low && !high && !straddles)
}

func (g Gate) explain(s *summary.Summary, m Measurement, r summary.GateResult) string {
	var notes present.Phrases
	if r.Verdict == stats.CannotTell {
		notes.Add("%s: %s", r.Verdict, g.toSettle(m))
	}
	lostDecide := m.Lost > 0 && (!m.Value.Known() || g.meets(m.Survivors) != r.Passed)
	notes.AddIf(lostDecide, "%s that failed or never finished rank as infinitely slow; without them, %s",
		present.FormatCount(m.Lost), g.Unit.Format(m.Survivors))
	if g.OnQuality() {
		limit := s.Quality[g.Question].ECELimit
		notes.AddIf(strings.HasSuffix(g.Name, ".ece") && !g.meets(limit),
			"too small a run: a calibrated model shows up to %s, so gate on ece_excess", present.Score.Format(limit))
		notes.AddIf(g.OnThreshold() && s.MadeUp, "of the mock's made-up answers")
		notes.AddIf(s.LostCalls() > 0, "%s gave no answer to score", present.Counted(s.LostCalls(), "call"))
	}
	return strings.Join(notes, "; ")
}

// toSettle says what would turn "cannot tell" into yes or no.
func (g Gate) toSettle(m Measurement) string {
	met := g.meets(m.Value)
	flawless := met && g.Unit == present.Share && m.Value == 1
	switch {
	case math.IsNaN(float64(m.Low)) && g.OnQuality():
		return "this figure has no interval; check it on other cases"
	case g.OnThreshold() && m.needed > 0:
		return "the threshold that is missing takes about " + present.Counted(m.needed, "case")
	case g.OnQuality() && m.needed > 0:
		return "judging calibration takes about " + present.Counted(m.needed, "case")
	case math.IsNaN(float64(m.Low)):
		return "this figure has no interval; check it on other seeds"
	case met && strings.HasSuffix(g.Name, ".max"):
		return "no run can bound a maximum; gate on p99"
	case met && m.samples < m.needed && !m.High.Known():
		return fmt.Sprintf("a bound takes %s, and this run is worth %d",
			present.Counted(m.needed, "independent sample"), m.samples)
	case flawless && g.Limit == 1:
		return "no run can prove 100%; gate on 99.9%"
	case flawless:
		needed := stats.SamplesToBound(float64(g.Limit))
		return "that takes " + present.FormatCount(needed) + " in a row, all independent"
	}
	return g.toNarrow(m)
}

// toNarrow says how much more it would take for the interval to clear the limit.
func (g Gate) toNarrow(m Measurement) string {
	e := stats.Bounded{Value: float64(m.Value), Low: float64(m.Low), High: float64(m.High)}
	growth := e.GrowthToClear(float64(g.Limit))
	switch {
	case growth <= 100 && g.OnQuality():
		return fmt.Sprintf("the limit is inside the interval; try %.0f times as many cases", growth)
	case growth <= 100:
		return fmt.Sprintf("the limit is inside the interval; try a run %.0f times as long", growth)
	case g.OnQuality():
		return "the limit is inside the interval; try many more cases"
	}
	return "the limit is inside the interval; try a much longer run"
}

// Check judges the run by the gates, and keeps the results in s.Gates for the renderers.
func Check(s *summary.Summary, gates []Gate) (passed bool) {
	s.Gates, passed = make([]summary.GateResult, len(gates)), true
	for i, g := range gates {
		s.Gates[i] = g.Judge(s)
		passed = passed && s.Gates[i].Passed
	}
	return passed
}
