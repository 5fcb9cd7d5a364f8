package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/record"
)

// leastLateness is more than a machine at ease ever shows.
const leastLateness = 10 * time.Millisecond

// A span is a stretch of the run.
type span struct{ from, to time.Duration }

func (s *Sample) noteLateness(c *record.Call) {
	for _, late := range []span{{c.Due, c.Due + c.Late - c.Unread}, {c.End - c.Unread, c.End}} {
		if late.to-late.from > leastLateness {
			s.late = append(s.late, late)
		}
	}
}

// blur marks the attempts that met a lateness of over a tenth of their time. A starved machine holds up all
// that is in flight and then lets it go at once, which looks like the target's queue. If too few would be left
// to fit, it marks none and reports false.
func (s *Sample) blur() (enoughLeft bool) {
	slices.SortFunc(s.late, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var merged []span
	for _, late := range s.late {
		last := len(merged) - 1
		if last >= 0 && late.from <= merged[last].to {
			merged[last].to = max(merged[last].to, late.to)
		} else {
			merged = append(merged, late)
		}
	}
	blurred := where(s.attempts, func(a *attempt) bool {
		i, _ := slices.BinarySearchFunc(merged, a.arrival, func(s span, at time.Duration) int {
			return cmp.Compare(s.to, at)
		})
		for ; i < len(merged) && merged[i].from <= a.end; i++ {
			if merged[i].to-merged[i].from > (a.end-a.arrival)/10 {
				return true
			}
		}
		return false
	})
	fitted := func(a *attempt) bool { return answered(a) && !a.heldOut }
	if 2*len(where(blurred, fitted)) >= len(where(s.attempts, fitted)) {
		return false
	}
	for _, a := range blurred {
		a.blurred = true
	}
	return true
}
