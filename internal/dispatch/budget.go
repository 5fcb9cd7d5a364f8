package dispatch

import (
	"cmp"
	"math"
	"net/http"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/jev"
)

// A Bill is what an attempt cost, or is thought to have.
type Bill struct {
	InputTokens float64
	Estimated   bool    // no reply confirmed the tokens
	Cost        float64 // in US dollars
	OffList     bool    // Cost is not simply the tokens at list price
}

// Rates are what a target's bills have shown. The runs of a study hand them on.
type Rates struct {
	// The worst so far, which bounds the next bill.
	perToken   float64                           // in US dollars
	perCeiling float64                           // tokens for each of a request's TokenCeiling
	smallest   struct{ ceiling, tokens float64 } // the smallest request that was billed
	// Sums, which give the likely bill of an attempt that states none.
	tokens, expected   float64
	cost, pricedTokens float64
	// The target has stated a bill for any error, and for a 4xx.
	billsErrors, billsRejections bool
}

// An exposure is attempts whose bills are not known.
type exposure struct{ attempts, ceilings float64 }

func (e exposure) plus(other exposure) exposure {
	return exposure{e.attempts + other.attempts, e.ceilings + other.ceilings}
}

// A budget keeps what was or may be billed under a cap. An attempt goes only if there is room for the most
// that it could bill. What is not known for sure is kept in tokens, so that each new bill prices it anew.
type budget struct {
	*Rates
	config *Config
	price  gateway.Price

	stated         float64 // in US dollars
	unpriced       float64 // tokens that were stated without a cost
	inFlight, lost exposure
	overloads      exposure // these and rejections count once the target has billed one of their kind
	rejections     exposure
	leastCeiling   float64
	reported       float64 // the sum of the bills
	held           int64   // requests that had to wait for room
}

func newBudget(c *Config) budget {
	price := *cmp.Or(c.Price, new(gateway.ListPrice))
	return budget{Rates: cmp.Or(c.Rates, new(Rates)), config: c, price: price, leastCeiling: math.Inf(1)}
}

// most is the most that has been billed, if these attempts are too.
func (b *budget) most(open exposure) float64 {
	tokens, factor := b.unpriced, 1.0
	if b.perCeiling > 1 {
		factor = 2 * b.perCeiling // a target that bills more than it was sent may do so unevenly
	}
	// A bill may be a flat fee, which a request smaller than any billed so far pays too.
	fee := max(b.smallest.tokens*min(factor, 2)-b.leastCeiling*factor, 0)
	open = open.plus(b.lost)
	if b.billsErrors {
		open = open.plus(b.overloads)
	}
	if b.billsRejections {
		open = open.plus(b.rejections)
	}
	tokens += open.ceilings*factor + open.attempts*fee
	return b.stated + max(b.price.Of(tokens), b.perToken*tokens)
}

func (b *budget) exceeded() bool { return b.config.MaxCost > 0 && b.reported > b.config.MaxCost }

func (b *budget) reserve(r *request) bool {
	ceiling := float64(r.TokenCeiling())
	b.leastCeiling = min(b.leastCeiling, ceiling)
	open := exposure{b.inFlight.attempts + 1, b.inFlight.ceilings + ceiling}
	if b.config.MaxCost > 0 && b.most(open) > b.config.MaxCost {
		return false
	}
	b.inFlight = open
	return true
}

// settle releases an attempt's claim and returns its bill. While the target refuses all, none is likely.
func (b *budget) settle(r *request, reply *gateway.Reply, refusing bool) Bill {
	ceiling := float64(r.TokenCeiling())
	b.inFlight = exposure{b.inFlight.attempts - 1, b.inFlight.ceilings - ceiling}
	priced := reply.HasCost && !b.config.Mock
	bill := Bill{InputTokens: float64(reply.Usage.Input)}
	switch {
	case bill.InputTokens > 0:
		b.tokens, b.expected = b.tokens+bill.InputTokens, b.expected+float64(r.estimate())
	case priced && reply.Cost > 0, !priced && !refusing && likelyBilled(reply):
		likely := float64(r.estimate()) * cmp.Or(b.tokens, 1) / cmp.Or(b.expected, 1)
		bill.InputTokens, bill.Estimated = math.Round(likely), true
	}
	switch {
	case priced:
		bill.Cost, bill.OffList = reply.Cost, true
		b.stated += bill.Cost
		b.learn(bill, ceiling, reply)
	case reply.Usage.Input > 0:
		bill.Cost, bill.OffList = b.likelyCost(bill.InputTokens)
		b.unpriced += bill.InputTokens
		b.learn(Bill{InputTokens: bill.InputTokens}, ceiling, reply)
	case likelyBilled(reply):
		bill.Cost, bill.OffList = b.likelyCost(bill.InputTokens)
		b.lost = b.lost.plus(exposure{1, ceiling})
	case reply.Status >= 400 && !b.config.Mock:
		kind := b.exposureOf(reply.Status)
		*kind = kind.plus(exposure{1, ceiling})
	}
	b.reported += bill.Cost
	return bill
}

func (r *Rates) learn(stated Bill, ceiling float64, reply *gateway.Reply) {
	if stated.InputTokens == 0 {
		return
	}
	r.perCeiling = max(r.perCeiling, stated.InputTokens/ceiling)
	if r.smallest.tokens == 0 || ceiling < r.smallest.ceiling {
		r.smallest.ceiling, r.smallest.tokens = ceiling, stated.InputTokens
	}
	r.billsErrors = r.billsErrors || reply.Status >= 400
	r.billsRejections = r.billsRejections || reply.Status/100 == 4
	if stated.OffList {
		r.perToken = max(r.perToken, stated.Cost/stated.InputTokens)
		r.cost, r.pricedTokens = r.cost+stated.Cost, r.pricedTokens+stated.InputTokens
	}
}

func (b *budget) likelyCost(tokens float64) (cost float64, offList bool) {
	if b.pricedTokens > 0 {
		return tokens * b.cost / b.pricedTokens, tokens > 0
	}
	return b.price.Of(tokens), tokens > 0 && b.price != gateway.ListPrice
}

// likelyBilled reports whether the model has probably worked on an attempt that states no bill.
func likelyBilled(reply *gateway.Reply) bool {
	if reply.Status != 0 {
		return reply.Status/100 == 2
	}
	switch reply.Fault {
	case gateway.Timeout, gateway.Abandoned, gateway.Broken, gateway.BadResponse:
		return !reply.Unsent
	}
	return false
}

// exposureOf sorts an error that states no bill. A gateway may fail or give up after the model has answered.
// The rest are turned away before that, and a load test meets them by the thousand.
func (b *budget) exposureOf(status int) *exposure {
	const overloaded = 529
	switch {
	case status == http.StatusServiceUnavailable || status == overloaded:
		return &b.overloads
	case status >= 500 || status == http.StatusRequestTimeout:
		return &b.lost
	}
	return &b.rejections
}

// A Meter bills attempts as a client does its own.
type Meter struct{ budget budget }

// NewMeter takes a config's Price and Mock.
func NewMeter(c Config) *Meter { return &Meter{newBudget(&c)} }

// Bill is what an attempt cost, or is thought to have.
func (m *Meter) Bill(r *jev.Request, reply *gateway.Reply) Bill {
	return m.budget.settle(&request{Request: r}, reply, false)
}
