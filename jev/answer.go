package jev

// An Answer is the model's reply to one question.
type Answer struct {
	// Invalid says why the answer cannot be used. The fields after Refused are then empty.
	Invalid string
	// Refused is set on an invalid answer that the model declined to give.
	Refused bool
	// Pick indexes Question.Options: true at a probability of 0.5 or more, the choice that
	// was returned, or the most probable level (without probabilities, the nearest to the score).
	Pick int
	// Value is a boolean's probability of true, or a score's mean level.
	Value float64
	// Probabilities are a choice's or a score's, in the order of Question.Options. The target may give none.
	Probabilities []float64
	// Confidence is the service's own figure, which is not the top probability. Where the target
	// states none it is derived as the service would, or is 0 if there are no probabilities either.
	Confidence float64
}
