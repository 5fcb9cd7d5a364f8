package gateway

import "math"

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
