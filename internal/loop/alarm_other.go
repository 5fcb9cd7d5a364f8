//go:build !linux

package loop

import (
	"math"
	"time"
)

// An alarm is one of Go's timers, which may be a millisecond late.
type alarm struct{ timer *time.Timer }

func newAlarm(ring func()) (*alarm, error) {
	return &alarm{time.AfterFunc(math.MaxInt64, ring)}, nil
}

func (a *alarm) set(d time.Duration) { a.timer.Reset(d) }

func (a *alarm) close() { a.timer.Stop() }
