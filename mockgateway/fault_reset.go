package mockgateway

import (
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// A Reset ends a share of the attempts by resetting the connection.
type Reset struct {
	Rate Share `json:"rate"`
	Span
}

func (f *Reset) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, _ luck.Key) {
		x.spoil(reset, 0, jev.Broken, "connection reset by peer")
	})
}
