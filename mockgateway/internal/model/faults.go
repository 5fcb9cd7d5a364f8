package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

// An effect shapes an attempt as it arrives. The key is the attempt's own, for this fault.
// A fault's state lives in its effect, so that models can share a profile.
type effect func(x *Exchange, k luck.Key)

type fault struct {
	profile.Kind
	apply effect
}

// effectOf returns what a fault does. The key is the same for every attempt.
func effectOf(kind profile.Kind, key luck.Key) effect {
	switch f := kind.(type) {
	case *profile.Errors:
		return refuseSome(f, key)
	case *profile.Outage:
		return refuseSome(&profile.Errors{Status: f.Status, Rate: 1}, key)
	case *profile.RateLimit:
		return limitRate(f, key)
	case *profile.Capacity:
		return limitCapacity(f)
	case *profile.Hang:
		return sometimes(f.Rate, hang(f, key))
	case *profile.Reset:
		return sometimes(f.Rate, breakOff(Reset, 0, "connection reset by peer"))
	case *profile.CutOff:
		return sometimes(f.Rate, breakOff(CutOff, 200, "closed by the other end"))
	case *profile.NotJSON:
		return sometimes(f.Rate, sendProxyPage)
	case *profile.MissingAnswer:
		return sometimes(f.Rate, omitAnswer)
	case *profile.OutOfRange:
		return sometimes(f.Rate, exceedRange)
	case *profile.SlowConnect:
		return func(x *Exchange, _ luck.Key) { x.Reply.Connect += max(0, time.Duration(f.Time)-x.ConnectionAge) }
	case *profile.ColdStart:
		return startCold(f)
	case *profile.Cache:
		return cache(f.Time.Or(time.Millisecond))
	case *profile.Crosstalk:
		return crosstalk(f.Size, key)
	}
	panic(fmt.Sprintf("the fault %T has no effect", kind))
}

// sometimes applies an effect to this share of attempts.
func sometimes(rate profile.Share, apply effect) effect {
	return func(x *Exchange, k luck.Key) {
		if k.Uniform() < float64(rate) {
			apply(x, k.With(1))
		}
	}
}

func refusalOf(s profile.Status) *wire.Refusal { return wire.RefusalOf(int(cmp.Or(s, 503))) }

func refuseSome(f *profile.Errors, key luck.Key) effect {
	refusal, rest := refusalOf(f.Status), restOfBunch(f.Bunches, key)
	return func(x *Exchange, k luck.Key) {
		if f.Streak > 0 {
			k = key.With(uint64(x.elapsed() / time.Duration(f.Streak)))
		}
		others, tokens := profile.Share(x.model.inFlight-1), profile.Share(x.Reply.Usage.Input)
		rate := f.Rate + f.PerInFlight*others + f.PerThousandTokens*tokens/1000
		if rest(x.elapsed()) > 0 && k.Uniform() < float64(min(rate, cmp.Or(f.Max, 1))) {
			x.refuse(refusal)
			if f.RetryAfter > 0 {
				x.retryAfter(time.Duration(f.RetryAfter).Seconds())
			}
		}
	}
}

func hang(f *profile.Hang, key luck.Key) effect {
	rest := restOfBunch(f.Bunches, key)
	return func(x *Exchange, _ luck.Key) {
		if f.UntilEnd {
			x.delay += rest(x.elapsed())
		} else if rest(x.elapsed()) > 0 {
			x.stall += f.Time.Or(5 * time.Minute)
		}
	}
}

func startCold(f *profile.ColdStart) effect {
	w := &profile.Warmth{ColdStart: *f}
	return func(x *Exchange, _ luck.Key) {
		wait, l := w.Arrive(x.arrived), x.model.loop
		x.delay += wait
		started := x.arrived + wait
		x.ended = append(x.ended, func(bool) {
			if l.Now() >= started {
				w.Leave(l.Now())
			} else { // giving up on a start does not hurry it
				l.At(started, func() { w.Leave(l.Now()) })
			}
		})
	}
}

// breakOff keeps the answers, of which a server may send a part.
func breakOff(d Damage, status int, cause string) effect {
	return func(x *Exchange, _ luck.Key) {
		x.Damage, x.Reply.Status, x.Reply.Fault = d, status, gateway.Broken
		x.Reply.Unreadable = status != 0
		x.Reply.Message = "the connection broke before the whole response came: " + cause
	}
}

const proxyPage = "<html><head><title>Just a moment</title></head><body>Checking your browser.</body></html>\n"

func sendProxyPage(x *Exchange, _ luck.Key) {
	x.Damage, x.garbled, x.Reply.Fault = NotJSON, true, gateway.BadResponse
}

func omitAnswer(x *Exchange, k luck.Key) {
	x.garbled = true
	x.Reply.Answers[k.Below(len(x.Reply.Answers))] = jev.Answer{Invalid: "left out"}
}

func exceedRange(x *Exchange, k luck.Key) {
	const impossible = 1.2
	x.garbled = true
	a := &x.Reply.Answers[k.Below(len(x.Reply.Answers))]
	if a.Probabilities != nil {
		a.Probabilities = slices.Clone(a.Probabilities) // a canned answer shares them
		a.Probabilities[a.Pick] = impossible
	} else {
		a.Value = impossible
	}
}

func cache(hitTime time.Duration) effect {
	states, _ := simplelru.NewLRU[uint64, struct{}](10_000, nil) // fails only for a size below 1
	return func(x *Exchange, _ luck.Key) {
		state := xxhash.Sum64String(x.Request.State.Canonical)
		if _, ok := states.Get(state); ok {
			x.fixed = hitTime
			return
		}
		x.ended = append(x.ended, func(answered bool) {
			if answered {
				states.Add(state, struct{}{})
			}
		})
	}
}

func crosstalk(size profile.Share, key luck.Key) effect {
	return func(x *Exchange, _ luck.Key) {
		if len(x.Request.Questions) == 1 {
			return
		}
		var digests uint64
		for _, q := range x.Request.Questions {
			digests += q.Digest
		}
		x.perturb(key.For(x.Request.State.Canonical).With(digests), size)
	}
}
