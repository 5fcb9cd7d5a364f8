package model

import (
	"cmp"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
)

func limitRate(f *profile.RateLimit, key luck.Key) effect {
	period := f.Per.Or(time.Second).Seconds()
	requests := profile.Allowance{Kind: f.Kind, Size: f.Requests, Period: period, Phase: period * key.Uniform()}
	tokens := requests
	tokens.Size = f.Tokens
	return func(x *Exchange, k luck.Key) {
		now, size := x.elapsed().Seconds(), float64(x.Reply.Usage.Input)
		requestsWait, tokensWait := requests.Wait(now, 1), tokens.Wait(now, size)
		switch {
		case requestsWait == 0 && tokensWait == 0:
			x.delay += time.Duration(max(requests.Spend(now, 1), tokens.Spend(now, size)) * float64(time.Second))
			return
		case requestsWait > 0 || f.Status != 0:
			x.refuse(refusalOf(cmp.Or(f.Status, 429)))
		default:
			x.refuse(wire.TokenRateExceeded)
		}
		if k.Uniform() >= float64(f.NoRetryAfter) {
			x.retryAfter(cmp.Or(time.Duration(f.RetryAfter).Seconds(), max(requestsWait, tokensWait)))
		}
	}
}
