package jev

// ParseAnswers reads an object of answers by question id, in the shape that
// TypeSafe's wires, jevchain and huncho give them. It returns one for each
// question: an answer that is missing or does not fit is Invalid.
func ParseAnswers(questions Questions, data []byte) ([]Answer, error) {
	return new(answerReader).read(WireE, questions, data, nil)
}
