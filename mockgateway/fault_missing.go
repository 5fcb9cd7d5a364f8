package mockgateway

import (
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// MissingAnswer leaves one answer out of a share of the replies.
type MissingAnswer struct {
	Rate Share `json:"rate"`
	Span
}

func (f *MissingAnswer) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, k luck.Key) {
		x.garbled = true
		x.reply.Answers[below(k, len(x.reply.Answers))] = jev.Answer{Invalid: "left out"}
	})
}
