// Package policy turns a decision's answers into an outcome, during a run and in a replay.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jevprobe/probe/jev"
)

// Via is how a decision came to its outcome.
type Via string

// The ways.
const (
	Entered Via = "enter"
	Held    Via = "hold"
	Else    Via = "else"
)

// ErrNoOutcome says that no clause was active in a decision that has no else.
var ErrNoOutcome = errors.New("no clause is active, and there is no else")

// A Policy is a decision's clauses, which turn answers into an outcome with no call.
type Policy struct {
	Name      string
	Questions jev.Questions // the decision's own. Do not change them
	Outcomes  []string      // distinct, in the order written

	Clauses []Clause
	Else    string
}

// A Clause gives its outcome while it is active.
type Clause struct {
	Outcome     string
	Enter, Exit float64
	Question    int // the answer that Gauge reads, unless there is code
	Gauge       Gauge
	Chosen      bool // the gauge's option must be the pick too

	Value      func([]jev.Answer) (float64, error)
	Test, Hold func([]jev.Answer) (bool, error)
}

// CheckThresholds refuses those that are off the scale, or the wrong way round.
func (cl *Clause) CheckThresholds() error {
	sum := cl.Enter + cl.Exit
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("enter and exit must be finite")
	}
	if err := cmp.Or(cl.Gauge.Check("enter", cl.Enter), cl.Gauge.Check("exit", cl.Exit)); err != nil {
		return err
	}
	if cl.Exit > cl.Enter {
		return fmt.Errorf("exit (%v) is above enter (%v)", cl.Exit, cl.Enter)
	}
	return nil
}

func (cl *Clause) check(answers []jev.Answer, mayHold bool) (enters, holds bool, err error) {
	var x float64
	switch {
	case cl.Test != nil:
		enters, err = cl.Test(answers)
		if err != nil || enters {
			return enters, false, err
		}
		if mayHold && cl.Hold != nil {
			holds, err = cl.Hold(answers)
		}
		return false, holds, err
	case cl.Value != nil:
		x, err = cl.Value(answers)
	case cl.Chosen && answers[cl.Question].Pick != cl.Gauge.Option:
		return false, false, nil
	default:
		x = cl.Gauge.Read(&answers[cl.Question])
	}
	return x >= cl.Enter, mayHold && x >= cl.Exit, err
}

// Apply returns the outcome for answers to p.Questions, in their order, given
// the key's previous outcome or "". The first active clause wins.
func (p *Policy) Apply(answers []jev.Answer, previous string) (outcome string, via Via, err error) {
	for i := range p.Clauses {
		cl := &p.Clauses[i]
		enters, holds, err := cl.check(answers, previous == cl.Outcome)
		switch {
		case err != nil:
			return "", "", fmt.Errorf("the clause for %q: %w", cl.Outcome, err)
		case enters:
			return cl.Outcome, Entered, nil
		case holds:
			return cl.Outcome, Held, nil
		}
	}
	if p.Else == "" {
		return "", "", ErrNoOutcome
	}
	return p.Else, Else, nil
}

// Thresholds returns those of the first clause for outcome that has any.
func (p *Policy) Thresholds(outcome string) (enter, exit float64, ok bool) {
	for _, cl := range p.Clauses {
		if cl.Outcome == outcome && cl.Test == nil {
			return cl.Enter, cl.Exit, true
		}
	}
	return 0, 0, false
}

// With returns a copy of p in which any clauses for outcome have other
// thresholds. Nil keeps one as it is, but an exit that equalled enter follows it.
func (p *Policy) With(outcome string, enter, exit *float64) (*Policy, error) {
	changed := *p
	changed.Clauses = slices.Clone(p.Clauses)
	for i := range changed.Clauses {
		cl := &changed.Clauses[i]
		if cl.Outcome != outcome || cl.Test != nil {
			continue
		}
		if cl.Exit == cl.Enter {
			cl.Exit = *cmp.Or(enter, &cl.Exit)
		}
		cl.Enter, cl.Exit = *cmp.Or(enter, &cl.Enter), *cmp.Or(exit, &cl.Exit)
		if err := cl.CheckThresholds(); err != nil {
			return nil, fmt.Errorf("the clause for %q: %w", outcome, err)
		}
	}
	return &changed, nil
}
