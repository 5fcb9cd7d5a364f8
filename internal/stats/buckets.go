package stats

import (
	"math/bits"
	"slices"
	"time"
)

// A Bucket holds numbers that begin with the same bits. A larger number has a higher Bucket.
type Bucket uint16

// bucketOf cuts each octave into 2^precision buckets.
func bucketOf(n int64, precision int) Bucket {
	shift := max(bits.Len64(uint64(n))-precision-1, 0)
	return Bucket(shift<<precision + int(n>>shift))
}

// end is the largest number that bucketOf puts in b.
func (b Bucket) end(precision int) int64 {
	shift := max(int(b>>precision)-1, 0)
	return (int64(b)-int64(shift)<<precision)<<shift | (1<<shift - 1)
}

// BucketOf places a duration among those within 1% of it.
func BucketOf(d time.Duration) Bucket { return bucketOf(max(d.Microseconds(), 0), 7) }

// Buckets count by Bucket. They can give counts back, as a sliding window must. The zero value is ready.
type Buckets struct {
	Count int64
	pages []page
}

const pageSize = 128

// A page has memory for its buckets only once one is used, since a run's latencies span few octaves.
type page struct {
	count   int64
	buckets []int64
}

// Add counts n more in a bucket, or fewer if n is negative.
func (t *Buckets) Add(b Bucket, n int64) {
	i := int(b / pageSize)
	if i >= len(t.pages) {
		t.pages = append(t.pages, make([]page, i+1-len(t.pages))...)
	}
	p := &t.pages[i]
	if len(p.buckets) == 0 {
		p.buckets = make([]int64, pageSize)
	}
	t.Count, p.count, p.buckets[b%pageSize] = t.Count+n, p.count+n, p.buckets[b%pageSize]+n
}

// Set makes t a copy of other.
func (t *Buckets) Set(other *Buckets) {
	t.Count, t.pages = other.Count, slices.Grow(t.pages[:0], len(other.pages))[:len(other.pages)]
	for i, p := range other.pages {
		t.pages[i] = page{p.count, append(t.pages[i].buckets[:0], p.buckets...)}
	}
}

// all yields the buckets that are not empty, from the lowest, with their counts.
func (t *Buckets) all(yield func(Bucket, int64) bool) {
	for i, p := range t.pages {
		for j, count := range p.buckets {
			if count != 0 && !yield(Bucket(i*pageSize+j), count) {
				return
			}
		}
	}
}

// Ranked is the bucket of the number with this rank, from 1 for the least up to Count.
func (t *Buckets) Ranked(rank int64) Bucket {
	i, j := 0, 0
	for ; rank > t.pages[i].count; i++ {
		rank -= t.pages[i].count
	}
	for ; rank > t.pages[i].buckets[j]; j++ {
		rank -= t.pages[i].buckets[j]
	}
	return Bucket(i*pageSize + j)
}

// Above counts the numbers in higher buckets than b.
func (t *Buckets) Above(b Bucket) (n int64) {
	for bucket, count := range t.all {
		if bucket > b {
			n += count
		}
	}
	return n
}
