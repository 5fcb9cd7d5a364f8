package model

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
)

// inBunch returns whether a bunch is on at an instant, which never goes back.
func inBunch(b *profile.Bunches, key luck.Key) func(time.Duration) bool {
	// The bunches began long ago, so a run starts anywhere among them.
	turn, ends := uint64(0), -(10+10*key.Uniform())*float64(b.Lasts+b.Apart)
	return func(now time.Duration) bool {
		for ends <= float64(now) {
			turn++
			mean, sigma := b.Apart, b.ApartSigma
			if turn%2 == 1 {
				mean, sigma = b.Lasts, b.LastsSigma
			}
			ends += float64(mean) * math.Exp(sigma*key.With(turn).Normal()-sigma*sigma/2)
		}
		return turn%2 == 1
	}
}
