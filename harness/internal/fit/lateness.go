package fit

import (
	"sort"
	"time"

	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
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

// leaveOutLate blurs the attempts that met a lateness of over a tenth of their time. A starved machine holds up all
// that is in flight and then lets it go at once, which looks like the target's queue.
func (f *fitter) leaveOutLate(s *Sample) {
	var merged []span
	for _, late := range sortBy(s.late, func(s span) time.Duration { return s.from }) {
		last := len(merged) - 1
		if last >= 0 && late.from <= merged[last].to {
			merged[last].to = max(merged[last].to, late.to)
		} else {
			merged = append(merged, late)
		}
	}
	blurred := where(s.attempts, func(a *attempt) bool {
		i := sort.Search(len(merged), func(i int) bool { return merged[i].to >= a.arrival })
		for ; i < len(merged) && merged[i].from <= a.end; i++ {
			if merged[i].to-merged[i].from > (a.end-a.arrival)/10 {
				return true
			}
		}
		return false
	})
	fitted := func(a *attempt) bool { return answered(a) && !a.heldOut }
	if 2*countOf(blurred, fitted) >= countOf(s.attempts, fitted) {
		f.doubt("probe itself ran late during most attempts, so their times are not the target's")
		return
	}
	for _, a := range blurred {
		a.blurred = true
	}
	sharp := where(f.attempts, func(a *attempt) bool { return !a.blurred })
	if len(sharp) < len(f.attempts) {
		f.assume("Probe itself ran late during %s, whose times are left out.",
			present.Counted(len(f.attempts)-len(sharp), "attempt"))
		f.profile.Range.InFlight = measured.RangeOf("", slice.Map(sharp, measuredOf)).InFlight
	}
}
