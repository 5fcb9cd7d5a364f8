// Package script compiles the templates and expressions of a scenario. Both
// read their surroundings through paths that are known at compile time, so a
// scenario can check them before any traffic and decode only what they name.
package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A Path is a root's name, then members' names and list indexes.
type Path []string

// An Env is what a program reads.
type Env interface {
	// Lookup returns the value at the path, or nil.
	Lookup(Path) any
	// Hold is told about how many bytes a new value takes. Its error fails the program.
	Hold(bytes int) error
}

// A Program is a compiled template or expression. It is safe for concurrent use.
type Program struct {
	Reads []Path
	// Guarded says that it allows for what is missing, with ??, ?., nil or in.
	Guarded bool
	Run     func(Env) (any, error)
}

var hole = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

// Template compiles JSON in whose strings each {{path}} is filled in. A string
// that is one hole yields the value itself.
func Template(json string, roots []string) (*Program, error) {
	t := templater{roots: roots}
	run := t.value(&value.Raw{JSON: json})
	return &Program{Reads: t.reads, Run: run}, t.err
}

type templater struct {
	roots []string
	reads []Path
	err   error
}

type runner = func(Env) (any, error)

func (t *templater) value(v any) runner {
	switch v := v.(*value.Raw).Expand().(type) {
	case string:
		return t.text(v)
	case []any:
		return t.members(v, func(values []any) any { return values })
	case *value.Object:
		return t.members(v.Values, func(values []any) any { return &value.Object{Keys: v.Keys, Values: values} })
	default:
		return func(Env) (any, error) { return v, nil }
	}
}

func (t *templater) members(members []any, wrap func([]any) any) runner {
	runs := make([]runner, len(members))
	for i, m := range members {
		runs[i] = t.value(m)
	}
	return func(env Env) (_ any, err error) {
		values := make([]any, len(runs))
		for i, run := range runs {
			if values[i], err = run(env); err != nil {
				return nil, err
			}
		}
		return wrap(values), env.Hold(24 * len(values))
	}
}

func (t *templater) text(text string) runner {
	var paths []Path
	for _, match := range hole.FindAllStringSubmatch(text, -1) {
		path := Path(strings.Split(match[1], "."))
		if !slices.Contains(t.roots, path[0]) && t.err == nil {
			t.err = fmt.Errorf("%q starts from the unknown name %q; %s", match[0], path[0], present.Suggest(path[0], t.roots))
		}
		paths = append(paths, path)
	}
	t.reads = append(t.reads, paths...)
	between := hole.Split(text, -1)
	switch {
	case len(paths) == 0:
		constant := any(text)
		return func(Env) (any, error) { return constant, nil }
	case len(paths) == 1 && between[0] == "" && between[1] == "":
		return func(env Env) (any, error) { return env.Lookup(paths[0]), nil }
	}
	return func(env Env) (_ any, err error) {
		filled := append(make([]byte, 0, 2*len(text)), between[0]...)
		for i, path := range paths {
			if filled, err = value.AppendText(filled, env.Lookup(path)); err != nil {
				return nil, err
			}
			filled = append(filled, between[i+1]...)
		}
		return string(filled), env.Hold(len(filled))
	}
}
