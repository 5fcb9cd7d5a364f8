package scenarios

import (
	"cmp"

	"github.com/jevprobe/probe/scenarios/internal/script"
)

// An Emit outputs a value.
type Emit struct {
	ID, Title string
	Value     Code // nil for null
}

func (e *Emit) names() (kind, id, title string) { return "emit", e.ID, e.Title }

func (e *Emit) compile(c *compiler, n *node) behaviour {
	return &emit{value: c.code(n, cmp.Or[Code](e.Value, JSON("null")), nodeRoots, "value")}
}

type emit struct {
	plain
	value *script.Program
}

func (e *emit) start(f *frame) {
	if output, ok := f.run(e.value); ok {
		f.finish(output)
	}
}
