package chart

import (
	"image/color"
	"testing"
)

func TestNoTwoSeriesShareAColour(t *testing.T) {
	seen := map[color.Color]int{}
	for i := range 128 { // two stored comparisons of the most variants
		colour := SeriesStyle(i).Color
		if j, ok := seen[colour]; ok {
			t.Errorf("series %d and %d are both %v", j, i, colour)
		}
		seen[colour] = i
	}
}
