package fold

import (
	"slices"
	"time"
)

// A queue under a steady load fills now and then, and its retries keep it full for a while. The calls in it share
// their luck, so counts alone would call that an incident. It is one only if it lasts or does harm.
const (
	longestFlurry    = 15 * time.Second
	longestWandering = 10 * time.Second
	harmlessLoss     = 0.02 // of the iterations that came due in it
)

func (s span) overlaps(other span) bool { return s.from < other.to && other.from < s.to }

func (s span) touches(episodes []episode) bool {
	return slices.ContainsFunc(episodes, func(e episode) bool { return s.overlaps(e.span) })
}

// setFlurriesAside does so in a run whose attempts fail at other times too.
func (f *finder) setFlurriesAside() {
	elsewhere := sumOf(f.loaded).refused
	for _, e := range f.refusals {
		elsewhere -= sumOf(f.during(e.span)).refused
	}
	if elsewhere == 0 {
		return
	}
	f.flurries = slices.DeleteFunc(slices.Clone(f.refusals), func(e episode) bool { return !f.isFlurry(e) })
	f.refusals = slices.DeleteFunc(f.refusals, f.isFlurry)
}

// isFlurry reports whether failures were brief, left most attempts answered, and were made good by retries.
func (f *finder) isFlurry(e episode) bool {
	cells := f.during(e.span)
	var failing time.Duration // a few flurries can make one episode, with calm between them
	for i := range cells {
		if cells[i].refused > 0 {
			failing += f.width()
		}
	}
	if failing > longestFlurry || e.touches(f.busy) {
		return false
	}
	sum := sumOf(cells)
	return 2*sum.refused < sum.judged && float64(sum.lost) <= harmlessLoss*float64(sum.due)
}

// isWandering reports whether slowness is brief, and either mild or from the retries of a flurry.
func (f *finder) isWandering(e episode) bool {
	if e.to-e.from >= longestWandering || e.touches(f.busy) {
		return false
	}
	sum := sumOf(f.during(e.span))
	return sum.typical() < 2*f.slow || e.touches(f.flurries)
}
