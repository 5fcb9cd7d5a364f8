package loop

import "time"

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
	l.timers = append(l.timers, nil)
	l.timers.settle(t, len(l.timers)-1)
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
		t.loop.timers.remove(t)
	}
}

// A timerHeap has the next timer first. Through container/heap, it took 7% of a simulation.
type timerHeap []*Timer

func (t *Timer) before(other *Timer) bool {
	return t.at < other.at || t.at == other.at && t.sequence < other.sequence
}

func (h *timerHeap) remove(t *Timer) {
	last := len(*h) - 1
	moved := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	if moved != t {
		h.settle(moved, t.index)
	}
	t.index = -1
}

// settle fills the gap at i with t, after moving the gap down or up to where t belongs.
func (h timerHeap) settle(t *Timer, i int) {
	for child := 2*i + 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		h[i], h[child].index, i = h[child], i, child
	}
	for parent := (i - 1) / 2; i > 0 && t.before(h[parent]); parent = (i - 1) / 2 {
		h[i], h[parent].index, i = h[parent], i, parent
	}
	h[i], t.index = t, i
}
