package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports"
)

// A SpendCap holds all of a study's runs to one spend cap.
type SpendCap struct {
	Limit float64 // in US dollars; 0 for none
	spent float64
	rates map[[2]string]*dispatch.Rates // by target and model, so that only a study's first run starts blind
}

// Run makes one run. Its error is one that ends the whole study.
// Runs may be made at the same time only if there is no limit.
func (c *SpendCap) Run(ctx context.Context, p Plan, r Run) (*reports.Summary, error) {
	if c.Limit == 0 {
		s, _, err := p.Fire(ctx, r, 0, nil)
		return s, err
	}
	if c.rates == nil {
		c.rates = map[[2]string]*dispatch.Rates{}
	}
	key := [2]string{p.Info.Target.Name, p.Info.Target.Model}
	c.rates[key] = cmp.Or(c.rates[key], new(dispatch.Rates))
	s, spent, err := p.Fire(ctx, r, max(c.Limit-c.spent, math.SmallestNonzeroFloat64), c.rates[key])
	c.spent += spent
	if errors.Is(err, outcome.ErrSpendCap) {
		err = fmt.Errorf("%w: another attempt could have taken the cost of all the runs past $%g; raise %s to go on",
			outcome.ErrSpendCap, c.Limit, setting.MaxCost)
	}
	return s, err
}
