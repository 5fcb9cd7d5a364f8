package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/document"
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

type clause struct {
	outcome           string
	enter, exit       float64
	question          int
	gauge             gauge
	is                int // the option that must be chosen, or -1
	value, test, hold *script.Program
}

func (c *compiler) clause(n *node, questions jev.Questions, spec Clause, at string) clause {
	cl := clause{outcome: spec.Outcome, enter: spec.Enter, exit: spec.Enter, is: -1}
	if spec.Exit != nil {
		cl.exit = *spec.Exit
	}
	find := func(id, key string) int {
		i := slices.IndexFunc(questions, func(q jev.Named) bool { return q.ID == id })
		if i < 0 {
			c.fail(n, in("when", at, key), "it asks no question %q; %s", id, document.Suggest(id, ids(questions)))
		}
		return i
	}
	compile := func(code Code, key string) *script.Program {
		p := c.program(n, code, clauseRoots, "when", at, key)
		if p != nil {
			for _, path := range p.Reads {
				if len(path) == 1 || find(path[1], key) < 0 || c.err != nil {
					continue
				}
				if last, next := follow(value.Blank(questions), path, 1); next < len(path) {
					c.fail(n, in("when", at, key), "%s", noMember(last, path, next))
				}
			}
		}
		return p
	}
	cl.value, cl.test, cl.hold = compile(spec.Value, "value"), compile(spec.Test, "test"), compile(spec.Hold, "hold")
	if err := spec.checkForm(); err != nil {
		c.fail(n, in("when", at), "%w", err)
	}
	if spec.Question != "" {
		cl.question = find(spec.Question, "question")
	}
	if spec.Question != "" && c.err == nil {
		if err := cl.aim(questions[cl.question].Question, spec); err != nil {
			c.fail(n, in("when", at), "%w", err)
		}
	}
	if err := cl.gauge.check("enter", cl.enter); err != nil {
		c.fail(n, in("when", at, "enter"), "%w", err)
	}
	if err := cl.checkThresholds(); err != nil {
		c.fail(n, in("when", at, "exit"), "%w", err)
	}
	return cl
}

func ids(questions jev.Questions) []string {
	names := make([]string, len(questions))
	for i, q := range questions {
		names[i] = q.ID
	}
	return names
}

func (cl *Clause) checkForm() error {
	forms := 0
	for _, has := range []bool{cl.Question != "", cl.Value != nil, cl.Test != nil} {
		if has {
			forms++
		}
	}
	switch {
	case cl.Outcome == "":
		return errors.New("a clause needs an outcome")
	case forms != 1:
		return errors.New("a clause needs exactly one of question, value and test")
	case cl.Hold != nil && cl.Test == nil:
		return errors.New("hold goes with test")
	case cl.Test != nil && (cl.Enter != 0 || cl.Exit != nil):
		return errors.New("a test takes hold, not enter and exit")
	case cl.Label+cl.Is != "" && cl.Question == "", cl.Label != "" && cl.Is != "":
		return errors.New("a question takes either label or is, and nothing else does")
	}
	return nil
}

func (cl *clause) checkThresholds() error {
	if sum := cl.enter + cl.exit; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("enter and exit must be finite")
	}
	if err := cmp.Or(cl.gauge.check("enter", cl.enter), cl.gauge.check("exit", cl.exit)); err != nil {
		return err
	}
	if cl.exit > cl.enter {
		return fmt.Errorf("exit (%v) is above enter (%v)", cl.exit, cl.enter)
	}
	return nil
}

// aim sets what the clause reads from the answer to q.
func (cl *clause) aim(q *jev.Question, spec Clause) (err error) {
	if cl.gauge, err = newGauge(q, spec.Label+spec.Is); spec.Is != "" {
		cl.is = cl.gauge.option
	}
	return err
}

func (cl *clause) check(questions jev.Questions, answers []jev.Answer, mayHold bool) (enters, holds bool, err error) {
	var x float64
	switch {
	case cl.test != nil:
		env := &clauseEnv{Questions: questions, Answers: answers}
		if enters, err = evaluate[bool](cl.test, env, "true or false"); err == nil && !enters && mayHold && cl.hold != nil {
			holds, err = evaluate[bool](cl.hold, env, "true or false")
		}
		return enters, holds, err
	case cl.value != nil:
		x, err = evaluate[float64](cl.value, &clauseEnv{Questions: questions, Answers: answers}, "a number")
	case cl.is >= 0 && answers[cl.question].Pick != cl.is:
		return false, false, nil
	default:
		x = cl.gauge.read(&answers[cl.question])
	}
	return x >= cl.enter, mayHold && x >= cl.exit, err
}

type clauseEnv value.Answers

func (e *clauseEnv) Lookup(path script.Path) any {
	if path[0] != "answers" {
		return nil
	}
	return value.At((*value.Answers)(e), path[1:])
}

func evaluate[T bool | float64](p *script.Program, env script.Env, want string) (result T, err error) {
	v, err := p.Run(env)
	if err != nil {
		return result, err
	}
	if n, ok := v.(int); ok {
		v = float64(n)
	}
	result, ok := v.(T)
	if !ok {
		err = fmt.Errorf("its code must give %s", want)
	}
	return result, err
}
