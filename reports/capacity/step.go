package capacity

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Kind is what a step is for.
type Kind string

const (
	short Kind = "short" // finds roughly where the edge is
	drain Kind = "drain" // uses up a rate limit's allowance, to see what the limit then lets through
	long  Kind = "long"  // confirms a rate
)

// A Step is one run at one rate. Its JSON and its run's configuration are all that a Search needs of it.
type Step struct {
	Rate       float64 `json:"rate"`
	Kind       Kind    `json:"kind"`
	Confirming bool    `json:"confirming"` // it is a long one
	// Passed is set when it met the requirements as measured. Verdict allows for chance too.
	Passed  bool          `json:"passed"`
	Verdict stats.Verdict `json:"verdict"`
	// Beyond is set if its load was heavier than any that the profile measured.
	Beyond bool `json:"beyond_profile,omitempty"`
	// Why says what it missed, or what is in doubt.
	Why string `json:"why,omitempty"`
	// Figures are the metrics that the table and the plot show.
	Figures map[string]figure.Figure `json:"figures"`
	// Throughput is the attempts answered in a second, towards the end.
	Throughput figure.Figure    `json:"answered_per_second"`
	Summary    *reports.Summary `json:"summary"`
	// Dir is the folder of its page, below the search's. It is empty if it has none.
	Dir string `json:"-"`

	overLimit bool // it asks for more than a known rate limit allows
}

// tableMetrics are kept for every step, beside those of the requirements.
var tableMetrics = []string{"calls.success", "calls.p50", "calls.p95", "calls.p99", "attempts.per_request"}

// Add judges a run as the next step. A run of no known kind counts as a short one.
func (s *Search) Add(kind Kind, run *reports.Summary) *Step {
	step := &Step{
		Rate: run.Run.Load.Rate, Kind: cmp.Or(kind, short), Confirming: kind == long, Passed: true, Verdict: stats.Yes,
		Figures: map[string]figure.Figure{}, Throughput: throughput(run), Summary: run, Beyond: run.OnlyHeavier,
	}
	for _, name := range append([]string{"iterations.success"}, tableMetrics...) {
		metric, _ := gate.ParseMetric(name, nil) // these are built in
		step.Figures[name] = metric.Measure(run).Value
	}
	// Steps go by the profile as it is. Conclude asks whether it was measured where that matters.
	asIs := *run
	asIs.Unfounded = false
	gate.Check(&asIs, s.gates)
	run.Gates = asIs.Gates
	for _, g := range run.Gates {
		step.Figures[g.Metric] = g.Value
		step.weighGate(g)
	}
	s.Steps = append(s.Steps, step)
	s.checkSustained(step)
	if !run.Complete {
		step.Passed, step.Verdict, step.Why = false, stats.CannotTell, fmt.Sprintf("stopped early (%s)", run.Stop)
	}
	s.checkLimits()
	if step.extrapolated() {
		gate.Check(run, s.gates) // for its page
	}
	return step
}

// Restore takes, as the next step, one that Add judged and that has been read back from its JSON.
func (s *Search) Restore(step *Step) {
	for name, value := range step.Figures {
		metric, _ := gate.ParseMetric(name, step.Summary.Run.Scenario.Questions)
		// JSON has null for an infinite latency too.
		if metric.Unit == present.Milliseconds && !value.Known() && step.Summary.Iterations.Total > 0 {
			step.Figures[name] = figure.Figure(math.Inf(1))
		}
	}
	s.Steps = append(s.Steps, step)
	s.checkLimits()
}

func (step *Step) weighGate(g summary.GateResult) {
	verdict, why := g.Verdict, "too close to call on "
	if asMeasured(g) {
		verdict = stats.Decide(g.Passed, !g.Passed)
	}
	if !g.Passed {
		why = "misses "
	}
	step.weigh(verdict, g.Passed, why+g.Gate)
}

// decisiveGate is the requirement that Why is about, or nil if another check was graver.
func (step *Step) decisiveGate() *summary.GateResult {
	for _, g := range step.Summary.Gates {
		if strings.HasSuffix(step.Why, " "+g.Gate) {
			return &g
		}
	}
	return nil
}

// weigh adds one check's result to the step's. The gravest gives the reason.
func (step *Step) weigh(v stats.Verdict, passed bool, why string) {
	all := stats.All(step.Verdict, v)
	if all != step.Verdict || step.Passed && !passed {
		step.Why = why
	}
	step.Verdict, step.Passed = all, step.Passed && passed
}

// asMeasured reports whether a gate's figure has no interval, as a cost for each call has not, so its value decides.
func asMeasured(g summary.GateResult) bool {
	return g.Value.Known() && math.IsNaN(float64(g.Low)) && math.IsNaN(float64(g.High))
}

func (step *Step) length() time.Duration { return step.Summary.Run.Load.Duration }
