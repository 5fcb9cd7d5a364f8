package loop

import "time"

// The loop can tell how much of the time that passes is the process's own doing.
// On the virtual clock none is.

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
