package jev

import "github.com/goccy/go-json/jsontext"

// Usage is the tokens that an attempt was billed for.
type Usage struct{ Input, Output int }

// nanodollarsPerToken is the list price of an input token. Output is free.
const nanodollarsPerToken = 42

// Cost is the list price of so many input tokens, in US dollars.
func Cost(inputTokens float64) float64 { return inputTokens * nanodollarsPerToken / 1e9 }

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

func questionTokens(instructions jsontext.Value, criteria []member) int {
	tokens := entryTokens + textTokens(instructions)
	for _, m := range criteria {
		tokens += entryTokens + textTokens(m.value)
	}
	return tokens
}
