package stats

import "math"

// logFloor is the least that a probability counts as under a logarithm: half
// of the hundredth to which Jev rounds.
const logFloor = 0.005

// Brier is the sum over options of the squared error of their probabilities.
// For two options it is twice the Brier score of a boolean.
func Brier(probabilities []float64, label int) float64 {
	var sum float64
	for i, p := range probabilities {
		if i == label {
			p--
		}
		sum += p * p
	}
	return sum
}

// RankedProbability is the mean, over the gaps between ordered levels, of the
// squared error of the probability below the gap. It runs from 0 to 1.
func RankedProbability(probabilities []float64, label int) float64 {
	gaps := len(probabilities) - 1
	var below, sum float64
	for i, p := range probabilities[:gaps] {
		below += p
		if i == label {
			below--
		}
		sum += below * below
	}
	return sum / float64(max(gaps, 1))
}

// LogLoss is the loss, in nats, of having given the label the probability p.
func LogLoss(p float64) float64 { return -math.Log(max(p, logFloor)) }

// Loss is the mean of losses from 0 to worst, which are worth n independent ones. Most of a loss
// comes from rare bad answers, so the t interval is widened upward for those that n cases may have missed.
func (m *Mean) Loss(n, worst float64) Bounded {
	e := m.Estimate(n)
	unseen := Proportion(0, n).High * (worst - e.Value)
	e.Low, e.High = max(e.Low, 0), min(e.Value+math.Hypot(e.High-e.Value, unseen), max(worst, e.Value))
	return e
}
