package scenarios

import (
	"cmp"
	"time"

	"github.com/jevprobe/probe/internal/setting"
)

// maxWait bounds a wait, so that no sum of them overflows the clock.
const maxWait = 24 * time.Hour

// A Wait stands for the application's time between calls. It outputs its input.
type Wait struct {
	ID, Title string
	For       time.Duration
	// Spread, if set, adds a time drawn evenly from zero up to it.
	Spread *time.Duration
}

func (w *Wait) names() (kind, id, title string) { return "wait", w.ID, w.Title }

func (w *Wait) compile(c *compiler, n *node) behaviour {
	b := &wait{least: w.For}
	if w.Spread != nil {
		c.used[setting.Spread], b.spread = true, *cmp.Or(c.options.Spread, w.Spread)
	}
	if min(b.least, b.spread) < 0 || max(b.least, b.spread) > maxWait {
		c.fail(n, nil, "for and spread are each from 0 to %v", maxWait)
	}
	return b
}

type wait struct {
	plain
	least, spread time.Duration
}

func (w *wait) start(f *frame) {
	f.after(w.least+time.Duration(f.luck().For("wait").Uniform()*float64(w.spread)), func() { f.finish(f.input) })
}
