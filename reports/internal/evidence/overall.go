package evidence

import (
	"math"

	"github.com/jevprobe/probe/internal/stats"
)

// Overall counts the labelled cases that gained right answers, over all their questions, and those that lost some.
// A case counts once, because its answers may go wrong together. Net is the right answers gained in all.
func (c *Cases) Overall(tests int) (flips stats.Flips, net float64) {
	gained := map[place]float64{}
	for _, p := range c.pairs {
		if !p.labelled() {
			continue
		}
		from, to := p.means(scores["accuracy"], c.SameWorld)
		if !math.IsNaN(from + to) {
			gained[p.base.place] += to - from
			net += to - from
		}
	}
	flips = stats.Flips{Pairs: float64(len(gained)), Tests: tests}
	for _, gain := range gained {
		flips.Up, flips.Down = flips.Up+oneIf(gain > Dust), flips.Down+oneIf(gain < -Dust)
	}
	return flips, net
}
