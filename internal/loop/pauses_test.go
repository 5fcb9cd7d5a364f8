package loop

import (
	"testing"
	"time"
)

func TestPausesAreGapsBetweenSignsOfLife(t *testing.T) {
	const ms = time.Millisecond
	start := time.Now()
	at := func(n time.Duration) time.Time { return start.Add(n * ms) }
	log := func(signs ...time.Duration) *pauseLog {
		g := &pauseLog{alive: start}
		for _, sign := range signs {
			g.notice(at(sign))
		}
		return g
	}
	for name, c := range map[string]struct {
		log      *pauseLog
		from, to time.Duration
		hiding   bool
		want     time.Duration
	}{
		"an even pulse":               {log(25, 50, 80), 0, 100, false, 0},
		"two gaps":                    {log(25, 125, 150, 1150), 0, 1160, false, 1100},
		"part of a gap":               {log(25, 125), 100, 130, false, 25},
		"a gap that is yet to be met": {log(25), 0, 2025, false, 2000},
		"read just after a gap":       {log(25, 125, 150), 0, 160, true, 100},
		"read long after a gap":       {log(25, 125, 150, 190, 230), 0, 260, true, 0},
		"not watched":                 {&pauseLog{}, 0, 1000, false, 0},
	} {
		if got := c.log.sum(at(c.from), at(c.to), c.hiding); got != c.want*ms {
			t.Errorf("%s: got %v, want %v", name, got, c.want*ms)
		}
	}
}
