package capacity

import (
	"slices"
)

// A Range is where a search looks, in iterations a second.
type Range struct {
	Min   float64 `json:"min_rate"` // it goes below Start only if nothing from there up passes
	Start float64 `json:"start_rate"`
	Max   float64 `json:"max_rate"`
}

// Usual is the steps of a search that climbs all the way, narrows a gap, and confirms at once.
func (r Range) Usual() (rates []float64) {
	for rate := r.Start; rate < r.Max; rate = round(2 * rate) {
		rates = append(rates, rate)
	}
	rest := 1 + confirmations
	if r.Start < r.Max {
		rest += narrowings - 2
	}
	return append(rates, slices.Repeat([]float64{r.Max}, rest)...)
}

// Longest bounds a search: it takes no more steps than these, at no higher rates.
func (r Range) Longest() []float64 {
	rates := r.Usual()
	for rate := r.Start; rate > r.Min; rate /= 4 {
		rates = append(rates, r.Start)
	}
	return append(rates, slices.Repeat([]float64{r.Max}, narrowings+confirmations*retreats)...)
}
