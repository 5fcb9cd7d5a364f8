package stats

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

// A Histogram collects durations in bounded memory. It keeps them exactly
// while they are few, and then in an HDR histogram of three significant
// digits. The zero Histogram is empty and ready.
type Histogram struct {
	// Coarse trades a digit for a tenth of the memory. Set it before the first Add.
	Coarse bool

	count     int64
	min, max  time.Duration
	few       []sample // the next two take them in batches: one at a time, each would miss the cache
	many      *hdr.Histogram
	stretches Stretches
}

type sample struct {
	value    time.Duration
	position int64 // or nowhere
}

const (
	nowhere   = -1
	mostExact = 2048
	classBits = 5 // durations within about 3% of each other are in one class of the stretches
)

// Add takes one duration. A negative one counts as zero.
func (h *Histogram) Add(d time.Duration) { h.add(sample{max(d, 0), nowhere}) }

// AddAt is Add for a duration at a position in a run, so that intervals can allow for neighbours being alike.
func (h *Histogram) AddAt(d time.Duration, position int64) {
	h.add(sample{max(d, 0), max(position, 0)})
}

func (h *Histogram) add(s sample) {
	h.widen(s.value, s.value, 1)
	if len(h.few) == h.precision().exact {
		h.spill()
	}
	if len(h.few) == cap(h.few) { // append would grow it by quarters, and leave four times its size as garbage
		h.few = append(make([]sample, 0, min(max(4*len(h.few), 8), h.precision().exact)), h.few...)
	}
	h.few = append(h.few, s)
}

// placeFew counts the few in stretches. The latest go in first, so that stretches widen while they are empty.
func (h *Histogram) placeFew(in *Stretches) {
	for _, s := range slices.Backward(h.few) {
		if s.position != nowhere {
			in.Add(int(bucketOf(int64(s.value), classBits)), s.position)
		}
	}
}

// Merge adds all that other holds. Both are coarse, or neither.
func (h *Histogram) Merge(other *Histogram) {
	h.stretches.merge(&other.stretches)
	for _, s := range other.few {
		h.add(s)
	}
	if other.many != nil {
		h.widen(other.min, other.max, other.many.TotalCount())
		h.spill()
		h.many.Merge(other.many)
	}
}

// Count is how many durations there are.
func (h *Histogram) Count() int64 { return h.count }

// A precision is how many durations are kept as they came, and the decimal digits and leading bits of the rest.
type precision struct{ exact, digits, bits int }

func (h *Histogram) precision() precision {
	if h.Coarse {
		return precision{256, 2, 8}
	}
	return precision{mostExact, 3, 11}
}

func (h *Histogram) widen(low, high time.Duration, count int64) {
	if h.count == 0 || low < h.min {
		h.min = low
	}
	h.max = max(h.max, high)
	h.count += count
}

// spill moves the few to the many.
func (h *Histogram) spill() {
	h.grow()
	h.placeFew(&h.stretches)
	for _, s := range h.few {
		_ = h.many.RecordValue(int64(s.value)) // none is above the maximum
	}
	h.few = h.few[:0]
}

// grow makes an HDR histogram whose range holds the maximum.
func (h *Histogram) grow() {
	if h.many != nil && h.many.HighestTrackableValue() >= int64(h.max) {
		return
	}
	highest := int64(math.MaxInt64)
	if h.max < math.MaxInt64/16 {
		highest = int64(max(16*h.max, time.Second))
	}
	wider := hdr.New(1, highest, h.precision().digits)
	if h.many != nil {
		wider.Merge(h.many)
	}
	h.many = wider
}

// bucketEnd is the highest duration in the bucket that starts at lowest. A bucket's values share their leading bits.
func (h *Histogram) bucketEnd(lowest int64) time.Duration {
	return time.Duration(lowest | (1<<max(bits.Len64(uint64(lowest))-h.precision().bits, 0) - 1))
}

// Distribution is a snapshot of the durations so far.
func (h *Histogram) Distribution() Distribution { return h.SharedDistribution(1) }

// SharedDistribution is Distribution for durations of which so many, on average, are known to share a fate.
func (h *Histogram) SharedDistribution(sharing float64) Distribution {
	if h.many == nil {
		return h.exactDistribution(sharing)
	}
	h.spill()
	d := Distribution{min: h.min, dependence: dependenceOf(&h.stretches, sharing)}
	// Only a packed histogram can list its buckets without the empty ones, which are most.
	filled := hdr.NewPacked(1, h.many.HighestTrackableValue(), int(h.many.SignificantFigures()))
	filled.MergeFrom(h.many)
	d.steps = make([]step, 0, filled.Populated())
	for lowest, count := range filled.ForEachBucket {
		d.push(min(h.bucketEnd(lowest), h.max), count)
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
