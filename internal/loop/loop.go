// Package loop is a single-threaded event loop on a real or a virtual clock.
//
// A turn is one event and all that it triggers at once. The two clocks differ
// only when there is nothing to do: the real one sleeps until the next event
// and the virtual one jumps to it. The package does no I/O for its callers;
// that happens on other goroutines and comes back through [Loop.Post].
package loop

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Loop runs callbacks one at a time. Post and PostSince may be called from any
// goroutine, and so may Now on the real clock. Everything else belongs to the loop's
// own callbacks, or to its creator before Run.
type Loop struct {
	epoch   time.Time
	alarm   *alarm        // nil on the virtual clock
	alarmAt time.Duration // when the alarm was last set to ring
	rings   atomic.Uint64
	streak  int // timers fired since the loop last waited
	virtual time.Duration

	timers   timerHeap
	sequence uint64
	deferred []func()
	stopped  bool

	came    time.Time     // when this turn's event was ready; zero on the virtual clock and outside a turn
	overdue time.Duration // by how much this turn's timer fired late
	pauses  pauseLog
	closed  chan struct{}
	closing sync.Once

	mu      sync.Mutex
	inbox   []post
	pending atomic.Bool // inbox is not empty
	wake    chan struct{}
	posted  []post // taken from inbox, and run up to next
	next    int
}

type post struct {
	fn   func()
	came time.Time
}

// NewVirtual returns a loop whose clock starts at zero and jumps from event to event.
func NewVirtual() *Loop {
	return &Loop{wake: make(chan struct{}, 1)}
}

// NewReal returns a loop whose clock starts at zero, now. The caller must
// call Run or Close, to release its timer.
func NewReal() (*Loop, error) {
	l := NewVirtual()
	var err error
	l.alarm, err = newAlarm(l.ring)
	if err != nil {
		return nil, fmt.Errorf("creating a timer: %w", err)
	}
	l.closed = make(chan struct{})
	l.epoch, l.alarmAt = time.Now(), math.MaxInt64 // not zero, which SetZero may put in the future
	return l, nil
}

// Now is the time since the loop was made.
func (l *Loop) Now() time.Duration {
	if l.alarm == nil {
		return l.virtual
	}
	return time.Since(l.epoch)
}

// SetZero moves the real clock's zero to the instant t, so that set-up does not
// count as part of a run. Call it before anything has read the clock.
func (l *Loop) SetZero(t time.Time) {
	now := time.Now()
	l.epoch = now.Add(t.Sub(now)) // keeps the monotonic reading, which t may lack
}

// Defer runs fn at the end of this turn, after those deferred before it.
func (l *Loop) Defer(fn func()) {
	l.deferred = append(l.deferred, fn)
}

// Post runs fn in a turn of its own. It never blocks; after Stop, fn is not run.
func (l *Loop) Post(fn func()) { l.PostSince(time.Now(), fn) }

// PostSince is Post for input that came earlier, and has been worked on since.
func (l *Loop) PostSince(came time.Time, fn func()) {
	l.mu.Lock()
	l.inbox = append(l.inbox, post{fn, came})
	first := !l.pending.Swap(true)
	l.mu.Unlock()
	if first {
		l.rouse()
	}
}

// Stop makes Run return when this turn ends.
func (l *Loop) Stop() { l.stopped = true }

// Run runs turns until Stop. On the virtual clock it also returns when no event is left.
func (l *Loop) Run() {
	defer l.Close()
	l.turn(func() {})
	for !l.stopped {
		// Timers and posts take turns, so that neither can starve the other.
		fired := l.fireTimer()
		if !l.stopped && !l.runPost() && !fired {
			l.idle()
		}
		if fired && l.alarm != nil {
			l.streak++
			if l.streak == longestStreak {
				l.breathe()
			}
		}
	}
}

// Close releases a loop that may not have been run. Closing again does nothing.
func (l *Loop) Close() {
	if l.alarm != nil {
		l.alarm.close()
		l.closing.Do(func() { close(l.closed) })
	}
}

func (l *Loop) turn(fn func()) {
	fn()
	for i := 0; i < len(l.deferred); i++ { // the list may grow meanwhile
		l.deferred[i]()
	}
	clear(l.deferred)
	l.deferred = l.deferred[:0]
	l.came, l.overdue = time.Time{}, 0
}

func (l *Loop) fireTimer() bool {
	if len(l.timers) == 0 {
		return false
	}
	timer, now := l.timers[0], l.Now()
	if timer.at > now {
		return false
	}
	if l.alarm != nil {
		l.came, l.overdue = l.epoch.Add(timer.at), now-timer.at
	}
	l.timers.remove(timer)
	l.turn(timer.fn)
	return true
}

func (l *Loop) runPost() bool {
	if l.next == len(l.posted) {
		if !l.pending.Load() {
			return false
		}
		l.mu.Lock()
		l.posted, l.inbox, l.next = l.inbox, l.posted[:0], 0
		l.pending.Store(false)
		l.mu.Unlock()
	}
	p := l.posted[l.next]
	l.posted[l.next] = post{}
	l.next++
	if l.alarm != nil {
		l.came = p.came
	}
	l.turn(p.fn)
	return true
}

func (l *Loop) idle() {
	switch {
	case l.alarm != nil:
		l.sleep()
	case len(l.timers) > 0:
		l.virtual = l.timers[0].at
	default:
		l.stopped = true
	}
}

func (l *Loop) sleep() {
	if len(l.timers) > 0 {
		// An alarm that rings too early costs one empty wake-up, which is
		// cheaper than a system call each time that a timeout is stopped.
		at, now := l.timers[0].at, l.Now()
		if at < l.alarmAt || l.alarmAt <= now {
			l.alarmAt = at
			l.alarm.set(max(at-now, 1))
		}
	}
	<-l.wake
	l.streak = 0
	if l.pending.Load() {
		runtime.Gosched() // others that are ready post too, and like work is cheaper in a row
	}
}

// longestStreak is how many timers may fire before a loop that is behind looks at the network.
const longestStreak = 32

// breathe lets the goroutines run whose input has come, and takes what they post.
// Otherwise a loop that is behind would leave replies unread, open a connection
// for each new request, and so fall further behind. Only waiting makes Go poll.
func (l *Loop) breathe() {
	rings := l.rings.Load()
	l.streak, l.alarmAt = 0, math.MaxInt64
	l.alarm.set(1)
	for l.rings.Load() == rings {
		<-l.wake
	}
	runtime.Gosched()
	l.mu.Lock()
	waiting := len(l.posted) - l.next + len(l.inbox)
	l.mu.Unlock()
	for ; waiting > 0 && !l.stopped; waiting-- {
		l.runPost()
	}
}

func (l *Loop) ring() {
	l.rings.Add(1)
	l.rouse()
}

func (l *Loop) rouse() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Advance runs a virtual loop up to t, for a caller that brings its own events in place of calling Run.
func (l *Loop) Advance(t time.Duration) {
	l.turn(func() {})
	for len(l.timers) > 0 && l.timers[0].at <= t {
		l.virtual = max(l.virtual, l.timers[0].at)
		l.fireTimer()
	}
	l.virtual = max(l.virtual, t)
}
