package chart

import (
	"image/color"
	"slices"
)

// A Layer is one colour of a stacked bar chart: a value for each bar.
type Layer struct {
	Name   string
	Colour color.NRGBA
	Values []float64
}

// Stack piles layers on bars, of which the ith spans edge(i) to edge(i+1). An empty layer gets no key.
func Stack(layers []Layer, edge func(float64) float64) (marks []Mark, keys Legend, tallest float64) {
	tops := make([]float64, len(layers[0].Values))
	for _, l := range layers {
		var bars []Box
		for i, v := range l.Values {
			if v > 0 {
				bars = append(bars, Box{edge(float64(i) + 0.06), tops[i], edge(float64(i) + 0.94), tops[i] + v})
				tops[i] += v
			}
		}
		if len(bars) > 0 {
			marks, keys = append(marks, Boxes(l.Colour, bars...)), append(keys, BoxKey(l.Name, l.Colour))
		}
	}
	return marks, keys, slices.Max(tops)
}
