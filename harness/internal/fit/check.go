package fit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
)

// A Prediction is one figure of some attempts, as measured and as simulated on the profile.
type Prediction struct {
	Figure    string        `json:"figure"` // p50 or p95 in milliseconds, or success
	Measured  figure.Figure `json:"measured"`
	Simulated figure.Figure `json:"simulated"`
	// Missed is set if they differ by over 10%, or 2 points of success, beyond what chance explains.
	Missed bool `json:"missed"`
}

const success = "success"

// An outcome is the milliseconds of the attempts that were answered, and how many were judged.
type outcome struct {
	times  []float64
	judged float64
}

func (o *outcome) add(ok bool, took time.Duration) {
	o.judged++
	if ok {
		o.times = append(o.times, float64(took)/1e6)
	}
}

func (o *outcome) figures() [3]float64 {
	if len(o.times) == 0 {
		return [3]float64{math.NaN(), math.NaN(), float64(len(o.times)) / o.judged}
	}
	return [3]float64{quantile(o.times, 0.5), quantile(o.times, 0.95), float64(len(o.times)) / o.judged}
}

// check plays attempts to the profile on many seeds: those that were held out or, if none was, the run's first.
func (s *Sample) check(ctx context.Context, p *profile.Profile, heldOut bool) (predictions []Prediction) {
	const most, inAll = 10_000, 40_000
	attempts := s.attempts
	if heldOut {
		first := slices.IndexFunc(attempts, func(a *attempt) bool { return a.heldOut })
		// Those of the minute before set the state of any limit.
		since := attempts[first].arrival - time.Minute
		from := slices.IndexFunc(attempts, func(a *attempt) bool { return a.arrival >= since })
		attempts = attempts[max(from, first-most/2):]
	}
	r := s.newReplay(attempts[:min(len(attempts), most)], heldOut)
	var seen outcome
	for _, a := range where(r.attempts, r.counts) {
		seen.add(answered(a), a.end-a.arrival)
	}
	var rounds [][3]float64
	for round := 0; round < min(max(inAll/len(r.attempts), 6), 20) && ctx.Err() == nil; round++ {
		rounds = append(rounds, r.play(p, uint64(luck.Key(s.run.Seed).For("fit").With(uint64(round)))).figures())
	}
	for i, name := range []string{"p50", "p95", success} {
		values := slices.DeleteFunc(each(rounds, func(r [3]float64) float64 { return r[i] }), math.IsNaN)
		measured, simulated, margin := seen.figures()[i], math.NaN(), 0.02
		if len(values) > 0 {
			simulated = quantile(values, 0.5)
		}
		if name != success {
			margin = max(0.1*measured, 2) // a millisecond or two is the machine's
		}
		missed := math.Abs(simulated-measured) > margin+3*stat.PopStdDev(values, nil)
		predictions = append(predictions, Prediction{name, figure.Figure(measured), figure.Figure(simulated), missed})
	}
	return predictions
}

// A replay sends attempts again, at their own times and sizes. A record holds no states, so it makes some up.
type replay struct {
	attempts []*attempt
	requests []*jev.Request
	heldOut  bool
	timeout  time.Duration
	atOnce   int // a client that waited for answers must wait for them again
}

func (s *Sample) newReplay(attempts []*attempt, heldOut bool) *replay {
	r := &replay{attempts: attempts, heldOut: heldOut, atOnce: len(attempts)}
	r.timeout = cmp.Or(s.run.Client.Timeout, profile.MaxDuration)
	if s.run.Load.Closed() || s.run.Client.MaxInFlight > 0 {
		held := inFlight(attempts)
		r.atOnce = max(slices.Max(each(attempts, func(a *attempt) int { return held(a.arrival) })), 1)
	}
	pool := make(jev.Questions, slices.Max(each(attempts, func(a *attempt) int { return a.questions })))
	for i := range pool {
		pool[i].ID = strconv.Itoa(i)
		pool[i].Question, _ = jev.NewQuestion(jev.Boolean, pool[i].ID) // any text will do
	}
	const digitsPerToken = 2.35                          // as jev estimates them
	filler := strings.Repeat("1", 30_000*digitsPerToken) // within the limit on a state
	r.requests = each(attempts, func(a *attempt) *jev.Request {
		request := &jev.Request{Questions: pool[:a.questions]}
		digits := int(math.Round(digitsPerToken * float64(a.tokens-request.EstimateTokens())))
		request.State.JSON = filler[:min(max(digits, 1), len(filler))]
		request.State.Canonical = strconv.FormatInt(a.id, 10)
		return request
	})
	return r
}

func (r *replay) counts(a *attempt) bool { return a.class.Judged && a.heldOut == r.heldOut }

func (r *replay) play(p *profile.Profile, seed uint64) *outcome {
	l, o := loop.NewVirtual(), &outcome{}
	mock := mockgateway.New(l, p, seed, nil)
	due, sent, held := 0, 0, 0
	var send func()
	send = func() {
		for ; sent < due && held < r.atOnce; sent++ {
			held++
			a, start, patience := r.attempts[sent], l.Now(), r.timeout
			var giveUp *loop.Timer
			end := func(reply *gateway.Reply) {
				giveUp.Stop()
				if r.counts(a) {
					o.add(reply.OK(), l.Now()-start-reply.Connect)
				}
				held--
				send()
			}
			if !a.class.Judged {
				patience = a.end - a.arrival
			}
			cancel := mock.Send(gateway.Attempt{Request: r.requests[sent]}, end)
			giveUp = l.After(max(patience, 0), func() {
				cancel()
				end(&gateway.Reply{Fault: gateway.Timeout})
			})
		}
	}
	for _, a := range r.attempts {
		l.At(a.arrival-r.attempts[0].arrival, func() {
			due++
			send()
		})
	}
	l.Run()
	return o
}
