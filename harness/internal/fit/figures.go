package fit

import (
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// Figures describe the calls that ran to their end.
type Figures struct {
	Calls             int64
	Success, FirstTry stats.Bounded
	Latency           stats.Distribution // of the calls that are ok
}

type tally struct {
	calls, firstTry int64
	latency         stats.Histogram
}

func (t *tally) add(ok bool, latency time.Duration, attempts int) {
	t.calls++
	if ok {
		t.latency.Add(latency)
	}
	if ok && attempts == 1 {
		t.firstTry++
	}
}

func (t *tally) figures() Figures {
	share := func(hits int64) stats.Bounded { return stats.Proportion(float64(hits), float64(t.calls)) }
	return Figures{Calls: t.calls, Success: share(t.latency.Count()), FirstTry: share(t.firstTry),
		Latency: t.latency.Distribution()}
}
