package scenarios

import (
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// Lookup implements script.Env.
func (f *frame) Lookup(path script.Path) any {
	var root any
	switch path[0] {
	case "input":
		root = f.input
	case "run":
		root = &f.it.raw
	case "branches":
		root = f.work
	case "results":
		return lookupKept(f.kept().results, path[1:])
	case "answers":
		return lookupKept(f.kept().answers, path[1:])
	}
	return value.At(root, path[1:])
}

func lookupKept(kept map[string]any, path []string) any {
	if len(path) > 0 {
		return value.At(kept[path[0]], path[1:])
	}
	return value.Sorted(kept)
}

// A keep holds what code may read, by node id.
type keep struct{ results, answers map[string]any }

func (f *frame) kept() *keep {
	if f.it.keep == nil {
		f.it.keep = &keep{map[string]any{}, map[string]any{}}
	}
	return f.it.keep
}
