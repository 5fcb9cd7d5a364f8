package mockgateway

import (
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// A Hang holds back the replies to a share of the attempts.
type Hang struct {
	Rate Share    `json:"rate"`
	Time Duration `json:"time,omitempty" range:"positive"` // zero means five minutes
	Span
}

func (f *Hang) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, _ luck.Key) { x.stall += f.Time.or(5 * time.Minute) })
}
