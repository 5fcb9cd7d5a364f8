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
	ok         []bucketCount // latencies of those that are ok or halted; a bucket may come twice
}

type bucketCount struct {
	bucket stats.Bucket
	n      int64
}

// slots are the steps of time from the oldest unfinished iteration on. Those with none due are left out.
type slots struct {
	width time.Duration
	open  []*slot
	next  int64 // all before this index have been taken
}

// leastOpen slots stay open however finished they are, for events that come out of order, as those of shards do.
const leastOpen = 64

// at gives the slot for a due time. One that comes later still joins the oldest.
func (s *slots) at(due time.Duration) *slot {
	index := max(int64(due/s.width), s.next)
	if len(s.open) > 0 { // most runs leave no slot out
		likely := int64(len(s.open)-1) - (s.open[len(s.open)-1].index - index)
		if uint64(likely) < uint64(len(s.open)) && s.open[likely].index == index {
			return s.open[likely]
		}
	}
	place, found := slices.BinarySearchFunc(s.open, index, func(at *slot, index int64) int {
		return cmp.Compare(at.index, index)
	})
	if !found {
		s.open = slices.Insert(s.open, place, &slot{index: index, ok: make([]bucketCount, 0, 4)})
	}
	return s.open[place]
}

// take removes the oldest slot if it can gain no more, and otherwise gives nil.
func (s *slots) take() *slot {
	if len(s.open) <= leastOpen || s.open[0].ended < s.open[0].due {
		return nil
	}
	oldest := s.open[0]
	s.open, s.next = s.open[1:], oldest.index+1
	return oldest
}
