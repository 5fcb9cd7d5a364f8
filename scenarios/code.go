package scenarios

import (
	"fmt"
	"strings"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// Code computes a value while an iteration runs: an [Expr], a [Template],
// [JSON], [Fields], a [Func] or a [Ref].
//
// Code reads input (the node's), run (the iteration's input), results.<id> (a
// finished node's output) and answers.<id>.<question>. A join also reads
// branches.<name>. What is missing is null, and what must always be missing is refused.
type Code interface {
	program(roots []string) (*script.Program, error)
}

// An Expr is an expression in the language of expr-lang.org.
type Expr string

// A Template is text in which each {{path}} is filled in. If it is only one hole, it yields that value as it is.
type Template string

// JSON is a value in which every string is a Template.
type JSON string

// Fields is the object of these members of the input, less those that are absent.
type Fields []string

// A Func is code in Go. It runs on the run's loop, so it must not block, and returns anything that
// marshals to JSON. A comparison never calls it from two runs at once.
type Func func(Scope) (any, error)

// A Ref stands for the code of that name in Options.Bind.
type Ref string

func (e Expr) program(roots []string) (*script.Program, error) {
	return script.Expression(string(e), roots)
}

func (t Template) program(roots []string) (*script.Program, error) {
	return script.Template(jev.TextState(string(t)).JSON, roots)
}

func (j JSON) program(roots []string) (*script.Program, error) {
	text := jsontext.Value(j)
	if err := text.Compact(); err != nil {
		return nil, err
	}
	return script.Template(string(text), roots)
}

var inputPath = script.Path{"input"}

func (names Fields) program([]string) (*script.Program, error) {
	reads := slice.Map(names, func(name string) script.Path { return script.Path{"input", name} })
	return &script.Program{Reads: reads, Run: func(env script.Env) (any, error) {
		input := env.Lookup(inputPath)
		o := &value.Object{Keys: make([]string, 0, len(names)), Values: make([]any, 0, len(names))}
		for _, name := range names {
			if v, ok := value.Member(input, name); ok {
				o.Keys, o.Values = append(o.Keys, name), append(o.Values, v)
			}
		}
		return o, nil
	}}, nil
}

func (fn Func) program(roots []string) (*script.Program, error) { //nolint:unparam // Code has this signature
	reads := slice.Map(roots, func(root string) script.Path { return script.Path{root} })
	return &script.Program{Reads: reads, Run: func(env script.Env) (any, error) { return fn(Scope{env}) }}, nil
}

func (r Ref) program([]string) (*script.Program, error) {
	return nil, fmt.Errorf("%q is code that cannot run here; give an expression for it with %s '%[1]s=EXPR'",
		r, setting.Bind)
}

// A Scope is what a Func can see and do. It is valid until the Func returns.
type Scope struct{ env script.Env }

// Get returns the value at a path such as "input.items.0", as nil, a bool, an
// int, a float64, a string, an []any or a map[string]any.
func (s Scope) Get(path string) any {
	v, _, _ := value.Plain(s.env.Lookup(strings.Split(path, "."))) // past the size limit it is nil
	return v
}

// Log adds a line to the node's span, if the iteration is observed.
func (s Scope) Log(message string) {
	if f, ok := s.env.(*frame); ok && f.span != nil {
		f.span.Logs = append(f.span.Logs, Log{At: f.now() + f.spent, Message: message})
	}
}

// Spend makes a Step take d longer on the run's clock, in place of work that would block.
func (s Scope) Spend(d time.Duration) {
	if f, ok := s.env.(*frame); ok {
		f.spent += d
	}
}
