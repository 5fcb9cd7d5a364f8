package loop

import "time"

// Advance runs a virtual loop up to t, for a caller that brings its own events in place of calling Run.
func (l *Loop) Advance(t time.Duration) {
	l.turn(func() {})
	for len(l.timers) > 0 && l.timers[0].at <= t {
		l.virtual = max(l.virtual, l.timers[0].at)
		l.fireTimer()
	}
	l.virtual = max(l.virtual, t)
}
