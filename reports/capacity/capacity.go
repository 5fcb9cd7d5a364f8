// Package capacity searches for the highest rate that meets some requirements for as long as one likes, and says
// what gave way above it. It runs nothing: a Schedule names the next run, and a Search is given that run's summary.
// What a Search concludes rests on its steps alone, and not on how they were chosen.
package capacity

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// A Range is where a search looks, in iterations a second.
type Range struct {
	Min   float64 `json:"min_rate"` // it goes below Start only if nothing from there up passes
	Start float64 `json:"start_rate"`
	Max   float64 `json:"max_rate"`
}

// A Search is the steps so far, and what they show. It marshals to summary.json.
type Search struct {
	// Rate is in iterations a second. It is None unless Confirmed.
	Rate figure.Figure `json:"rate"`
	// Scale is Rate over the mean rate of the traffic, if that is the load.
	Scale     figure.Figure `json:"scale"`
	Confirmed bool          `json:"confirmed"`
	// Verdict is on the claim that a rate in the Range holds. Confirmed is its yes.
	Verdict stats.Verdict `json:"verdict"`
	Range
	// Bounded is set when Max itself is confirmed, so that the capacity may be higher.
	Bounded bool  `json:"max_rate_passed"`
	GaveWay Cause `json:"gave_way,omitempty"`
	// Assumed is set when what gave way is a part of the mock's profile that was never measured.
	Assumed bool `json:"assumed"`
	// Gaps are those of the step that the finding rests on.
	measured.Gaps

	Finding  string   `json:"finding"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`

	Require  []string `json:"require"`
	Seed     uint64   `json:"seed"`
	Complete bool     `json:"complete"`
	Steps    []*Step  `json:"steps"` // in the order in which they ran

	gates  []gate.Gate
	advice present.Finding
	held   *Step // the one at Rate
}

// New begins a search with no steps.
func New(r Range, seed uint64, gates []gate.Gate) *Search {
	s := &Search{Rate: figure.None(), Scale: figure.None(), Range: r, Seed: seed, gates: gates}
	for _, g := range gates {
		s.Require = append(s.Require, g.String())
	}
	return s
}

// Gates are the requirements.
func (s *Search) Gates() []gate.Gate { return s.gates }

func byRate(a, b *Step) int { return cmp.Compare(a.Rate, b.Rate) }

// Sorted is the steps from the lowest rate to the highest.
func (s *Search) Sorted() []*Step { return slices.SortedStableFunc(slices.Values(s.Steps), byRate) }

// where is the finished steps that keep accepts, from the lowest rate to the highest.
func (s *Search) where(keep func(*Step) bool) []*Step {
	return slices.DeleteFunc(s.Sorted(), func(step *Step) bool { return !step.Summary.Complete || !keep(step) })
}

func (s *Search) ofKind(kind Kind) []*Step {
	return s.where(func(step *Step) bool { return step.Kind == kind })
}

func (s *Search) last() *Step { return s.Steps[len(s.Steps)-1] }

// lightest is the run at the lowest rate, which shows the target without the load.
func (s *Search) lightest() *reports.Summary { return slices.MinFunc(s.Steps, byRate).Summary }

// dead reports whether no call succeeded in the first step, so that more would only hammer a target that is down.
func (s *Search) dead() bool {
	calls := s.Steps[0].Summary.Calls
	return calls.Total > 0 && calls.OK == 0
}
