package scenarios

import (
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/setting"
)

const (
	maxStepRetries = 100
	stepBackoff    = 100 * time.Millisecond
	maxStepBackoff = 2 * time.Second
)

// A Step runs code and outputs its value.
type Step struct {
	ID, Title string
	Run       Code
	// Timeout bounds the time that one try spends through Scope.Spend. Zero is no limit.
	Timeout time.Duration
	// Retries is how often a failed try is repeated: after 100 ms, doubling up to 2 s.
	Retries int
}

func (s *Step) compile(c *compiler, n *node) {
	n.name("step", s.ID, s.Title)
	code := s.Run
	switch {
	case code == nil:
		c.fail(n, nil, "it needs code to run")
	case s.Timeout < 0:
		c.fail(n, in("timeoutMs"), "the timeout is negative")
	case c.unbound(code):
		c.note("the step %q is not bound (%s), so it passes its input on", code, setting.Bind)
		code = Template("{{input}}")
	}
	within(c, n, s.Retries, 0, maxStepRetries, "retries")
	run, own := c.code(n, code, nodeRoots, "run"), *s
	n.start = func(f *frame) {
		f.spent = 0
		output, err := run.Run(f)
		switch {
		case own.Timeout > 0 && f.spent > own.Timeout:
			f.after(own.Timeout, func() { own.failed(f, ending.StepTimeout, "no result within "+own.Timeout.String()) })
		case err != nil:
			f.after(f.spent, func() { own.failed(f, ending.BadCode, err.Error()) })
		case f.spent > 0:
			f.after(f.spent, func() { f.finish(output) })
		default:
			f.finish(output)
		}
	}
}

func (s *Step) failed(f *frame, cause, message string) {
	if f.count == s.Retries {
		f.fail(cause, message)
		return
	}
	delay := min(stepBackoff<<min(f.count, 5), maxStepBackoff)
	f.count++
	if f.span != nil {
		f.span.Retries = append(f.span.Retries, dispatch.Retry{At: f.now(), Attempt: f.count, Delay: delay, Cause: cause,
			Message: message})
	}
	f.after(delay, func() { f.node.start(f) })
}
