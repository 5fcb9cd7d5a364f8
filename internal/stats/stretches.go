package stats

import "math/bits"

// stretchCount is the most stretches that a run is cut into. It has over half as many.
const stretchCount = 128

// A row is a count for each stretch.
type row [stretchCount]uint32

// Stretches counts events by class, and by the stretch of a run in which they fall. Stretches merge in pairs
// as the run grows, so memory stays flat, and the order of the events does not matter. The zero value is ready.
type Stretches struct {
	doublings int
	classes   []*row // nil for a class with no event
	spare     []*row
}

// Add counts an event at a position in the run, such as its due time. Classes are small numbers from 0.
func (s *Stretches) Add(class int, position int64) {
	stretch := uint64(max(position, 0)) >> s.doublings
	if stretch >= stretchCount {
		times := bits.Len64(stretch / stretchCount)
		s.double(times)
		stretch >>= times
	}
	if class >= len(s.classes) || s.classes[class] == nil {
		s.row(class)
	}
	s.classes[class][stretch]++
}

func (s *Stretches) row(class int) *row {
	if class >= len(s.classes) {
		s.classes = append(s.classes, make([]*row, class+1-len(s.classes))...)
	}
	last := len(s.spare) - 1
	switch {
	case s.classes[class] != nil:
	case last >= 0:
		s.classes[class], s.spare = s.spare[last], s.spare[:last]
	default:
		// Rows of a round size would all compete for the same few places in the processor's cache.
		s.classes[class] = &new(struct {
			row
			_ [64]byte
		}).row
	}
	return s.classes[class]
}

// empty keeps the memory of the rows.
func (s *Stretches) empty() {
	for _, r := range s.classes {
		if r != nil {
			*r, s.spare = row{}, append(s.spare, r)
		}
	}
	s.doublings, s.classes = 0, s.classes[:0]
}

func (s *Stretches) double(times int) {
	s.doublings += times
	for _, r := range s.classes {
		if r != nil {
			narrow := *r
			*r = row{}
			r.add(&narrow, times)
		}
	}
}

// add takes in other, whose stretches are so many doublings narrower.
func (r *row) add(other *row, doublings int) {
	for i, count := range other {
		r[i>>doublings] += count
	}
}

func (r *row) sum() float64 {
	var total uint64
	for _, count := range r {
		total += uint64(count)
	}
	return float64(total)
}

func (s *Stretches) merge(other *Stretches) {
	if other.doublings > s.doublings {
		s.double(other.doublings - s.doublings)
	}
	for class, r := range other.classes {
		if r != nil {
			s.row(class).add(r, s.doublings-other.doublings)
		}
	}
}

// Effect is the design effect of the share that one class is of another: how many events are worth
// one that is independent. It is never below sharing, which is how many are known to share a fate.
func (s *Stretches) Effect(part, whole int, sharing float64) float64 {
	return designEffect(s.row(part), s.row(whole), sharing)
}
