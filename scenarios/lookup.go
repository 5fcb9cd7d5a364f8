package scenarios

import (
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// Lookup implements script.Env.
func (f *frame) Lookup(path script.Path) any {
	switch path[0] {
	case "input":
		return value.At(f.input, path[1:])
	case "run":
		return value.At(&f.it.raw, path[1:])
	case "branches":
		return value.At(f.work, path[1:])
	case "results":
		return f.it.results.at(path[1:])
	}
	return f.it.answers.at(path[1:])
}

// A kept holds what code may read, by node id.
type kept map[string]any

func (k kept) at(path []string) any {
	if len(path) > 0 {
		return value.At(k[path[0]], path[1:])
	}
	return value.Sorted(k)
}

func (k *kept) keep(id string, v any) {
	if *k == nil {
		*k = kept{}
	}
	(*k)[id] = v
}
