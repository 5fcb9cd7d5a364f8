package fold

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// slotsInStretch is how finely stretches slide over a run.
const slotsInStretch = 10

// A stretch is what the window held at one place.
type stretch struct {
	first   int64 // the index of its first slot
	due, ok int64
	p95     stats.Bucket
}

func (s stretch) lost() int64 { return s.due - s.ok }

// A window slides over a run's finished slots, and keeps the stretches that may turn out to be the worst.
type window struct {
	slots     []*slot
	first     int64 // the index of the run's first slot
	due       int64
	latencies stats.Buckets

	looks int64
	all   stats.Buckets // the latencies of the whole run
	p95s  stats.Buckets // of the stretches
	peak  int64

	leastOK, slowest stretch
	slowestWithLost  stretch // its p95 ranks lost iterations last, and is lostBucket if it falls among them
	// byLost has the smallest stretch for each count of lost iterations. One of them is the surest.
	byLost map[int64]stretch
	// tail is the stretch whose slowest few are slowest: a lone slow iteration is no evidence.
	tail          stretch
	tailAt        stats.Bucket
	tailLatencies stats.Buckets
}

const (
	lostBucket = ^stats.Bucket(0)
	slowFew    = 5
)

// add slides the window on to a slot.
func (w *window) add(s *slot) {
	if w.byLost == nil {
		w.first, w.byLost = s.index, map[int64]stretch{}
	}
	if w.looks == 0 && w.first+slotsInStretch <= s.index {
		w.look(w.first)
	}
	for len(w.slots) > 0 && w.slots[0].index+slotsInStretch <= s.index {
		left := w.slots[0]
		w.count(left, -1)
		w.slots = slices.Delete(w.slots, 0, 1)
		if left.index+slotsInStretch < s.index {
			w.look(left.index + 1)
		}
	}
	w.slots = append(w.slots, s)
	w.count(s, 1)
	first := s.index + 1 - slotsInStretch
	if first >= w.first {
		w.look(first)
	}
}

func (w *window) count(s *slot, sign int64) {
	w.due += sign * s.ended
	for _, ok := range s.ok {
		w.latencies.Add(ok.bucket, sign*ok.n)
		if sign > 0 {
			w.all.Add(ok.bucket, ok.n)
		}
	}
}

// rank95 is the rank of the 95th percentile among n.
func rank95(n int64) int64 { return n - n/20 }

// look weighs the window as the stretch that begins at a slot.
func (w *window) look(first int64) {
	s := stretch{first: first, due: w.due, ok: w.latencies.Count}
	if s.due == 0 {
		return
	}
	w.looks, w.peak = w.looks+1, max(w.peak, s.due)
	if s.ok > 0 {
		s.p95 = w.latencies.Ranked(rank95(s.ok))
		w.p95s.Add(s.p95, 1)
		if w.slowest.ok == 0 || s.p95 > w.slowest.p95 {
			w.slowest = s
		}
	}
	if w.looks == 1 || s.ok*w.leastOK.due <= w.leastOK.ok*s.due && s.lost() > 0 {
		w.leastOK = s
	}
	kept, seen := w.byLost[s.lost()]
	if !seen || s.due <= kept.due { // the last of equals begins where the losses do
		w.byLost[s.lost()] = s
	}
	w.lookAtTail(s)

	if rank95(s.due) > s.ok {
		s.p95 = lostBucket
	} else if s.lost() > 0 {
		s.p95 = w.latencies.Ranked(rank95(s.due))
	}
	if w.looks == 1 || s.p95 > w.slowestWithLost.p95 {
		w.slowestWithLost = s
	}
}

func (w *window) lookAtTail(s stretch) {
	if s.ok < slowFew {
		return
	}
	at := w.latencies.Ranked(min(rank95(s.ok), s.ok+1-slowFew))
	if w.tail.ok == 0 || at > w.tailAt {
		w.tail, w.tailAt = s, at
		w.tailLatencies.Set(&w.latencies)
	}
}

// finished is a copy that has slid over the rest of the slots too. It leaves unfinished iterations out:
// a stop cut them off, which is no fault of their stretch.
func (w *window) finished(rest []*slot) *window {
	c := *w
	c.slots, c.byLost = slices.Clone(w.slots), maps.Clone(w.byLost)
	for _, t := range []*stats.Buckets{&c.latencies, &c.all, &c.p95s, &c.tailLatencies} {
		shared := *t
		*t = stats.Buckets{}
		t.Set(&shared)
	}
	for _, s := range rest {
		c.add(s)
	}
	if c.looks == 0 { // the run is shorter than a stretch
		c.look(c.first)
	}
	return &c
}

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
