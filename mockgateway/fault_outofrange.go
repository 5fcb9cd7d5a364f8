package mockgateway

import "github.com/jevprobe/probe/internal/luck"

// OutOfRange puts a probability of 1.2 in one answer of a share of the replies.
type OutOfRange struct {
	Rate Share `json:"rate"`
	Span
}

const impossible = 1.2

func (f *OutOfRange) arm(luck.Key) strike {
	return sometimes(f.Rate, func(x *exchange, k luck.Key) {
		x.garbled = true
		if a := &x.reply.Answers[below(k, len(x.reply.Answers))]; a.Probabilities != nil {
			a.Probabilities[a.Pick] = impossible
		} else {
			a.Value = impossible
		}
	})
}
