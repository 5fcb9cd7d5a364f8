package stats

import "math"

const (
	z95    = 1.959964 // the normal curve's point for an interval of 95%
	zAlarm = 2.878162 // and for a one-sided test at 0.2%; each figure makes up to ten
	zTail  = 2.326348 // and for one at 1%, which bounds a queue's tail: its short runs nearly all err low

	// fewestStretches is how many times the widest window fits in a run.
	fewestStretches = 5
)

// FewestEpisodes is the count of independent samples below which a run is one episode, and bounds next to nothing.
const FewestEpisodes = 5

// designEffect is how many times the share hits/all varies more than it would among independent events.
//
// It slides windows of several widths along the run (overlapping batch means), because a queue or an outage
// can outlast a stretch. If no width shows more spread than sharing explains, that stands. Otherwise the
// worst width does, raised by Student's t for how few windows its estimate rests on.
func designEffect(hits, all *row, sharing float64) float64 {
	sharing = max(sharing, 1)
	n := all.sum()
	share := hits.sum() / n
	if !(share > 0 && share < 1) {
		return sharing
	}
	excess := excessHits(hits, all, share)
	independent := n * share * (1 - share)
	var spreads []spread
	dependent := false
	for width := len(excess) / fewestStretches; width >= 1; width /= 2 {
		s := spreadAt(excess, width)
		spreads = append(spreads, s)
		dependent = dependent || s.variance > s.chanceRatio()*sharing*independent
	}
	if !dependent {
		return sharing
	}
	effect := sharing
	for _, s := range spreads {
		raised := func(freedom float64) float64 {
			caution := tPoint(freedom, 1, tail) / z95
			return s.variance / independent * caution * caution
		}
		freedom := max(2, min(s.freedom, s.episodes))
		if raised(math.Floor(freedom)) > effect { // no less, and likely to be remembered
			effect = max(effect, raised(freedom))
		}
	}
	return min(effect, n)
}

// excessHits is each stretch's hits less its due share, from the first stretch with an event to the last.
func excessHits(hits, all *row, share float64) []float64 {
	first, last := 0, stretchCount-1
	for all[first] == 0 {
		first++
	}
	for all[last] == 0 {
		last--
	}
	excess := make([]float64, last+1-first)
	for i := range excess {
		excess[i] = float64(hits[first+i]) - share*float64(all[first+i])
	}
	return excess
}

// A spread is what windows of one width say of the variance of a run's total.
type spread struct {
	variance float64
	freedom  float64 // the degrees of freedom, if all windows weigh alike
	episodes float64 // and if a few carry it all, as outages do
}

func spreadAt(excess []float64, width int) spread {
	var window, squares, fourths float64
	for i, e := range excess {
		window += e
		if i >= width {
			window -= excess[i-width]
		}
		if i >= width-1 {
			squares += window * window
			fourths += window * window * window * window
		}
	}
	m, w := float64(len(excess)), float64(width)
	s := spread{variance: squares * m * m / (w * (m - w + 1) * (m - w)), freedom: 1.5 * (m/w - 1)}
	if width == 1 {
		s.freedom = m - 1
	}
	if fourths > 0 {
		s.episodes = 2 * squares * squares / fourths / w
	}
	return s
}

// chanceRatio is the ratio to the true variance that the estimate passes by chance 1 time in 500 (Wilson and Hilferty).
func (s spread) chanceRatio() float64 {
	v := 2 / (9 * s.freedom)
	return math.Pow(1-v+zAlarm*math.Sqrt(v), 3)
}

// SharedProportion is Proportion among events of which effect are worth one that is independent.
func SharedProportion(hits, n, effect float64) Bounded {
	effect = max(effect, 1)
	e := Proportion(hits/effect, n/effect)
	if n > 0 {
		e.Value = hits / n
	}
	return e
}
