package compare

import (
	"slices"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// Differences within these margins do not matter.
const (
	margin        = evidence.Margin // of a metric's value
	shareMargin   = 0.01            // for accuracy and other shares, for Brier scores, and for drift
	successMargin = 0.001           // unless a requirement on success allows another
)

const dust = evidence.Dust

// rules are what a comparison judges, and how strictly. They do not depend on the variants' order.
type rules struct {
	by, shown     []gate.Metric
	questions     []string // those that have labels
	successMargin float64
	sameList      bool // the variants reword the questions about one list of cases
	rivals        int  // how many variants are set against a baseline
	paired        evidence.Twins
}

func rulesFor(e Evidence) rules {
	r := rules{by: e.By, shown: shownFor(e.Arms), successMargin: successMarginFor(e.Arms), paired: evidence.Twins{}}
	varies := func(name setting.Name) bool {
		return slices.ContainsFunc(e.Arms[0].Settings, func(s Setting) bool { return s.Flag == string(name) })
	}
	r.sameList = varies(setting.Questions) && !varies(setting.Cases) && !varies(setting.Scenario)
	if len(r.by) == 0 {
		r.by = []gate.Metric{p50, p95}
	}
	r.shown = withNew(r.shown, r.by...)
	for i, arm := range e.Arms {
		if arm.Against != i {
			r.rivals++
		}
		r.questions = append(r.questions, arm.Rounds.Labelled()...)
	}
	slices.Sort(r.questions)
	r.questions = slices.Compact(r.questions)
	return r
}

// successMarginFor is the share of failures that the strictest requirement on success allows.
func successMarginFor(arms []*Arm) float64 {
	var allowances []float64
	for _, arm := range arms {
		for _, g := range arm.Gates {
			if g.Name == success.Name || g.Name == "calls.success" {
				allowances = append(allowances, 1-float64(g.Limit))
			}
		}
	}
	if len(allowances) == 0 {
		return successMargin
	}
	return slices.Min(allowances)
}

// The 5% chance of a false verdict is split evenly among the variants. Success, answers and metrics each
// get a fifth of a variant's share, to split among their tests, and so does the exact test over all questions.
// The rest allows for intervals that are not exact.
const fifths = 5

// loneTests is for an aspect that has one test: success, or the answers over all questions.
func (r rules) loneTests() int { return fifths * r.rivals }

// answerTests counts accuracy and the Brier score for each question, and drift.
func (r rules) answerTests() int { return fifths * r.rivals * (2*len(r.questions) + 1) }

func (r rules) metricTests() int { return fifths * r.rivals * len(r.by) }
