package stats

import (
	"math/bits"
	"time"
)

// A Bucket holds durations that are within 1% of each other. A longer one has a higher Bucket.
type Bucket uint16

const (
	bucketBits = 7
	octaves    = 64 - bucketBits
)

// BucketOf places a duration.
func BucketOf(d time.Duration) Bucket { return bucketOf(max(d.Microseconds(), 0), bucketBits) }

// bucketOf cuts each octave into 2^precision buckets.
func bucketOf(n int64, precision int) Bucket {
	shift := max(bits.Len64(uint64(n))-precision-1, 0)
	return Bucket(shift<<precision + int(n>>shift))
}

// Buckets count durations by Bucket. Unlike a Histogram, they can give counts back, as a sliding window must.
type Buckets struct {
	Count    int64
	buckets  []int64
	byOctave [octaves]int64
}

// Add counts n more in a bucket, or fewer if n is negative.
func (t *Buckets) Add(b Bucket, n int64) {
	octave := int(b >> bucketBits)
	t.buckets = append(t.buckets, make([]int64, max((octave+1)<<bucketBits-len(t.buckets), 0))...)
	t.Count, t.byOctave[octave], t.buckets[b] = t.Count+n, t.byOctave[octave]+n, t.buckets[b]+n
}

// Set makes t a copy of other.
func (t *Buckets) Set(other *Buckets) {
	t.Count, t.byOctave, t.buckets = other.Count, other.byOctave, append(t.buckets[:0], other.buckets...)
}

// Ranked is the bucket of the duration with this rank, from 1 for the shortest up to Count.
func (t *Buckets) Ranked(rank int64) Bucket {
	octave := 0
	for ; rank > t.byOctave[octave]; octave++ {
		rank -= t.byOctave[octave]
	}
	b := octave << bucketBits
	for ; rank > t.buckets[b]; b++ {
		rank -= t.buckets[b]
	}
	return Bucket(b)
}

// Above counts the durations in higher buckets than b.
func (t *Buckets) Above(b Bucket) (n int64) {
	for _, count := range t.buckets[min(int(b)+1, len(t.buckets)):] {
		n += count
	}
	return n
}
