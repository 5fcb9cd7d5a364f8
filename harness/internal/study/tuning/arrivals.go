package tuning

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/record"
)

// arrivals counts the iterations that come due in each stretch as long as an outage.
type arrivals struct {
	last      time.Duration
	stretches []stretch
}

type stretch struct {
	from time.Duration
	due  int
}

func (a *arrivals) Add(e record.Event) {
	if e.IterationStart == nil {
		return
	}
	a.last = e.IterationStart.Due
	if len(a.stretches) == 0 || a.last >= a.stretches[len(a.stretches)-1].from+outageLength {
		a.stretches = append(a.stretches, stretch{from: a.last})
	}
	a.stretches[len(a.stretches)-1].due++
}

func busier(a, b stretch) int { return cmp.Compare(b.due, a.due) }

// outageFrom is the busiest time that leaves some load for after the outage.
func (a *arrivals) outageFrom() time.Duration {
	if len(a.stretches) == 0 {
		return 0
	}
	return max(min(slices.MinFunc(a.stretches, busier).from, a.last-2*outageLength), 0)
}
