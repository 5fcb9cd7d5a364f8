// Package arrivals says when each iteration of an open loop is due. A schedule
// depends on nothing that happens in the run, so every shard computes the same one.
package arrivals

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// A Schedule gives the instant at which iteration i is due. The first is due
// at 0, and no later one is due earlier. Call it with i never decreasing.
type Schedule func(i int64) time.Duration

// Constant spaces iterations evenly, at rate a second.
func Constant(rate float64) Schedule {
	// Not a whole-nanosecond interval times i, as vegeta's pacer has it: at 3 a
	// second that puts a fourth iteration inside the first second.
	return func(i int64) time.Duration { return instant(float64(i) / rate) }
}

// Poisson gives independent arrivals at a mean of rate a second.
func Poisson(rate float64, seed uint64) Schedule {
	key := luck.Key(seed).For("arrivals")
	var reached int64
	var seconds float64
	return func(i int64) time.Duration {
		for ; reached < i; reached++ {
			seconds -= math.Log(key.With(uint64(reached)).Uniform()) / rate
		}
		return instant(seconds)
	}
}

// Ramp raises the rate evenly from nothing to rate a second, which it reaches after span.
func Ramp(rate float64, span time.Duration) Schedule {
	return func(i int64) time.Duration { return instant(math.Sqrt(2 * float64(i) * span.Seconds() / rate)) }
}

// Replay follows recorded instants, which are in order.
func Replay(instants []time.Duration) Schedule {
	return func(i int64) time.Duration { return instants[i] - instants[0] }
}

// AtOnce makes every iteration due at the start.
func AtOnce(int64) time.Duration { return 0 }

// instant saturates at about 146 years, which leaves the clock room to add to it.
func instant(seconds float64) time.Duration {
	return time.Duration(min(math.Round(seconds*1e9), 1<<62))
}
