package dispatch

import (
	"math"

	"github.com/jevprobe/probe/jev"
)

// A budget keeps the input tokens that were or may be billed under a cap. An
// attempt claims the most that it could bill before it is sent.
type budget struct {
	limit, spent, reserved float64
	// excess is the most by which a target has billed above a request's ceiling, as a factor.
	excess float64
	held   int64 // requests that had to wait for others' claims
}

func newBudget(maxCost float64) budget {
	b := budget{limit: math.Inf(1), excess: 1}
	if maxCost > 0 {
		b.limit = maxCost / jev.Cost(1)
	}
	return b
}

func (b *budget) reserve(r *request) (claim float64, ok bool) {
	claim = float64(r.TokenCeiling())
	if b.spent+(b.reserved+claim)*b.excess > b.limit {
		return 0, false
	}
	b.reserved += claim
	return claim, true
}

// settle releases an attempt's claim and notes its bill. An attempt that may
// have run without reporting usage is estimated, and its whole claim stays spent.
func (b *budget) settle(a *Attempt, reply *jev.Reply) {
	b.reserved -= a.claim
	if tokens := reply.Usage.Input; tokens > 0 || !mayHaveRun(reply) {
		b.spent += float64(tokens)
		b.excess = max(b.excess, float64(tokens)/a.claim)
		a.InputTokens = tokens
		return
	}
	b.spent += a.claim * b.excess
	a.InputTokens, a.Estimated = a.request.EstimateTokens(), true
}

func mayHaveRun(reply *jev.Reply) bool {
	if reply.Status != 0 {
		return reply.Status/100 == 2
	}
	switch reply.Fault {
	case jev.Timeout, jev.Abandoned, jev.Broken, jev.BadResponse:
		return !reply.Unsent
	}
	return false
}
