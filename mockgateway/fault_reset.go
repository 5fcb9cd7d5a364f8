package mockgateway

import "github.com/jevprobe/probe/internal/luck"

// A Reset ends a share of the attempts by resetting the connection.
type Reset struct {
	Rate Share `json:"rate"`
	Span
}

func (f *Reset) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, _ luck.Key) {
		x.breakOff(reset, 0, "connection reset by peer")
	})
}
