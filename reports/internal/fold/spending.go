package fold

import (
	"math"

	"github.com/jevprobe/probe/internal/gateway"
)

// spending adds up bills in whole small units, so that their order does not matter.
type spending struct {
	tokenParts  float64 // at list price
	picodollars float64
	offList     bool
}

// add takes a cost, or else tokens at list price.
func (s *spending) add(tokens float64, cost *float64) {
	if cost == nil {
		s.tokenParts += math.RoundToEven(tokens * parts)
		return
	}
	s.picodollars += math.RoundToEven(*cost * 1e12)
	s.offList = true
}

func (s spending) dollars() float64 {
	return gateway.ListPrice.Of(s.tokenParts/parts) + s.picodollars/1e12
}
