package plots

import (
	"image/color"
	"slices"
)

// A layer is one colour of a stacked bar chart: a value for each bar.
type layer struct {
	name   string
	colour color.NRGBA
	values []float64
}

// stack piles layers on bars, of which the ith spans edge(i) to edge(i+1). An empty layer gets no key.
func stack(layers []layer, edge func(float64) float64) (marks []mark, keys legend, tallest float64) {
	tops := make([]float64, len(layers[0].values))
	for _, l := range layers {
		var bars []box
		for i, v := range l.values {
			if v > 0 {
				bars = append(bars, box{edge(float64(i) + 0.06), tops[i], edge(float64(i) + 0.94), tops[i] + v})
				tops[i] += v
			}
		}
		if len(bars) > 0 {
			marks, keys = append(marks, boxes(l.colour, bars...)), append(keys, boxKey(l.name, l.colour))
		}
	}
	return marks, keys, slices.Max(tops)
}
