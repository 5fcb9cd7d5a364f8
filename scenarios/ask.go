package scenarios

import (
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/jev"
)

// An Ask makes one call, and outputs the answers by question id.
type Ask struct {
	ID, Title string
	Questions jev.Questions // none for the case's own
	State     Code          // nil for the input
	Model     string        // empty for the run's
}

func (a *Ask) compile(c *compiler, n *node) {
	n.name("ask", a.ID, a.Title)
	q := c.query(n, a.Questions, a.Model, "questions")
	q.state = c.code(n, a.State, nodeRoots, "state")
	if len(a.Questions) == 0 {
		q.questions = nil
	}
	n.recorded = false // its call says it all
	n.answered = func(f *frame, _ *dispatch.Result) { f.finish(&f.call.answers) }
}
