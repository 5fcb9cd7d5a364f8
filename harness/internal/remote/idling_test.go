package remote

import (
	"testing"
	"time"
)

func TestIdlingIsLearntAndUnlearnt(t *testing.T) {
	const ms = time.Millisecond
	var i idling
	for _, step := range []struct {
		what  string
		see   func(time.Duration)
		after time.Duration
		idle  time.Duration
		stale bool
	}{
		{"nothing is known", i.sawReuse, 0, 500 * ms, false},
		{"one stray close", i.sawClose, 5 * ms, ms, true},
		{"an answer on a used connection", i.sawReuse, ms, 25 * ms, false},
		{"a keep-alive time", i.sawClose, 200 * ms, 190 * ms, true},
		{"an answer within it", i.sawReuse, 50 * ms, 190 * ms, true},
		{"the same", i.sawReuse, 50 * ms, 50 * ms, false},
		{"an answer beyond it", i.sawReuse, 300 * ms, 190 * ms, false},
	} {
		if step.see(step.after); i.tooLong(step.idle) != step.stale {
			t.Errorf("after %s, %v of idling is too long: %t", step.what, step.idle, !step.stale)
		}
	}
}
