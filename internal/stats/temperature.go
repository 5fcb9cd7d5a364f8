package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
)

// The range in which a temperature is sought.
const (
	MinTemperature = 0.25
	MaxTemperature = 8.0
)

const (
	gridSize = 16 // temperatures, evenly spaced in their logarithm
	// maxZeros is how many options at 0 are raised to logFloor. Raising all of
	// 200 would invent more probability than the answer has.
	maxZeros = 4
)

func gridTemperature(position float64) float64 {
	return MinTemperature * math.Pow(MaxTemperature/MinTemperature, position/(gridSize-1))
}

// powers holds p^(1/T), by p in hundredths and T on the grid.
var powers = sync.OnceValue(func() *[101][gridSize]float64 {
	var table [101][gridSize]float64
	for g := range gridSize {
		exponent := 1 / gridTemperature(float64(g))
		for h := range table {
			table[h][g] = math.Pow(max(float64(h)/100, logFloor), exponent)
		}
	}
	return &table
})

// A TemperatureFit finds the T for which probabilities in proportion to
// p^(1/T) make the labels likeliest. It keeps the likelihood on a grid of
// temperatures, so it stores no answer. The zero value is ready.
type TemperatureFit struct {
	n int64
	// The likelihood is product times e^logs: a logarithm for each answer would cost too much.
	product, logs [gridSize]float64
}

// Add takes one answer.
func (t *TemperatureFit) Add(probabilities []float64, label int) {
	table := powers()
	var sum [gridSize]float64
	zeros := 0
	for i, p := range probabilities {
		h := int(p*100 + 0.5)
		if h == 0 && i != label {
			zeros++
			if zeros > maxZeros {
				continue
			}
		}
		for g, power := range &table[h] {
			sum[g] += power
		}
	}
	if t.n%24 == 0 { // each factor is above 1e-12, so the product cannot underflow
		t.logs = t.likelihood()
		for g := range t.product {
			t.product[g] = 1
		}
	}
	t.n++
	for g, power := range &table[int(probabilities[label]*100+0.5)] {
		t.product[g] *= power / sum[g]
	}
}

func (t *TemperatureFit) likelihood() [gridSize]float64 {
	logs := t.logs
	if t.n > 0 {
		for g, product := range t.product {
			logs[g] += math.Log(product)
		}
	}
	return logs
}

// Temperature is the best T, to two decimals. It is an end of the range when
// the best lies beyond, and NaN when the answers say nothing of it.
func (t *TemperatureFit) Temperature() float64 {
	logs := t.likelihood()
	if floats.Max(logs[:])-floats.Min(logs[:]) <= 1e-9*float64(t.n) {
		return math.NaN()
	}
	best := float64(floats.MaxIdx(logs[:]))
	var curve interp.NotAKnotCubic
	if err := curve.Fit(floats.Span(make([]float64, gridSize), 0, gridSize-1), logs[:]); err != nil {
		return math.NaN()
	}
	for _, position := range floats.Span(make([]float64, 401), max(best-1, 0), min(best+1, gridSize-1)) {
		if curve.Predict(position) > curve.Predict(best) {
			best = position
		}
	}
	return math.Round(100*gridTemperature(best)) / 100
}
