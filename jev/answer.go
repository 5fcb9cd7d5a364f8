package jev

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
