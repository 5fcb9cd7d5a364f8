package jev

import (
	"fmt"
	"math"
)

// An Answer is the model's reply to one question.
type Answer struct {
	// Invalid says why the answer cannot be used. The other fields are then empty.
	Invalid string
	// Pick indexes Question.Options: true at a probability of 0.5 or more, the
	// choice that was returned, or the most probable level.
	Pick int
	// Value is a boolean's probability of true, or a score's mean level.
	Value float64
	// Probabilities are a choice's or a score's, in the order of Question.Options.
	Probabilities []float64
	// Confidence is the service's own figure, which is not the top probability.
	Confidence float64
}

// BooleanAnswer is the answer that gives true the probability p.
func BooleanAnswer(p float64) Answer {
	a := Answer{Value: p, Confidence: 2 * math.Abs(p-0.5)}
	if p >= 0.5 {
		a.Pick = 1
	}
	return a
}

// SpreadAnswer is the answer to a choice or a score that has these
// probabilities, with the rest derived as the service derives it. Of options
// that tie, it picks the first.
func SpreadAnswer(t Type, probabilities []float64) Answer {
	a := Answer{Probabilities: probabilities, Confidence: 1}
	for i, p := range probabilities {
		if p > probabilities[a.Pick] {
			a.Pick = i
		}
	}
	n := float64(len(probabilities))
	switch {
	case n == 1:
	case t == Choice:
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

// InvalidAnswer is an answer that cannot be used, for the reason given.
func InvalidAnswer(format string, args ...any) Answer {
	return Answer{Invalid: fmt.Sprintf(format, args...)}
}
