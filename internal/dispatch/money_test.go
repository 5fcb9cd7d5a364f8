package dispatch_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A tariff is how a server charges, which the client is not told.
type tariff struct {
	PerMillion      float64 // dollars
	Flat, PerByte   float64 // tokens
	Spread          float64 // the share by which chance adds to a bill
	ErrorRate       float64
	Billed504       bool
	Silence         float64 // the share of replies that state no bill
	Tokens, Dollars bool    // what a bill states
}

// A till is a server that keeps its own total.
type till struct {
	tariff
	loop         *loop.Loop
	random       *rand.Rand
	total, blind float64 // blind is the cost of the attempts that came before it first stated a bill
	told, lost   bool    // it has stated a bill; it has billed an attempt without stating that
}

func (s *till) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	reply := &gateway.Reply{Status: 200, Answers: make([]jev.Answer, len(a.Questions))}
	if s.random.Float64() < s.ErrorRate {
		reply = &gateway.Reply{Status: []int{429, 503, 504}[s.random.IntN(3)]}
	}
	billed := reply.Status == 200 || reply.Status == 504 && s.Billed504
	states := billed && s.random.Float64() >= s.Silence
	if billed {
		tokens := int((s.Flat + s.PerByte*float64(len(a.State.JSON))) * (1 + s.Spread*s.random.Float64()))
		cost := float64(tokens) * s.PerMillion / 1e6
		if s.total += cost; !s.told {
			s.blind += cost
		}
		if states && s.Tokens {
			reply.Usage.Input = tokens
		}
		if states && s.Dollars {
			reply.Cost, reply.HasCost = cost, true
		}
		s.lost = s.lost || !states
	}
	timer := s.loop.After(time.Duration(1+s.random.IntN(300))*ms, func() {
		s.told = s.told || states
		done(reply)
	})
	return func() bool {
		timer.Stop()
		s.lost = true
		return false
	}
}

func TestTheCapHoldsAndTheCostIsTheServersOwn(t *testing.T) {
	var trials, capped, exact int
	rapid.Check(t, func(rt *rapid.T) {
		seed := rapid.Uint64().Draw(rt, "seed")
		for trial := range uint64(3) {
			trials++
			random := rand.New(rand.NewPCG(seed, trial))
			oneOf := func(values ...float64) float64 { return values[random.IntN(len(values))] }
			s := &till{loop: loop.NewVirtual(), random: random, tariff: tariff{
				PerMillion: 0.01 * math.Pow(500, random.Float64()), Flat: oneOf(20, 261, 3000), PerByte: oneOf(0, 0.25, 1, 3),
				ErrorRate: oneOf(0, 0.1, 0.6), Billed504: random.IntN(2) == 0, Silence: oneOf(0, 0, 0.3), Tokens: true, Dollars: true,
			}}
			if s.Flat == 3000 {
				s.Spread = oneOf(0, 0.5)
			}
			config := dispatch.Config{MaxCost: s.PerMillion / 1e6 * (s.Flat + 500*s.PerByte) * (1 + 100*random.Float64())}
			switch random.IntN(4) {
			case 0: // only the user can tell the price of bare tokens
				s.Dollars, config.Price = false, new(gateway.Price(s.PerMillion))
			case 1:
				s.Tokens = false
			}
			config.Settings, _ = dispatch.Resolve(client.Options{
				MaxInFlight: new(int(oneOf(0, 1, 8, 50))), Timeout: time.Duration(oneOf(250, 1000, 1000)) * ms, Backoff: new(10 * ms),
				Hedge: time.Duration(oneOf(0, 0, 0, 100)) * ms,
			}, "typesafe-sdk")

			fold := reports.NewFold()
			c := dispatch.New(s.loop, s, record.Observer(fold), config)
			c.OnStop = func(*gateway.Reply) { capped++; s.loop.Stop() }
			gap, cancelled, longest := time.Duration(oneOf(0, 5, 100))*ms, oneOf(0, 0, 0.3), int(oneOf(1, 1000, 8000))
			maker := &rig{t: t}
			for i := range 150 {
				call := maker.call(fmt.Sprintf(`"%s%d"`, strings.Repeat("x", random.IntN(longest)), random.IntN(100)), 1)
				call.Due = time.Duration(i) * gap
				s.loop.At(call.Due, func() { c.Ask(call) })
				if random.Float64() < cancelled {
					s.loop.At(call.Due+time.Duration(random.IntN(200))*ms, call.Cancel)
				}
			}
			s.loop.Run()
			c.Close()

			if s.total > (config.MaxCost+s.blind)*(1+1e-9) {
				rt.Fatalf("%+v billed $%g under a cap of $%g, $%g of it before its first bill", s.tariff, s.total, config.MaxCost, s.blind)
			}
			if s.lost {
				continue
			}
			exact++
			summary := fold.Summary()
			parts := summary.Waste.Cost
			for _, n := range summary.Nodes {
				parts += n.Cost
			}
			for _, got := range []float64{float64(summary.Cost), float64(parts)} {
				if math.Abs(got-s.total) > 1e-9 { // each bill is rounded to a picodollar
					rt.Fatalf("%+v billed $%g; the report has $%g, and its parts $%g", s.tariff, s.total, summary.Cost, parts)
				}
			}
		}
	})
	if capped < trials/3 || exact < trials/6 {
		t.Errorf("%d trials test too little: %d reached the cap, and %d had every bill", trials, capped, exact)
	}
}
