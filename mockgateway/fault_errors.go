package mockgateway

import (
	"cmp"
	"fmt"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/wire"
)

// Errors refuses a share of the attempts.
type Errors struct {
	Status Status `json:"status,omitempty"`
	Rate   Share  `json:"rate" unless:"per_in_flight per_thousand_tokens"`
	// PerInFlight is added to Rate for every other attempt in flight.
	PerInFlight Share `json:"per_in_flight,omitempty"`
	// PerThousandTokens is added to Rate for every thousand input tokens of the request.
	PerThousandTokens Share `json:"per_thousand_tokens,omitempty"`
	// Max caps the sum.
	Max Share `json:"max,omitempty" range:"positive"`
	// Streak cuts time into stretches this long, whose attempts fail or pass
	// together. Zero makes each attempt independent.
	Streak Duration `json:"streak,omitempty"`
	Span
}

func (f *Errors) arm(key luck.Key) strike {
	refusal := f.Status.refusal()
	return func(x *exchange, k luck.Key) {
		if f.Streak > 0 {
			k = key.With(uint64(x.elapsed() / time.Duration(f.Streak)))
		}
		rate := f.Rate + f.PerInFlight*Share(x.model.inFlight-1) + f.PerThousandTokens*Share(x.reply.Usage.Input)/1000
		if k.Uniform() < float64(min(rate, cmp.Or(f.Max, 1))) {
			x.refuse(refusal)
		}
	}
}

// A Status is the HTTP status of a refusal. Zero means 503.
type Status int

func (s Status) refusal() *wire.Refusal { return wire.RefusalOf(int(cmp.Or(s, 503))) }

func (s *Status) check() error {
	if *s < 400 || *s > 599 {
		return fmt.Errorf("the status is %d; want 400 to 599", *s)
	}
	return nil
}
