package profile

import (
	"math"

	"github.com/jevprobe/probe/jev"
)

// Billing is how a target counts input tokens, if not as Jev does. The rest of its profile goes by that count.
type Billing struct {
	PerRequest float64 `json:"per_request"`
	PerToken   float64 `json:"per_token"` // of the state and the questions, as Jev counts them
}

// JevBilling is Jev's own.
var JevBilling = Billing{PerRequest: float64(new(jev.Request).EstimateTokens()), PerToken: 1}

// Of is the tokens that are billed for a request for which Jev would bill so many. A nil Billing is Jev's.
func (b *Billing) Of(tokens int) int {
	if b == nil {
		return tokens
	}
	const most = 1e9
	return int(min(max(math.Round(b.PerRequest+b.PerToken*(float64(tokens)-JevBilling.PerRequest)), 1), most))
}
