package stats

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
)

func TestBucketsAreThoseOfAnHDRHistogram(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for digits, h := range map[int]*Histogram{2: {Coarse: true}, 3: {}} {
		want := hdr.New(1, math.MaxInt64/2, digits)
		for range 5000 {
			n := int64(math.Exp(40 * random.Float64()))
			h.Add(time.Duration(n))
			if err := want.RecordValue(n); err != nil {
				t.Fatal(err)
			}
		}
		got, filled := maps.Collect(h.Distribution().Values()), 0
		for _, bar := range want.Distribution() {
			if end := min(time.Duration(bar.To), h.max); bar.Count > 0 {
				filled++
				if got[end] != bar.Count {
					t.Fatalf("%d digits: %d up to %v, want %d", digits, got[end], end, bar.Count)
				}
			}
		}
		if len(got) != filled {
			t.Errorf("%d digits: %d buckets, want %d", digits, len(got), filled)
		}
	}
}
