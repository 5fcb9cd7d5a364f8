package scenarios

import "cmp"

// An Emit outputs a value.
type Emit struct {
	ID, Title string
	Value     Code // nil for null
}

func (e *Emit) compile(c *compiler, n *node) {
	n.name("emit", e.ID, e.Title)
	value := c.code(n, cmp.Or[Code](e.Value, JSON("null")), nodeRoots, "value")
	n.start = func(f *frame) { f.finishWith(value) }
}
