package jev

import (
	"math"

	"github.com/goccy/go-json/jsontext"
)

// Usage is the tokens that an attempt was billed for.
type Usage struct{ Input, Output int }

// A Price is US dollars for a million input tokens. Output is free.
type Price float64

// ListPrice is Jev's.
const ListPrice Price = 0.042

// Of is the cost of so many input tokens, in US dollars.
func (p Price) Of(inputTokens float64) float64 {
	nanodollars := math.Round(float64(p)*1e9) / 1e6 // whole for a usual price, so that a cost is rounded only once
	return inputTokens * nanodollars / 1e9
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

func questionTokens(instructions jsontext.Value, criteria []member) int {
	tokens := entryTokens + textTokens(instructions)
	for _, m := range criteria {
		tokens += entryTokens + textTokens(m.value)
	}
	return tokens
}
