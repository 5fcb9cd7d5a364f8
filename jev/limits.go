package jev

// The service's limits on a request, in input tokens.
const (
	maxRequestTokens  = 65536 // the state and all questions
	maxQuestionTokens = 32768 // the state and the longest question
)

// TooLong reports whether the request is past the service's limits, by estimated tokens.
func (r *Request) TooLong() bool {
	longest := 0
	for _, q := range r.Questions {
		longest = max(longest, q.tokens)
	}
	return r.State.Tokens()+longest > maxQuestionTokens || r.EstimateTokens()-requestTokens > maxRequestTokens
}
