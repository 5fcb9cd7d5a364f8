package harness

import (
	"cmp"
	"math"
	"regexp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/setting"
)

const (
	defaultMaxCost = 1.0 // in US dollars, at a target that may bill
	dearestPrice   = 1e6 // a dollar a token
)

// listedModel matches Jev under the names that gateways give it. No other model's price is known.
var listedModel = regexp.MustCompile(`(?i)^(~?[\w-]+/)*jev(-latest|-preview|-\d[\d.-]*)?$`)

func checkPrice(price *float64) error {
	if price != nil && !(*price >= 0 && *price <= dearestPrice) {
		return setting.Price.Errorf("must be the dollars for a million input tokens, such as 0.15, not %v", *price)
	}
	return nil
}

// resolveMoney settles the spend cap and the price.
func (p *Plan) resolveMoney() error {
	c := &p.config
	if !(c.MaxCost >= 0) || math.IsInf(c.MaxCost, 0) {
		return setting.MaxCost.Errorf("must be a number of dollars above 0, not %v", c.MaxCost)
	}
	if err := checkPrice(c.Price); err != nil {
		return err
	}
	p.run.MaxCost, p.run.Price = c.MaxCost, (*gateway.Price)(c.Price)
	if p.endpoint.MayBill {
		p.run.MaxCost = cmp.Or(c.MaxCost, defaultMaxCost)
	}
	mock := c.Target.IsMock()
	known := mock || c.Price != nil || listedModel.MatchString(p.endpoint.Model)
	if p.run.MaxCost > 0 && !known {
		return setting.Price.Errorf("is needed to keep the model %q under the spend cap: "+
			"give its dollars for a million input tokens", p.endpoint.Model)
	}
	p.settings.MaxCost = p.run.MaxCost / float64(c.Shard.Processes())
	p.settings.Price, p.settings.Mock = p.run.Price, mock
	return nil
}
