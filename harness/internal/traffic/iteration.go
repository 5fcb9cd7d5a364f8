package traffic

import (
	"errors"
	"io"
	"slices"
	"sort"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
)

// Calls that an application makes in one tick reach a proxy one after another. They are replayed together if each
// came within tickGap of the last, and within tickLength of the first.
const (
	tickGap    = 2 * time.Millisecond
	tickLength = 5 * time.Millisecond
)

// An iteration is the calls that belonged together. One from a log of times has none. A replay does not change it.
type iteration struct {
	at    time.Duration
	steps []step
	ticks []tick
}

type step struct {
	Call
	logged *dispatch.Call // a case of a call log, whose state and labels are real
	next   []int          // the ticks that wait for it
}

// A tick is steps that are sent together, a while after the last of their parents has ended.
type tick struct {
	from, to int
	parents  int
	wait     time.Duration // from the iteration's start, if it has no parents
}

func (it *iteration) add(s step, joins bool) {
	n := len(it.steps)
	it.steps = append(it.steps, s)
	if joins {
		it.ticks[len(it.ticks)-1].to++
		return
	}
	t := tick{from: n, to: n + 1, wait: s.At - it.at}
	for _, id := range s.After {
		i := sort.Search(n, func(i int) bool { return it.steps[i].ID >= id })
		if i < n && it.steps[i].ID == id {
			it.steps[i].next = append(it.steps[i].next, len(it.ticks))
			t.parents, t.wait = t.parents+1, s.Think
		}
	}
	it.ticks = append(it.ticks, t)
}

func (it *iteration) inLastTick(c *Call) bool {
	if len(it.steps) == 0 {
		return false
	}
	first, last := &it.steps[it.ticks[len(it.ticks)-1].from], &it.steps[len(it.steps)-1]
	return slices.Equal(c.After, first.After) && c.At-last.At <= tickGap && c.At-first.At <= tickLength
}

// group yields a capture's iterations in the order in which they began. It holds only those of the last span.
func group(r *Reader, span time.Duration, yield func(*iteration) bool) error {
	var queue []*iteration
	open := map[int64]*iteration{}
	for {
		c, err := r.Next()
		ended := errors.Is(err, io.EOF)
		if err != nil && !ended {
			return err
		}
		for len(queue) > 0 && (ended || c.At-queue[0].at > span) {
			it := queue[0]
			queue[0], queue = nil, queue[1:]
			name := it.steps[0].Iteration
			if open[name] == it {
				delete(open, name)
			}
			if !yield(it) {
				return nil
			}
		}
		if ended {
			return nil
		}
		it := open[c.Iteration]
		if it == nil || len(it.steps) == MaxCalls {
			it = &iteration{at: c.At}
			open[c.Iteration], queue = it, append(queue, it)
		}
		it.add(step{Call: c}, it.inLastTick(&c))
	}
}
