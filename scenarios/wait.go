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

func (w *Wait) compile(c *compiler, n *node) {
	n.name("wait", w.ID, w.Title)
	least, spread := w.For, time.Duration(0)
	if w.Spread != nil {
		c.used[setting.Spread], spread = true, *cmp.Or(c.options.Spread, w.Spread)
	}
	if min(least, spread) < 0 || max(least, spread) > maxWait {
		c.fail(n, nil, "for and spread are each from 0 to %v", maxWait)
	}
	n.start = func(f *frame) {
		f.after(least+time.Duration(f.luck().For("wait").Uniform()*float64(spread)), func() { f.finish(f.input) })
	}
}
