package fold

import (
	"time"

	"github.com/jevprobe/probe/record"
)

// position places work in the run, for cutting the run into stretches. A burst is all due at once, so it goes by order.
func (f *Fold) position(iteration int64, at time.Duration) int64 {
	if f.run.Load.AtOnce() {
		return iteration
	}
	return int64(at - f.origin())
}

// The classes in which a fold counts its work by stretch.
const (
	allWork = iota
	okWork
	firstTryWork
)

// sharingFold finds how many calls, and how many iterations, have their fate decided by one request.
type sharingFold struct {
	calls, iterations groups
	// A request's calls end one after another, so only the last one's iterations are kept.
	request int64
	seen    map[int64]bool
}

// groups sums, over its members, the size of the group that each is in.
type groups struct{ members, sizes float64 }

func (g *groups) add(size int) { g.members, g.sizes = g.members+1, g.sizes+float64(size) }

// mean is the size of the average member's group.
func (g groups) mean() float64 { return max(1, g.sizes/max(g.members, 1)) }

func (f *sharingFold) add(c *record.Call) {
	f.calls.add(max(c.Batch, 1))
	if c.Batch <= 1 {
		f.iterations.add(1)
		return
	}
	if c.Request != f.request || len(f.seen) >= c.Batch {
		f.request = c.Request
		clear(f.seen)
	}
	if !f.seen[c.Iteration] {
		store(&f.seen, c.Iteration, true)
		f.iterations.add(2*len(f.seen) - 1) // the first k odd numbers add up to k times k
	}
}
