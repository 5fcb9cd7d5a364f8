package reports

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// A Gate is a requirement on a metric, such as calls.p95<800ms.
type Gate struct {
	Metric
	Limit Figure // in the metric's unit

	text, comparison string
}

var gateSyntax = regexp.MustCompile(`^(.*?[^<>=!\s])\s*(<=|>=|==|<|>|=)\s*([^<>=]+)$`)

// ParseGate reads a requirement on a run whose scenario has these questions. Its error names --require.
func ParseGate(expr string, questions []record.Question) (Gate, error) {
	g, err := parseGate(strings.TrimSpace(expr), questions)
	if err != nil {
		return Gate{}, fmt.Errorf("--require %q: %w", clip(expr, 120), err)
	}
	return g, nil
}

func parseGate(expr string, questions []record.Question) (Gate, error) {
	match := gateSyntax.FindStringSubmatch(expr)
	if match == nil {
		return Gate{}, errors.New("want a metric, one of < <= > >= == and a limit, in quotes for the shell, such as 'calls.p95<800ms'")
	}
	metric, err := ParseMetric(match[1], questions)
	if err != nil {
		return Gate{}, err
	}
	limit, err := metric.Unit.parse(strings.ReplaceAll(match[3], " ", ""))
	return Gate{Metric: metric, Limit: Figure(limit), text: expr, comparison: match[2]}, err
}

func (u Unit) parse(text string) (float64, error) {
	number, example := text, "a number"
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	switch u {
	case Milliseconds:
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 {
			return 0, fmt.Errorf("the limit is %q; want a time with its unit, such as 800ms or 1.5s", text)
		}
		return stats.Millis(d), nil
	case Share:
		parse, example = document.ParseShare, "a share, such as 99% or 0.99"
	case Dollars:
		number, example = strings.TrimPrefix(text, "$"), "US dollars, such as 0.05"
	case PerSecond:
		number = strings.TrimSuffix(text, "/s")
	}
	x, err := parse(number)
	if err != nil || !Figure(x).Known() || x < 0 && u != Score || x > 1 && u == Share {
		return 0, fmt.Errorf("the limit is %q; want %s", text, example)
	}
	return x, nil
}

// String is the gate as it was written.
func (g Gate) String() string { return g.text }

// meets is false for NaN. A value within the dust of arithmetic counts as the limit itself.
func (g Gate) meets(value Figure) bool {
	switch {
	case math.Abs(float64(value-g.Limit)) <= 1e-12*math.Abs(float64(g.Limit)):
		return strings.Contains(g.comparison, "=")
	case value < g.Limit:
		return g.comparison[0] == '<'
	}
	return value > g.Limit && g.comparison[0] == '>'
}

// Judge gives the gate's result on a run, and leaves the summary as it is.
func (g Gate) Judge(s *Summary) GateResult {
	m := g.Measure(s)
	r := GateResult{Gate: Plain(g.text), Metric: g.Name, Unit: g.Unit, Limit: g.Limit, Estimate: m.Estimate}
	if math.IsNaN(float64(m.Value)) || m.Lost > 0 && !m.Survivors.Known() {
		r.Estimate, r.Settled, r.Note = exactly(None()), true, "no samples"
		if m.Lost > 0 {
			r.Note += ": nothing succeeded"
		}
		return r
	}
	r.Passed = g.meets(m.Value)
	r.Settled = math.IsNaN(float64(m.Low)) || g.meets(m.Low) == r.Passed && g.meets(m.High) == r.Passed
	r.Note = g.explain(s, m, r)
	return r
}

func (g Gate) explain(s *Summary, m Measurement, r GateResult) string {
	var notes []string
	if m.Lost > 0 && (!m.Value.Known() || g.meets(m.Survivors) != r.Passed) {
		notes = append(notes, fmt.Sprintf("%s that failed or never finished rank as infinitely slow; without them, %s",
			FormatCount(m.Lost), g.Unit.Format(m.Survivors)))
	}
	switch {
	case r.Settled:
	case r.Passed && m.samples < m.needed:
		notes = append(notes, fmt.Sprintf("too small a run to be sure: a bound takes %s", Counted(m.needed, "sample")))
	case r.Passed && m.Value == 1 && g.Unit == Share && g.Limit == 1:
		notes = append(notes, "no run is large enough to prove 100%")
	case r.Passed && m.Value == 1 && g.Unit == Share:
		notes = append(notes, fmt.Sprintf("too small a run to be sure: that takes %s in a row", FormatCount(stats.SamplesToBound(float64(g.Limit)))))
	default:
		notes = append(notes, "too small a run to be sure: the limit is inside the interval")
	}
	if !g.OnQuality() {
		return strings.Join(notes, "; ")
	}
	if q := s.Quality[g.Question]; strings.HasSuffix(g.Name, ".ece") && !g.meets(q.ECELimit) {
		notes = append(notes, fmt.Sprintf("too small a run: a calibrated model shows up to %s, so gate on ece_excess", Score.Format(q.ECELimit)))
	}
	if lost := s.LostCalls(); lost > 0 {
		notes = append(notes, Counted(lost, "call")+" gave no answer to score")
	}
	return strings.Join(notes, "; ")
}

// Check judges the run by the gates, and keeps the results in s.Gates for the renderers.
func (s *Summary) Check(gates []Gate) (passed bool) {
	s.Gates, passed = make([]GateResult, len(gates)), true
	for i, g := range gates {
		s.Gates[i] = g.Judge(s)
		passed = passed && s.Gates[i].Passed
	}
	return passed
}

// gatesVerdict sums the gates up in a sentence. It is empty when there are none.
func (s *Summary) gatesVerdict() string {
	var failed int64
	for _, g := range s.Gates {
		if !g.Passed {
			failed++
		}
	}
	switch total := int64(len(s.Gates)); {
	case total == 0:
		return ""
	case failed == 0:
		return "Passed " + FormatCount(total) + " of " + Counted(total, "requirement") + "."
	default:
		return "Failed " + FormatCount(failed) + " of " + Counted(total, "requirement") + "."
	}
}
