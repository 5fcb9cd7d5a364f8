package loop

import (
	"container/heap"
	"time"
)

// A Timer is a callback that is waiting for its instant.
type Timer struct {
	loop     *Loop
	fn       func()
	at       time.Duration
	sequence uint64
	index    int // in the heap; -1 once fired or stopped
	stopped  bool
}

// At runs fn in a turn of its own at the instant t, or as soon after it as it
// can. Timers for one instant fire in the order in which they were set.
func (l *Loop) At(t time.Duration, fn func()) *Timer {
	timer := &Timer{loop: l, fn: fn}
	l.set(timer, t)
	return timer
}

func (l *Loop) set(t *Timer, at time.Duration) {
	l.sequence++
	t.at, t.sequence = at, l.sequence
	heap.Push(&l.timers, t)
}

// After is At, counted from now.
func (l *Loop) After(d time.Duration, fn func()) *Timer {
	return l.At(l.Now()+d, fn)
}

// Stop keeps the timer from firing. It does nothing to a nil, fired or stopped timer.
func (t *Timer) Stop() {
	if t == nil {
		return
	}
	t.stopped = true
	if t.index >= 0 {
		heap.Remove(&t.loop.timers, t.index)
	}
}

type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	if h[i].at != h[j].at {
		return h[i].at < h[j].at
	}
	return h[i].sequence < h[j].sequence
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(x any) {
	t := x.(*Timer)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last], t.index = nil, -1
	*h = (*h)[:last]
	return t
}
