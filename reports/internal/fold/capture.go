package fold

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// windows leave out 0: calls of one tick reach a proxy a millisecond or so apart.
var windows = [...]time.Duration{2 * time.Millisecond, 5 * time.Millisecond, 10 * time.Millisecond,
	20 * time.Millisecond, 50 * time.Millisecond}

// captureFold puts an application's calls through a batcher for each window.
type captureFold struct {
	counts   summary.Capture
	batched  int64
	batchers []*dispatch.Rehearsal
	open     map[int64]*openIteration
}

// An openIteration is one whose end a capture has yet to write, as it waits a while for further calls.
type openIteration struct {
	record.Iteration
	calls int // that have not ended
}

func (f *captureFold) endCall(c *record.Call) {
	it := f.open[c.Iteration]
	if it == nil {
		return
	}
	it.calls--
	it.End = max(it.End, c.End)
	if c.Outcome != record.OK && it.Outcome == record.OK {
		it.Outcome, it.Cause, it.Node = record.Failed, c.Cause, c.Node
	}
}

// endQuiet ends the iterations of a killed capture whose calls had all ended.
func (f *Fold) endQuiet() {
	for _, id := range slices.Sorted(maps.Keys(f.capture.open)) {
		it := f.capture.open[id]
		if it.calls == 0 {
			f.endIteration(&it.Iteration)
		}
	}
}

func (f *captureFold) add(c *record.CallStart) {
	if c.Seen == nil {
		return
	}
	if f.open[c.Iteration] == nil {
		it := record.Iteration{ID: c.Iteration, Due: c.Due, Outcome: record.OK}
		store(&f.open, c.Iteration, &openIteration{Iteration: it})
	}
	f.open[c.Iteration].calls++
	if c.Seen.Grouped {
		f.counts.Grouped++
	}
	if c.Seen.Questions == 0 {
		f.counts.Unreadable++
		return
	}
	if c.Seen.Questions > 1 {
		f.counts.Several++
	}
	f.batched++
	subject := c.Seen.Subject + " " + strconv.Itoa(c.Seen.Turn)
	for i, window := range windows {
		if i == len(f.batchers) {
			f.batchers = append(f.batchers, dispatch.NewRehearsal(window))
		}
		f.batchers[i].Ask(c.Due, subject, c.Seen.Questions)
	}
}

func (f *captureFold) summary(run *record.Capture, end *record.End) *summary.Capture {
	if run == nil {
		return nil
	}
	c := f.counts
	c.GroupBy, c.Windows = run.GroupBy, []summary.Window{}
	if end != nil {
		c.Other, c.Missed = end.Other, end.Missed
	}
	for i, batcher := range f.batchers {
		requests := batcher.Requests()
		c.Windows = append(c.Windows, summary.Window{
			Length: figure.Millis(windows[i]), Requests: requests + c.Unreadable, Saved: f.batched - requests,
		})
	}
	return &c
}
