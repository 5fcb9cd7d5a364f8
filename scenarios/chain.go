package scenarios

import "strconv"

// A Chain runs its steps in turn, each on the output of the one before.
type Chain struct {
	ID, Title string
	Steps     []Node
}

func (ch *Chain) names() (kind, id, title string) { return "chain", ch.ID, ch.Title }

func (ch *Chain) compile(c *compiler, n *node) behaviour {
	if len(ch.Steps) == 0 {
		c.fail(n, in("steps"), "it needs steps")
	}
	for i, step := range ch.Steps {
		c.child(n, strconv.Itoa(i), step, "steps", strconv.Itoa(i))
	}
	return &chain{}
}

type chain struct{ plain }

func (*chain) start(f *frame) { f.enter(f.node.children[0], f.input) }

func (*chain) resume(f, child *frame) {
	next := child.node.index + 1
	if next < len(f.node.children) {
		f.enter(f.node.children[next], child.output)
	} else {
		f.finish(child.output)
	}
}
