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
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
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
		o.times = append(o.times, stats.Millis(took))
	}
}

// figure is the quantile q of the times or, for 0, the share that was answered.
func (o *outcome) figure(q float64) float64 {
	switch {
	case q == 0:
		return float64(len(o.times)) / o.judged
	case len(o.times) == 0:
		return math.NaN()
	}
	return quantile(o.times, q)
}

func (o *outcome) shareAbove(ms float64) float64 {
	return float64(len(where(o.times, func(took float64) bool { return took > ms }))) / float64(len(o.times))
}

// far reports whether the figures differ by over 10%, or 2 points of success.
func (p Prediction) far() bool {
	margin := max(0.1*float64(p.Measured), 2) // a millisecond or two is the machine's
	if p.Figure == success {
		margin = 0.02
	}
	return math.Abs(float64(p.Simulated-p.Measured)) > margin
}

// predict sets what was seen beside some rounds of its simulation.
func predict(seen *outcome, rounds []*outcome) (predictions []Prediction) {
	var all outcome
	for _, o := range rounds {
		all.times, all.judged = append(all.times, o.times...), all.judged+o.judged
	}
	for i, q := range []float64{0.5, 0.95, 0} {
		simulated := all.figure(q)
		p := Prediction{Figure: []string{"p50", "p95", success}[i]}
		p.Measured, p.Simulated = figure.Figure(seen.figure(q)), figure.Figure(simulated)
		// A percentile at the edge of a slow group jumps from round to round, where the share above it is steady.
		p.Missed = p.far() && (unlikely(seen, rounds, func(o *outcome) float64 { return o.figure(q) }) ||
			q > 0 && unlikely(seen, rounds, func(o *outcome) float64 { return o.shareAbove(simulated) }))
		predictions = append(predictions, p)
	}
	return predictions
}

// predictThirds goes by the geometric mean of each third of the times, which is steadier than a percentile of a few.
func predictThirds(seen *outcome, rounds []*outcome) (predictions []Prediction) {
	for third := range 3 {
		mean := func(o *outcome) float64 {
			slices.Sort(o.times)
			n := len(o.times)
			return math.Exp(stat.Mean(slice.Map(o.times[third*n/3:(third+1)*n/3], math.Log), nil))
		}
		simulated := stat.Mean(slices.DeleteFunc(slice.Map(rounds, mean), math.IsNaN), nil)
		p := Prediction{Measured: figure.Figure(mean(seen)), Simulated: figure.Figure(simulated)}
		p.Missed = p.far() && unlikely(seen, rounds, mean)
		predictions = append(predictions, p)
	}
	return predictions
}

// unlikely reports whether a figure is beyond what chance explains. The rounds show that, and so does their count.
func unlikely(seen *outcome, rounds []*outcome, of func(*outcome) float64) bool {
	deviations := distuv.StudentsT{Sigma: 1, Nu: max(float64(len(rounds)-1), 1)}.Quantile(0.998)
	mean, deviation := stat.MeanStdDev(slices.DeleteFunc(slice.Map(rounds, of), math.IsNaN), nil)
	return math.Abs(of(seen)-mean) > deviations*deviation
}

// check plays attempts to the profile on several seeds, and on more if it seems to miss. The held-out stretch
// is a fair test but a short one, so the attempts that were fitted must come out right too. Bursts are too few
// to show among those, so they are judged apart.
func (s *Sample) check(ctx context.Context, p *profile.Profile) (fitted, heldOut, bursts []Prediction) {
	const most, fewestRounds, mostRounds = 10_000, 4, 24
	from := max(slices.IndexFunc(s.attempts, func(a *attempt) bool { return a.heldOut })-most/2, 0)
	r := s.newReplay(s.attempts[from:min(len(s.attempts), from+most)], p.Billing)
	if from > 0 {
		r.warmUntil = r.attempts[0].arrival + time.Minute
	}
	seen := &outcomes{}
	for _, a := range r.attempts {
		r.tally(seen, a, answered(a), a.end-a.arrival)
	}
	var ofFitted, ofHeldOut, ofBursts []*outcome
	for round := 1; round <= mostRounds && ctx.Err() == nil; round++ {
		o := r.play(p, uint64(luck.Key(s.run.Seed).For("fit").With(uint64(round))))
		ofFitted, ofHeldOut = append(ofFitted, &o.fitted), append(ofHeldOut, &o.heldOut)
		ofBursts = append(ofBursts, &o.bursts)
		if round != fewestRounds && round != mostRounds {
			continue
		}
		fitted, heldOut = predict(&seen.fitted, ofFitted), predict(&seen.heldOut, ofHeldOut)
		bursts = predictThirds(&seen.bursts, ofBursts)
		if !slices.ContainsFunc(slices.Concat(fitted, heldOut, bursts), Prediction.far) {
			break
		}
	}
	return fitted, heldOut, bursts
}

type outcomes struct{ fitted, heldOut, bursts outcome }

// A replay sends attempts again, at their own times and sizes. A record holds no states, so it makes some up.
type replay struct {
	attempts  []*attempt
	requests  []*jev.Request
	warmUntil time.Duration // attempts before this only set the state of any limit
	timeout   time.Duration
	atOnce    int // a client that waited for answers must wait for them again
}

func (s *Sample) newReplay(attempts []*attempt, billing *profile.Billing) *replay {
	r := &replay{attempts: attempts, atOnce: len(attempts)}
	r.timeout = cmp.Or(s.run.Client.Timeout, profile.MaxDuration)
	if s.run.Load.Closed() || s.run.Client.MaxInFlight > 0 {
		held := inFlight(attempts)
		r.atOnce = max(slices.Max(slice.Map(attempts, func(a *attempt) int { return held(a.arrival) })), 1)
	}
	pool := make(jev.Questions, slices.Max(slice.Map(attempts, func(a *attempt) int { return a.questions })))
	for i := range pool {
		pool[i].ID = strconv.Itoa(i)
		pool[i].Question, _ = jev.NewQuestion(jev.Boolean, pool[i].ID) // any text will do
	}
	const digitsPerToken = 2.35                          // as jev estimates them
	filler := strings.Repeat("1", 30_000*digitsPerToken) // within the limit on a state
	r.requests = slice.Map(attempts, func(a *attempt) *jev.Request {
		request := &jev.Request{Questions: pool[:a.questions]}
		missing := float64(a.tokens - billing.Of(request.EstimateTokens()))
		digits := int(math.Round(digitsPerToken * missing / max(cmp.Or(billing, &profile.JevBilling).PerToken, 1e-3)))
		request.State.JSON = filler[:min(max(digits, 1), len(filler))]
		request.State.Canonical = strconv.FormatInt(a.id, 10)
		return request
	})
	return r
}

func (r *replay) tally(o *outcomes, a *attempt, ok bool, took time.Duration) {
	switch {
	case !a.class.Judged || a.blurred:
	case a.heldOut:
		o.heldOut.add(ok, took)
	case a.arrival >= r.warmUntil:
		o.fitted.add(ok, took)
		if a.inBurst {
			o.bursts.add(ok, took)
		}
	}
}

func (r *replay) play(p *profile.Profile, seed uint64) *outcomes {
	l, o := loop.NewVirtual(), &outcomes{}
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
				r.tally(o, a, reply.OK(), l.Now()-start-reply.Connect)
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
