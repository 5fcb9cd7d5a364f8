package wire

import (
	"math"

	"github.com/jevprobe/probe/jev"
)

// BooleanAnswer is the answer that gives true the probability p.
func BooleanAnswer(p float64) jev.Answer {
	a := jev.Answer{Value: p, Confidence: 2 * math.Abs(p-0.5)}
	if p >= 0.5 {
		a.Pick = 1
	}
	return a
}

// SpreadAnswer is the answer to a choice or a score that has these
// probabilities, with the rest derived as the service derives it. Of options
// that tie, it picks the first.
func SpreadAnswer(t jev.Type, probabilities []float64) jev.Answer {
	a := jev.Answer{Probabilities: probabilities, Confidence: 1}
	for i, p := range probabilities {
		if p > probabilities[a.Pick] {
			a.Pick = i
		}
	}
	n := float64(len(probabilities))
	switch {
	case n == 1:
	case t == jev.Choice:
		a.Confidence = max(0, (probabilities[a.Pick]-1/n)/(1-1/n))
	default:
		var distance, uniformDistance float64
		for i, p := range probabilities {
			a.Value += float64(i) * p
			distance += p * math.Abs(float64(i-a.Pick))
			uniformDistance += math.Abs(float64(i)-(n-1)/2) / n
		}
		a.Confidence = max(0, 1-distance/uniformDistance)
	}
	return a
}
