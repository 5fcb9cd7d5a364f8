package fold

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/reports/internal/summary"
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

// costPerMonth needs s.Rate and the costs. It is None for a load that has no rate.
func costPerMonth(s *summary.Summary) figure.Figure {
	const month = 30 * 24 * time.Hour
	rate, l := s.Rate.Asked, s.Run.Load
	ranItsTime := s.Complete && s.Period == nil && l.Iterations == 0 && l.Duration > l.Warmup
	if ranItsTime && rate.Known() && !l.Steady() { // it may begin or end with a pause
		rate = figure.Ratio(s.Iterations.Total, (l.Duration - l.Warmup).Seconds())
	}
	return s.CostPer1000Iterations / 1000 * rate * figure.Figure(month.Seconds())
}
