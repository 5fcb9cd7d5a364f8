package stats

import (
	"slices"
	"sync"
	"time"
)

// A Histogram collects durations in bounded memory. It keeps them exactly
// while they are few, and then in buckets of three significant
// digits. The zero Histogram is empty and ready.
type Histogram struct {
	// Coarse trades a digit for a tenth of the memory. Set it before the first Add.
	Coarse bool

	min, max  time.Duration
	few       []sample // the next two take them in batches: one at a time, each would miss the cache
	many      Buckets
	stretches Stretches
}

type sample struct {
	value    time.Duration
	position int64 // or nowhere
}

const (
	nowhere   = -1
	mostExact = 2048
	// classPrecision puts durations within about 3% of each other in one class of the stretches.
	classPrecision = 5
)

// Add takes one duration. A negative one counts as zero.
func (h *Histogram) Add(d time.Duration) { h.add(sample{max(d, 0), nowhere}) }

// AddAt is Add for a duration at a position in a run, so that intervals can allow for neighbours being alike.
func (h *Histogram) AddAt(d time.Duration, position int64) {
	h.add(sample{max(d, 0), max(position, 0)})
}

func (h *Histogram) add(s sample) {
	h.widen(s.value, s.value)
	exact, _ := h.grain()
	if len(h.few) == exact {
		h.spill()
	}
	if len(h.few) == cap(h.few) { // append would grow it by quarters, and leave four times its size as garbage
		h.few = append(make([]sample, 0, min(max(4*len(h.few), 8), exact)), h.few...)
	}
	h.few = append(h.few, s)
}

// placeFew counts the few in stretches. The latest go in first, so that stretches widen while they are empty.
func (h *Histogram) placeFew(in *Stretches) {
	for _, s := range slices.Backward(h.few) {
		if s.position != nowhere {
			in.Add(int(bucketOf(int64(s.value), classPrecision)), s.position)
		}
	}
}

// Merge adds all that other holds. Both are coarse, or neither.
func (h *Histogram) Merge(other *Histogram) {
	h.stretches.merge(&other.stretches)
	for _, s := range other.few {
		h.add(s)
	}
	for bucket, count := range other.many.all {
		h.widen(other.min, other.max)
		h.many.Add(bucket, count)
	}
}

// Count is how many durations there are.
func (h *Histogram) Count() int64 { return int64(len(h.few)) + h.many.Count }

// grain is how many durations are kept as they came, and the precision of their buckets after that.
func (h *Histogram) grain() (exact, precision int) {
	if h.Coarse {
		return 256, 7
	}
	return mostExact, 10
}

func (h *Histogram) widen(low, high time.Duration) {
	if h.Count() == 0 || low < h.min {
		h.min = low
	}
	h.max = max(h.max, high)
}

// spill moves the few to the many.
func (h *Histogram) spill() {
	_, precision := h.grain()
	h.placeFew(&h.stretches)
	for _, s := range h.few {
		h.many.Add(bucketOf(int64(s.value), precision), 1)
	}
	h.few = h.few[:0]
}

// Distribution is a snapshot of the durations so far.
func (h *Histogram) Distribution() Distribution { return h.SharedDistribution(1) }

// SharedDistribution is Distribution for durations of which so many, on average, are known to share a fate.
func (h *Histogram) SharedDistribution(sharing float64) Distribution {
	if h.many.Count == 0 {
		return h.exactDistribution(sharing)
	}
	h.spill()
	d := Distribution{min: h.min, dependence: dependenceOf(&h.stretches, sharing)}
	_, precision := h.grain()
	for bucket, count := range h.many.all {
		d.push(min(time.Duration(bucket.end(precision)), h.max), count)
	}
	return d
}

// A workspace is lent to a histogram of few values, since stretches of its own would be most of its size.
type workspace struct {
	stretches     Stretches
	values, spare [mostExact]time.Duration
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (h *Histogram) exactDistribution(sharing float64) Distribution {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.stretches.empty()
	h.placeFew(&w.stretches)
	d := Distribution{min: h.min, dependence: dependenceOf(&w.stretches, sharing), steps: make([]step, 0, len(h.few))}
	for i, s := range h.few {
		w.values[i] = s.value
	}
	for _, value := range sortDurations(w.values[:len(h.few)], w.spare[:], h.max) {
		d.push(value, 1)
	}
	return d
}
