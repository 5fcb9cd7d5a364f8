package tuning

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/tune"
)

const (
	outageLength = 10 * time.Second
	// mostInOutage is the most attempts that a request may make in one. No library makes more as it comes.
	mostInOutage = 5
)

func isStorm(s dispatch.Settings) bool { return dispatch.InOutage(s, outageLength) > mostInOutage }

// wasStorm reports whether a trial turned out a storm: it hedged over a third of its attempts even with no outage,
// or its simulated outage drew too many. The half allows for retries of requests from before the outage.
func wasStorm(t *tune.Trial) bool {
	for _, o := range t.Outages {
		if o.Load > mostInOutage+0.5 {
			return true
		}
	}
	a := t.Summary.Attempts
	return 3*a.Hedges > a.Total-a.Hedges
}

// A tier orders trials before their scores do.
type tier int

const (
	meets     tier = iota
	losesMore      // it meets the requirements, none of which is on success, and fails more often than today
	passes         // with no room to spare
	extrapolates
	misses
)

// These break near ties, as shares of the cost: what a changed setting counts for, and all the room to spare.
const (
	changeWorth = 0.004
	roomWorth   = 0.003
)

// rank is lower for the better trial: the cheapest and simplest that meets the requirements, or else the nearest.
func (s *search) rank(sp space, t *tune.Trial) (tier, float64) {
	changes := sp.changes(t.Client)
	nearness := t.Shortfall + 0.01*changes
	switch {
	case !t.Met:
		return misses, nearness
	case t.Summary.Unfounded:
		return extrapolates, nearness
	case t.Verdict != stats.Yes:
		return passes, nearness
	}
	// At a price of nothing, the simplest is best.
	score := cmp.Or(float64(t.Cost), 1) * (1 + changeWorth*changes + roomWorth*t.Strain)
	onSuccess := func(g reports.Gate) bool { return strings.HasSuffix(g.Name, ".success") }
	if t.Summary.Iterations.Success.High < s.Today.Success-0.001 && !slices.ContainsFunc(s.Require, onSuccess) {
		return losesMore, score
	}
	return meets, score
}

func (s *search) order(sp space) func(a, b *tune.Trial) int {
	return func(a, b *tune.Trial) int {
		aTier, aScore := s.rank(sp, a)
		bTier, bScore := s.rank(sp, b)
		return cmp.Or(cmp.Compare(aTier, bTier), cmp.Compare(aScore, bScore))
	}
}
