package fold

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// A slot holds the iterations that were due in one step of time.
type slot struct {
	index      int64
	due, ended int64
	ok         map[stats.Bucket]int64 // latencies of those that are ok or halted
}

// slots are the steps of time in which some iteration is unfinished, in order. Those with none due are left out.
type slots struct {
	width time.Duration
	open  []*slot
	next  int64 // all before this index have been taken
	spare []*slot
}

// find gives the place of the slot for a due time. One that comes late, as from a shard, joins the oldest.
func (s *slots) find(due time.Duration) (place int, index int64, found bool) {
	index = max(int64(due/s.width), s.next)
	place, found = slices.BinarySearchFunc(s.open, index, func(at *slot, index int64) int {
		return cmp.Compare(at.index, index)
	})
	return place, index, found
}

func (s *slots) start(due time.Duration) {
	place, index, found := s.find(due)
	if !found {
		if len(s.spare) == 0 {
			s.spare = append(s.spare, &slot{ok: map[stats.Bucket]int64{}})
		}
		fresh := s.spare[len(s.spare)-1]
		clear(fresh.ok)
		*fresh = slot{index: index, ok: fresh.ok}
		s.open, s.spare = slices.Insert(s.open, place, fresh), s.spare[:len(s.spare)-1]
	}
	s.open[place].due++
}

// end gives the slot of an iteration that has ended. It is nil if a damaged record lacks the start.
func (s *slots) end(due time.Duration) *slot {
	place, _, found := s.find(due)
	if !found || s.open[place].ended == s.open[place].due {
		return nil
	}
	s.open[place].ended++
	return s.open[place]
}

// take removes the oldest slot if it can gain no more, and otherwise gives nil.
func (s *slots) take() *slot {
	if len(s.open) < 2 || s.open[0].ended < s.open[0].due {
		return nil
	}
	oldest := s.open[0]
	s.open, s.next = slices.Delete(s.open, 0, 1), oldest.index+1
	return oldest
}
