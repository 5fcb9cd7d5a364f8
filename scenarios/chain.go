package scenarios

import "strconv"

// A Chain runs its steps in turn, each on the output of the one before.
type Chain struct {
	ID, Title string
	Steps     []Node
}

func (ch *Chain) compile(c *compiler, n *node) {
	n.name("chain", ch.ID, ch.Title)
	if len(ch.Steps) == 0 {
		c.fail(n, in("steps"), "it needs steps")
	}
	for i, step := range ch.Steps {
		c.child(n, strconv.Itoa(i), step, "steps", strconv.Itoa(i))
	}
	n.start = func(f *frame) { f.enter(n.children[0], f.input) }
	n.resume = func(f, child *frame) {
		next := child.node.index + 1
		if next < len(n.children) {
			f.enter(n.children[next], child.output)
		} else {
			f.finish(child.output)
		}
	}
}
