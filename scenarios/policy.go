package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/document"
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

	clauses   []clause
	otherwise string
}

func (c *compiler) policy(n *node, d *Decision) *Policy {
	p := &Policy{Name: n.ID, Questions: slices.Clone(d.Questions), otherwise: d.Else}
	for i, cl := range d.When {
		p.clauses = append(p.clauses, c.clause(n, p.Questions, cl, strconv.Itoa(i)))
		p.addOutcome(cl.Outcome)
	}
	p.addOutcome(d.Else)
	if len(p.Outcomes) == 0 {
		c.fail(n, nil, "it needs a clause under when, or an else")
	}
	return p
}

func (p *Policy) addOutcome(name string) {
	if name != "" && !slices.Contains(p.Outcomes, name) {
		p.Outcomes = append(p.Outcomes, name)
	}
}

// Apply returns the outcome for answers to p.Questions, in their order, given
// the key's previous outcome or "". The first active clause wins.
func (p *Policy) Apply(answers []jev.Answer, previous string) (outcome string, via Via, err error) {
	for i := range p.clauses {
		cl := &p.clauses[i]
		enters, holds, err := cl.check(p.Questions, answers, previous == cl.outcome)
		switch {
		case err != nil:
			return "", "", fmt.Errorf("the clause for %q: %w", cl.outcome, err)
		case enters:
			return cl.outcome, Entered, nil
		case holds:
			return cl.outcome, Held, nil
		}
	}
	if p.otherwise == "" {
		return "", "", ErrNoOutcome
	}
	return p.otherwise, Else, nil
}

// Thresholds returns those of the first clause for outcome that has any.
func (p *Policy) Thresholds(outcome string) (enter, exit float64, ok bool) {
	for _, cl := range p.clauses {
		if cl.outcome == outcome && cl.test == nil {
			return cl.enter, cl.exit, true
		}
	}
	return 0, 0, false
}

// With returns a copy of p in which the clauses for outcome have other
// thresholds. Nil keeps one as it is, but an exit that equalled enter follows it.
func (p *Policy) With(outcome string, enter, exit *float64) (*Policy, error) {
	if _, _, ok := p.Thresholds(outcome); !ok {
		return nil, fmt.Errorf("the decision %q has no clause with thresholds for the outcome %q", p.Name, outcome)
	}
	changed := *p
	changed.clauses = slices.Clone(p.clauses)
	for i := range changed.clauses {
		cl := &changed.clauses[i]
		if cl.outcome != outcome || cl.test != nil {
			continue
		}
		if enter != nil && cl.exit == cl.enter {
			cl.exit = *enter
		}
		if enter != nil {
			cl.enter = *enter
		}
		if exit != nil {
			cl.exit = *exit
		}
		if err := cl.checkThresholds(); err != nil {
			return nil, fmt.Errorf("the clause for %q: %w", outcome, err)
		}
	}
	return &changed, nil
}

// Policies returns the clauses of each of the scenario's decisions, parents first.
func (s *Scenario) Policies() []*Policy { return slices.Clone(s.decisions) }

// Policy returns the clauses of the decision with this id.
func (s *Scenario) Policy(name string) (*Policy, error) {
	var names []string
	for _, p := range s.decisions {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("the scenario %q has no decision", s.info.Name)
	}
	return nil, fmt.Errorf("the scenario %q has no decision %q; %s", s.info.Name, name, document.Suggest(name, names))
}
