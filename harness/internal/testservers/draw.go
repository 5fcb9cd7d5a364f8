package testservers

import (
	"math/rand/v2"
	"time"
)

// Draw makes up a server with one bottleneck and some troubles. It also gives the small requests a second
// that the bottleneck allows, from 8 to 25.
func Draw(seed uint64) (s Server, capacity float64) {
	chance := rand.New(rand.NewPCG(seed, 2))
	between := func(low, high float64) float64 { return low + (high-low)*chance.Float64() }
	sometimes := func(high float64) float64 { return float64(chance.IntN(2)) * between(0, high) }
	millis := func(n float64) time.Duration { return time.Duration(n) * ms }
	s = Server{
		Seed: seed, Base: millis(between(100, 350)), PerQuestion: millis(sometimes(25)),
		PerThousandTokens: millis(sometimes(40)), Jitter: between(0.02, 0.4), Tail: sometimes(0.5),
		Network: millis(sometimes(100)),
	}
	capacity = between(8, 25)
	per := []time.Duration{2, 5, 10, 30, 60}[chance.IntN(5)] * time.Second
	kind := seed % 5
	switch kind {
	case 0, 1:
		work := (s.Base + s.PerQuestion + s.PerThousandTokens*275/1000).Seconds() * (1 + s.Tail)
		s.Workers = max(int(capacity*work), 2)
		capacity = float64(s.Workers) / work
	case 2:
		s.Limit = Limit{Count: int(capacity * 60), Per: time.Minute, Burst: 10 + chance.IntN(90)}
	default:
		s.Limit = Limit{Count: int(capacity * per.Seconds()), Per: per, Fixed: kind == 3}
	}
	switch chance.IntN(4) {
	case 0:
		s.FailShare = between(0.01, 0.1)
	case 1:
		s.OutageEvery, s.OutageLasts = millis(between(8000, 20_000)), millis(between(500, 2500))
	case 2:
		s.ColdStart, s.KeepWarm = millis(between(500, 3000)), millis(between(3000, 60_000))
	}
	return s, capacity
}
