package mockgateway

import "github.com/jevprobe/probe/internal/luck"

// A CutOff closes the connection halfway through the body of a share of the replies.
type CutOff struct {
	Rate Share `json:"rate"`
	Span
}

func (f *CutOff) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, _ luck.Key) {
		x.breakOff(cutOff, 200, "closed by the other end")
	})
}
