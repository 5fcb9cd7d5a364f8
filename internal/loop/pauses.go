package loop

import (
	"slices"
	"sync"
	"time"
)

// The loop can tell how much of the time that passes is the process's own doing.
// On the virtual clock none is.

const (
	pulse = 25 * time.Millisecond
	// A process that misses a whole pulse was not running: stopped, frozen or starved of CPU.
	shortestPause = 2 * pulse
	// longestCatchUp bounds how long it takes, after a pause, to read what came during it.
	longestCatchUp = 250 * time.Millisecond
	keptPauses     = 256
)

// A pause is a stretch in which no goroutine of the process ran.
type pause struct{ from, to time.Time }

// within is how much of the pause lies between two instants.
func (p pause) within(from, to time.Time) time.Duration {
	return max(0, min(p.to.Sub(p.from), p.to.Sub(from), to.Sub(p.from), to.Sub(from)))
}

// hides reports whether input that was read at this instant may have come during the pause.
func (p pause) hides(read time.Time) bool {
	return read.Sub(p.to) <= min(p.to.Sub(p.from), longestCatchUp)
}

// A pauseLog finds pauses as gaps between signs of life.
type pauseLog struct {
	mu     sync.Mutex
	alive  time.Time // the last sign of life; zero until the log is kept
	latest []pause   // oldest first
	total  time.Duration
}

// keep gives signs of life until stop is closed.
func (g *pauseLog) keep(stop <-chan struct{}) {
	g.alive = time.Now()
	go func() {
		ticker := time.NewTicker(pulse)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				g.mu.Lock()
				g.notice(time.Now())
				g.mu.Unlock()
			case <-stop:
				return
			}
		}
	}()
}

// notice takes a sign of life. Whoever asks about pauses gives one first, since it may be the first to run after one.
func (g *pauseLog) notice(now time.Time) {
	if g.alive.IsZero() || now.Before(g.alive) {
		return
	}
	gap := now.Sub(g.alive)
	if gap >= shortestPause {
		if len(g.latest) == keptPauses {
			g.latest = slices.Delete(g.latest, 0, 1)
		}
		g.latest = append(g.latest, pause{g.alive, now})
		g.total += gap
	}
	g.alive = now
}

// sum adds up the pauses between two instants. With hiding set, it takes only those that hide input read at the second.
func (g *pauseLog) sum(from, to time.Time, hiding bool) (sum time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.notice(to)
	for _, p := range slices.Backward(g.latest) {
		if p.to.Before(from) {
			break
		}
		if !hiding || p.hides(to) {
			sum += p.within(from, to)
		}
	}
	return sum
}

// WatchPauses makes the loop notice when the whole process does not run. Call it once, before Run.
func (l *Loop) WatchPauses() {
	if l.alarm != nil {
		l.pauses.keep(l.closed)
	}
}

// Paused is how long the process did not run between two instants, neither of them in the future.
func (l *Loop) Paused(from, to time.Duration) time.Duration {
	if l.alarm == nil || to <= from {
		return 0
	}
	return l.pauses.sum(l.epoch.Add(from), l.epoch.Add(to), false)
}

// PausedInAll is how long the process has not run since WatchPauses.
func (l *Loop) PausedInAll() time.Duration {
	l.pauses.mu.Lock()
	defer l.pauses.mu.Unlock()
	return l.pauses.total
}

// Waited is how much of the time from an instant to now this turn's event spent waiting for the process.
// Input that is read just after a pause may have come at any time in it, so all of that counts.
func (l *Loop) Waited(since, now time.Duration) time.Duration {
	if l.came.IsZero() {
		return 0
	}
	came := l.came.Sub(l.epoch)
	if came < since {
		return max(now-since, 0)
	}
	return max(now-came, 0) + l.pauses.sum(l.epoch.Add(since), l.came, true)
}

// Due is Now, less the time by which this turn's timer fired late. Work that follows
// from a timer is due then, so that the lateness is neither lost nor passed on.
func (l *Loop) Due() time.Duration { return l.Now() - l.overdue }

// Timeout runs fn once the process has run for d since the instant from. What had
// been posted by then runs first, so a reply that was only waiting for the loop is in time.
func (l *Loop) Timeout(from, d time.Duration, fn func()) *Timer {
	var t *Timer
	check := func() {
		now := l.Now()
		end := from + d + l.Paused(from, now)
		switch {
		case t.stopped:
		case end > now:
			l.set(t, end)
		default:
			fn()
		}
	}
	t = l.At(from+d, func() { l.PostSince(l.came, check) })
	return t
}
