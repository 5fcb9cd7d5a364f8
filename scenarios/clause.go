package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A Clause gives a decision its Outcome while it is active. It has one of three forms:
//
//   - Numeric: Question, with Label for an option's probability, or else Value.
//     It enters at Enter or more, and holds at Exit or more.
//   - Pick: Question and Is. It enters when that option is chosen with a probability
//     of Enter or more, and holds while it is chosen with Exit or more.
//   - Test: it enters when Test is true, and holds while Hold is.
//
// A clause holds only if the key's previous outcome was its own. Its code reads answers.<question>.
type Clause struct {
	Outcome             string
	Question, Label, Is string
	Value, Test, Hold   Code
	Enter               float64
	Exit                *float64 // nil for Enter
}

func (c *compiler) policy(n *node, d *Decision) *policy.Policy {
	p := &policy.Policy{Name: n.ID, Questions: slices.Clone(d.Questions), Else: d.Else}
	for i, cl := range d.When {
		p.Clauses = append(p.Clauses, c.clause(n, p.Questions, cl, strconv.Itoa(i)))
	}
	for _, outcome := range append(slice.Map(d.When, func(cl Clause) string { return cl.Outcome }), d.Else) {
		if outcome != "" && !slices.Contains(p.Outcomes, outcome) {
			p.Outcomes = append(p.Outcomes, outcome)
		}
	}
	if len(p.Outcomes) == 0 {
		c.fail(n, nil, "it needs a clause under when, or an else")
	}
	return p
}

func (c *compiler) clause(n *node, questions jev.Questions, spec Clause, at string) policy.Clause {
	cl := policy.Clause{Outcome: spec.Outcome, Enter: spec.Enter, Chosen: spec.Is != ""}
	cl.Exit = *cmp.Or(spec.Exit, &spec.Enter)
	find := func(id, key string) int {
		return c.find(n, in("when", at, key), "it asks no question %q", id, ids(questions))
	}
	compile := func(code Code, key string) *script.Program {
		p := c.program(n, code, clauseRoots, "when", at, key)
		if p == nil {
			return nil
		}
		for _, path := range p.Reads {
			if len(path) == 1 || find(path[1], key) < 0 || c.err != nil {
				continue
			}
			last, next := follow(value.Blank(questions), path, 1)
			if next < len(path) {
				c.fail(n, in("when", at, key), "%s", noMember(last, path, next))
			}
		}
		return p
	}
	cl.Value = overAnswers[float64](compile(spec.Value, "value"), questions, "a number")
	cl.Test = overAnswers[bool](compile(spec.Test, "test"), questions, "true or false")
	cl.Hold = overAnswers[bool](compile(spec.Hold, "hold"), questions, "true or false")
	c.check(n, spec.checkForm(), "when", at)
	if spec.Question != "" {
		cl.Question = find(spec.Question, "question")
	}
	if spec.Question != "" && c.err == nil {
		gauge, err := policy.NewGauge(questions[cl.Question].Question, spec.Label+spec.Is)
		c.check(n, err, "when", at)
		cl.Gauge = gauge
	}
	c.check(n, cl.Gauge.Check("enter", cl.Enter), "when", at, "enter")
	c.check(n, cl.CheckThresholds(), "when", at, "exit")
	return cl
}

func ids(questions jev.Questions) []string {
	return slice.Map(questions, func(q jev.Named) string { return q.ID })
}

func (cl *Clause) checkForm() error {
	asks := cl.Question != ""
	switch {
	case cl.Outcome == "":
		return errors.New("a clause needs an outcome")
	case asks == (cl.Value != nil || cl.Test != nil), cl.Value != nil && cl.Test != nil:
		return errors.New("a clause needs exactly one of question, value and test")
	case cl.Hold != nil && cl.Test == nil:
		return errors.New("hold goes with test")
	case cl.Test != nil && (cl.Enter != 0 || cl.Exit != nil):
		return errors.New("a test takes hold, not enter and exit")
	case cl.Label+cl.Is != "" && !asks, cl.Label != "" && cl.Is != "":
		return errors.New("a question takes either label or is, and nothing else does")
	}
	return nil
}

type clauseEnv value.Answers

func (*clauseEnv) Hold(int) error { return nil } // a clause keeps nothing

func (e *clauseEnv) Lookup(path script.Path) any {
	if path[0] != "answers" {
		return nil
	}
	return value.At((*value.Answers)(e), path[1:])
}

// overAnswers makes a function of a clause's code, if it has that code.
func overAnswers[T bool | float64](p *script.Program, asked jev.Questions, want string) func([]jev.Answer) (T, error) {
	if p == nil {
		return nil
	}
	return func(answers []jev.Answer) (T, error) {
		v, err := p.Run(&clauseEnv{Questions: asked, Answers: answers})
		if n, ok := v.(int); ok {
			v = float64(n)
		}
		result, ok := v.(T)
		if !ok && err == nil {
			err = fmt.Errorf("its code must give %s", want)
		}
		return result, err
	}
}
