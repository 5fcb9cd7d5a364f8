// Package jev is the vocabulary of the Jev model: states, questions and answers, and the tokens that they bill.
// It does no I/O and keeps no time.
package jev

// A Request is a state and the questions about it. It never changes once it is sent.
type Request struct {
	Model     string
	State     State
	Questions Questions
}

const (
	requestTokens = 261 // billed for every request
	entryTokens   = 8   // billed for each question, option and level
)

// EstimateTokens is about how many input tokens a request bills.
func (r *Request) EstimateTokens() int {
	tokens := requestTokens + r.State.Tokens()
	for _, q := range r.Questions {
		tokens += q.tokens
	}
	return tokens
}

// TokenCeiling is the most input tokens that a request can bill: a token is at least a byte.
func (r *Request) TokenCeiling() int {
	tokens := requestTokens + len(r.State.JSON)
	for _, q := range r.Questions {
		tokens += entryTokens*(1+len(q.Options)) + len(q.ID) + len(q.Instructions) + len(q.Criteria)
	}
	return tokens
}

// Tokens is about how many input tokens the state bills.
func (s State) Tokens() int { return textTokens(s.JSON) }

// Tokens is about how many input tokens the question bills.
func (q *Question) Tokens() int { return q.tokens }
