package model

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
)

// restOfBunch returns how much longer a bunch is on at an instant, which never goes back. That is 0 between bunches.
// With no bunches, it is on for ever.
func restOfBunch(b *profile.Bunches, key luck.Key) func(time.Duration) time.Duration {
	if b == nil {
		return func(time.Duration) time.Duration { return profile.MaxDuration }
	}
	// The bunches began long ago, so a run starts anywhere among them.
	turn, ends := uint64(0), -(10+10*key.Uniform())*float64(b.Lasts+b.Apart)
	return func(now time.Duration) time.Duration {
		for ends <= float64(now) {
			turn++
			mean, sigma := b.Apart, b.ApartSigma
			if turn%2 == 1 {
				mean, sigma = b.Lasts, b.LastsSigma
			}
			ends += float64(mean) * math.Exp(sigma*key.With(turn).Normal()-sigma*sigma/2)
		}
		if turn%2 == 0 {
			return 0
		}
		return time.Duration(min(math.Ceil(ends-float64(now)), float64(profile.MaxDuration)))
	}
}
