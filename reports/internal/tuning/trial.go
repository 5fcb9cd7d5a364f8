package tuning

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// A Trial is one set of settings, and how it did. Give it the events of its runs, and then Judge it.
type Trial struct {
	Settings map[setting.Name]string `json:"settings"`
	Runs     int                     `json:"runs"`
	// Verdict is whether it meets every requirement with room to spare, and Passed whether its figures do.
	Verdict stats.Verdict        `json:"verdict"`
	Passed  bool                 `json:"passed"`
	Gates   []summary.GateResult `json:"gates"`
	// Unfounded is set if its load lay beyond what the profile measured. It has then not Passed, even if it Met all.
	Unfounded bool `json:"unfounded,omitempty"`
	Met       bool `json:"-"`
	// Cost is of 1,000 iterations that succeed, so that failing saves nothing.
	Cost     figure.Figure `json:"cost_per_1000_ok_usd"`
	Latency  figure.Figure `json:"latency_ms"` // the tuning's LatencyMetric
	Success  figure.Figure `json:"success"`    // of iterations
	Attempts figure.Figure `json:"attempts_per_call"`
	Outages  []Outage      `json:"outages,omitempty"`
	Code     string        `json:"code,omitempty"`

	Client  dispatch.Settings `json:"-"`
	Summary *reports.Summary  `json:"-"` // of its runs as one
	// Dir is the folder of its page, below the tuning's. It is empty if it has none.
	Dir string `json:"-"`
	// Strain is how near it comes to its tightest limit: under 1 is within it, and lower leaves more room.
	Strain float64 `json:"-"`
	// Shortfall is how far it is from meeting all with room to spare.
	Shortfall float64 `json:"-"`
	// An interval takes a load's spikes for chance, though each run has the same. Set before the first run, these pass
	// a gate that it leaves in doubt: if every run meets it, or for now if its figure has a fifth to spare.
	ByRuns, ByRoom bool `json:"-"`
	// Missed has the seeds of the runs that missed a requirement which must hold in each.
	Missed []uint64 `json:"-"`

	tuning  *Tuning
	joined  *evidence.Joined
	run     *reports.Fold // only if some gate is judged run by run
	missed  []bool        // for each such gate, whether any run missed it
	strains []float64     // and the worst of their strains
}

// NewTrial starts a trial of some settings.
func (t *Tuning) NewTrial(s dispatch.Settings) *Trial {
	n := len(t.Require)
	return &Trial{
		Settings: dispatch.Typed(s), Client: s, Gates: make([]summary.GateResult, n),
		tuning: t, joined: new(evidence.Joined), missed: make([]bool, n), strains: make([]float64, n),
	}
}

// pooled matches the metrics that have an interval over many runs. The others must hold in each run.
var pooled = regexp.MustCompile(`^(calls|iterations)\.(p\d+|success|first_try)$|^attempts\.failure_rate$`)

// RunByRun reports whether some requirement must hold in each run.
func (t *Tuning) RunByRun() bool {
	return slices.ContainsFunc(t.Require, func(g gate.Gate) bool { return !pooled.MatchString(g.Name) })
}

// Add implements record.Sink. It changes the event.
func (t *Trial) Add(e record.Event) {
	if e.Run != nil && (t.ByRuns || t.tuning.RunByRun()) {
		t.run = reports.NewFold()
	}
	if t.run != nil {
		t.run.Add(e)
	}
	t.joined.Add(e)
	if e.End == nil {
		return
	}
	t.Runs++
	if t.run == nil {
		return
	}
	s := t.run.Summary()
	for i, g := range t.tuning.Require {
		r := g.Judge(s)
		t.missed[i] = t.missed[i] || !r.Met
		if !r.Met && !pooled.MatchString(g.Name) {
			t.Missed = slices.Compact(append(t.Missed, s.Run.Seed))
		}
		strain := strainOf(g, r.Value, s)
		if strain >= t.strains[i] {
			t.strains[i], t.Gates[i] = strain, r
		}
	}
}

// Judge ends the trial.
func (t *Trial) Judge() {
	t.Summary, t.joined, t.run = t.joined.Summary(), nil, nil
	t.assess()
}

func (t *Trial) assess() {
	s := t.Summary
	t.Verdict, t.Met, t.Strain, t.Shortfall = stats.Yes, true, 0, 0
	for i, g := range t.tuning.Require {
		strain := t.judge(i, g)
		r := t.Gates[i]
		t.Verdict, t.Met = stats.All(t.Verdict, r.Verdict), t.Met && r.Met
		t.Strain = max(t.Strain, strain)
		if r.Verdict != stats.Yes {
			t.Shortfall += math.Log(max(strain, 1))
		}
	}
	s.Gates, t.Unfounded, t.Passed = t.Gates, s.Unfounded, t.Met && !s.Unfounded
	t.Success = s.Iterations.Success.Value
	t.Cost = s.CostPer1000Iterations / t.Success
	t.Attempts = figure.Ratio(s.Attempts.Total, s.Calls.Total)
	latency, _ := gate.ParseMetric(t.tuning.latencyMetric(), nil) // it is built in
	t.Latency = latency.Measure(s).Value
}

// Settled reports whether the evidence settles every gate.
func (t *Trial) Settled() bool {
	return !slices.ContainsFunc(t.Gates, func(g summary.GateResult) bool { return !g.Settled })
}

// cheaperThan reports whether the trial meets the requirements at a saving that a comparison would count too.
func (t *Trial) cheaperThan(other *Trial) bool {
	return t.Verdict == stats.Yes && t.Cost*(1+evidence.Margin) < other.Cost
}

// Repeat ends the trial with the figures of another, whose runs its own would have repeated.
func (t *Trial) Repeat(other *Trial) {
	settings, client, s := t.Settings, t.Client, *other.Summary
	*t = *other
	s.Run.Client = client
	t.Settings, t.Client, t.Summary, t.Gates = settings, client, &s, slices.Clone(t.Gates)
	t.assess() // a limit that no run reached can still guard against a rare fault
}

// judge settles one gate, and gives the strain at the worse end of its interval.
func (t *Trial) judge(i int, g gate.Gate) (strain float64) {
	r, s := &t.Gates[i], t.Summary
	if !pooled.MatchString(g.Name) { // r is that of the worst run
		r.Met = !t.missed[i]
		r.Passed = r.Met && !s.Unfounded
		r.Verdict, r.Note = stats.Decide(r.Passed, !r.Met && !s.Unfounded), "in the worst run"
		strain = t.strains[i]
		if r.Passed && t.exposed(g) {
			r.Verdict, r.Note, strain = stats.CannotTell, exposedNote, max(strain, 2)
		}
		r.Settled = r.Verdict != stats.CannotTell
		return strain
	}
	*r = g.Judge(s)
	const room = 0.8
	value := strainOf(g, r.Value, s)
	provable := g.Unit != present.Share || g.Limit > 0 && g.Limit < 1
	if r.Passed && provable && (r.Settled || !g.OutrunsProfile(s, g.Measure(s))) {
		switch {
		case t.ByRuns && !t.missed[i] && !r.Settled:
			r.Verdict, r.Settled, r.Note = stats.Yes, true, "in every run"
			return t.strains[i]
		case t.ByRoom && value <= room:
			r.Verdict = stats.Yes
			return value / room
		}
	}
	bound := r.High
	if g.HigherIsBetter {
		bound = r.Low
	}
	// A bound that is far off or missing says little about which way to go, so the value leads.
	return min(strainOf(g, bound, s), 4*value+1)
}

const exposedNote = "no retry would get past a fault too rare for the profile to show"

// exposed reports whether a fault too rare to be in a fitted profile would break a gate on a maximum or on failures.
// It would not if a second attempt can get past it in time.
func (t *Trial) exposed(g gate.Gate) bool {
	s, c := t.Summary, t.Client
	switch {
	case s.Evidence.Attempts == 0:
		return false
	case strings.HasSuffix(g.Name, ".max"):
		second := cmp.Or(c.Hedge, c.Timeout+c.Backoff)
		return c.Attempts < 2 || figure.Ratio(second, time.Millisecond)+s.Calls.Latency.P99 > g.Limit
	case strings.HasSuffix(g.Name, ".failed"):
		unseen := stats.Proportion(0, s.Evidence.Samples(1)).High * float64(s.Calls.Total) / float64(t.Runs)
		return c.Attempts < 2 && unseen > float64(g.Limit)
	}
	return false
}

// strainOf is a value over its limit, in the direction that fails. For a share of successes it is that of the failures.
func strainOf(g gate.Gate, value figure.Figure, s *reports.Summary) float64 {
	const dust, endless = 1e-9, 1000
	x, limit := float64(value), float64(g.Limit)
	switch {
	case !value.Known(): // lost work made it infinite, so less of that is nearer
		return endless * (1 + 100*float64(s.LostIterations())/float64(max(s.Iterations.Total, 1)))
	case g.HigherIsBetter && g.Unit == present.Share:
		x, limit = 1-x, 1-limit
	case g.HigherIsBetter:
		x, limit = limit, x
	}
	return x / (limit + dust)
}
