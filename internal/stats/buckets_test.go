package stats

import (
	"slices"
	"testing"
	"time"
)

func TestBucketsEndWhereTheLibrarySays(t *testing.T) {
	for _, h := range []*Histogram{{}, {Coarse: true}} {
		for d := time.Duration(0); d < 100*time.Hour; d += 1 + d/300 {
			h.Add(d)
		}
		h.spill()
		var want Distribution
		for _, bar := range h.many.Distribution() {
			want.push(min(time.Duration(bar.To), h.max), bar.Count)
		}
		if got := h.Distribution(); !slices.Equal(got.steps, want.steps) {
			t.Errorf("coarse %v: the %d steps differ from the library's %d", h.Coarse, len(got.steps), len(want.steps))
		}
	}
}
