// Package capacity searches for the highest rate that meets some requirements,
// and says what gave way above it. It runs nothing: it names the next rate to
// try, and is given that run's summary.
package capacity

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/reports"
)

// A Search is the steps so far, and what they show. It marshals to summary.json.
type Search struct {
	// Rate is in iterations a second. It is None until a rate has been confirmed.
	Rate reports.Figure `json:"rate"`
	Range
	// Bounded is set when Max itself passed, so that the capacity may be higher.
	Bounded bool  `json:"max_rate_passed"`
	GaveWay Cause `json:"gave_way,omitempty"`

	Finding  string   `json:"finding"`
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`

	Require  []string `json:"require"`
	Seed     uint64   `json:"seed"`
	Complete bool     `json:"complete"`
	Steps    []*Step  `json:"steps"` // in the order in which they ran

	gates []reports.Gate
}

// New begins a search with no steps.
func New(r Range, seed uint64, gates []reports.Gate) *Search {
	s := &Search{Rate: reports.None(), Range: r, Seed: seed, gates: gates}
	for _, g := range gates {
		s.Require = append(s.Require, g.String())
	}
	return s
}

// Gates are the requirements.
func (s *Search) Gates() []reports.Gate { return s.gates }

func byRate(a, b *Step) int { return cmp.Compare(a.Rate, b.Rate) }

// lightest is the run at the lowest rate, which shows the target without the load.
func (s *Search) lightest() *reports.Summary { return slices.MinFunc(s.Steps, byRate).Summary }

// Sorted is the steps from the lowest rate to the highest.
func (s *Search) Sorted() []*Step { return slices.SortedStableFunc(slices.Values(s.Steps), byRate) }

// AnySuccess reports whether a call succeeded in any step.
func (s *Search) AnySuccess() bool {
	return slices.ContainsFunc(s.Steps, func(step *Step) bool { return step.Summary.Calls.OK > 0 })
}
