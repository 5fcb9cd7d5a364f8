package model

import (
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
)

func limitRate(f *profile.RateLimit) effect {
	period := f.Per.Or(time.Second).Seconds()
	requests, tokens := allowance{size: f.Requests, period: period}, allowance{size: f.Tokens, period: period}
	return func(x *Exchange, k luck.Key) {
		now, size := x.elapsed().Seconds(), float64(x.Reply.Usage.Input)
		requestsWait, tokensWait := requests.wait(now, 1), tokens.wait(now, size)
		if requestsWait <= 0 && tokensWait <= 0 {
			requests.spent++
			tokens.spent += size
			return
		}
		if requestsWait > 0 {
			x.refuse(wire.RefusalOf(429))
		} else {
			x.refuse(wire.TokenRateExceeded)
		}
		if k.Uniform() >= float64(f.NoRetryAfter) {
			x.retryAfter(max(requestsWait, tokensWait))
		}
	}
}

// An allowance is a leaky bucket. Times are in seconds, and a size of zero is no limit.
type allowance struct {
	size, period float64
	spent, at    float64
}

// wait is how long until amount fits. An amount above the size fits an empty bucket.
func (a *allowance) wait(now, amount float64) float64 {
	if a.size == 0 {
		return 0
	}
	a.spent, a.at = max(0, a.spent-(now-a.at)*a.size/a.period), now
	const roundingError = 1e-9
	return (a.spent+min(amount, a.size)-a.size)*a.period/a.size - roundingError
}
