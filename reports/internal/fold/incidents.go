package fold

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	closeUps    = 3
	closeUpBars = 60

	nearby     = 5 * time.Second // episodes with no more between them are one incident
	leastDelay = 10              // milliseconds; less than that is no incident, however fast the target
	cellTrials = 5               // the most trials that a slow or a busy cell counts as
)

// An episode is when one sign stood out.
type episode struct {
	span
	sign sign
}

// The signs, in the order in which they give an incident its times.
type sign int

const (
	failedAttempts sign = iota
	lostIterations
	slowness
	highLoad
)

// A finder looks for incidents in the cells in which iterations came due.
type finder struct {
	*grid
	loaded    []cell
	sharing   float64 // iterations whose fate one request decides
	slow      float64 // milliseconds from which a cell is slow
	refusals  []episode
	flurries  []episode // of failed attempts, and no incidents
	busy      []episode
	clumping  float64 // attempts that count as one, going by how their failures bunch
	usualLoad float64 // iterations in a cell
}

func (g *grid) finder(load record.Load, lastDue time.Duration, sharing float64) *finder {
	loaded := g.during(span{g.origin, lastDue + 1})
	f := &finder{grid: g, loaded: loaded, sharing: sharing, slow: slowFrom(loaded, sharing)}
	f.busy = f.busyEpisodes(load)
	f.refusals, f.clumping = f.episodes(failedAttempts, 1,
		func(c cell) stats.Count { return tally(c.refused, c.judged) })
	f.setFlurriesAside()
	return f
}

// incidents lists them gravest first. It needs s.Worst: a stretch that is named there is always in an incident.
func (f *finder) incidents(s *summary.Summary) []summary.Incident {
	losses, _ := f.episodes(lostIterations, f.sharing, func(c cell) stats.Count { return tally(c.lost, c.lost+c.ok) })
	all := slices.Concat(f.refusals, losses, f.slowEpisodes(), f.busy)
	for _, worst := range s.Worst.Stretches {
		e := episode{span{worst.From.Duration(), worst.To.Duration()}, slowness}
		if worst.By == summary.BySuccess {
			e.sign = lostIterations
		}
		sameKind := func(other episode) bool { return other.sign <= e.sign && other.overlaps(e.span) }
		if !slices.ContainsFunc(all, sameKind) {
			all = append(all, e)
		}
	}
	incidents := []summary.Incident{}
	for _, group := range f.groups(all) {
		incidents = append(incidents, f.describe(group))
	}
	slices.SortStableFunc(incidents, func(a, b summary.Incident) int {
		return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(b.Iterations, a.Iterations))
	})
	for i := range min(len(incidents), closeUps) {
		incidents[i].CloseUp = f.closeUp(span{incidents[i].From.Duration(), incidents[i].To.Duration()})
	}
	return incidents
}

func tally(hits, trials int64) stats.Count {
	return stats.Count{Hits: float64(hits), Trials: float64(trials)}
}

// whether counts a cell as so many trials, of which all or none are hits.
func whether(hit bool, trials float64) stats.Count {
	if hit {
		return stats.Count{Hits: trials, Trials: trials}
	}
	return stats.Count{Trials: trials}
}

func (f *finder) episodes(by sign, sharing float64, count func(cell) stats.Count) ([]episode, float64) {
	raised, clumping := stats.Episodes(slice.Map(f.loaded, count), sharing)
	inTime := func(e stats.Episode) episode { return episode{span{f.start(e.From), f.start(e.To)}, by} }
	return slice.Map(raised, inTime), clumping
}

func (f *finder) slowEpisodes() []episode {
	found, _ := f.episodes(slowness, 1, func(c cell) stats.Count {
		return whether(c.typical() > f.slow, min(float64(c.ok)/f.sharing, cellTrials))
	})
	return slices.DeleteFunc(found, f.isWandering)
}

// slowFrom is the latency that the run would seldom keep up if it were steady. It goes by blocks of
// several iterations, whose spread is the wandering of a queue and not the luck of one reply.
func slowFrom(cells []cell, sharing float64) float64 {
	block := int64(min(max(float64(sumOf(cells).ok)/48, 8*sharing), 32*sharing))
	var typical []float64
	var sum cell
	for i := range cells {
		sum.ok, sum.logTook = sum.ok+cells[i].ok, sum.logTook+cells[i].logTook
		if sum.ok >= block {
			typical, sum = append(typical, sum.typical()), cell{}
		}
	}
	usual, ceiling := stats.Ceiling(typical)
	return max(ceiling, usual+leastDelay)
}

// busyEpisodes are only of a load that could surprise: a rate or a ramp is what was asked for.
func (f *finder) busyEpisodes(load record.Load) []episode {
	if load.Steady() || load.Ramped() || load.Closed() {
		return nil
	}
	usual, ceiling := stats.Ceiling(slice.Map(f.loaded, func(c cell) float64 { return float64(c.due) }))
	f.usualLoad, ceiling = usual, max(ceiling, usual+3*math.Sqrt(usual+1)) // few arrivals vary more
	found, _ := f.episodes(highLoad, 1, func(c cell) stats.Count {
		return whether(float64(c.due) > ceiling, cellTrials)
	})
	return found
}

// groups puts together the episodes that overlap or nearly do, in order of time.
func (f *finder) groups(all []episode) (groups [][]episode) {
	slices.SortStableFunc(all, func(a, b episode) int { return cmp.Compare(a.from, b.from) })
	var end time.Duration
	for i, e := range all {
		if i == 0 || e.from > end+nearby {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], end = append(groups[len(groups)-1], e), max(end, e.to)
	}
	return groups
}

func (f *finder) describe(group []episode) summary.Incident {
	var bySign [highLoad + 1]span
	var whole span
	for _, e := range group {
		bySign[e.sign], whole = bySign[e.sign].join(e.span), whole.join(e.span)
	}
	sum, none := sumOf(f.during(whole)), figure.None()
	in := summary.Incident{By: summary.ByLoad, Slowest: none, PeakRate: none, UsualRate: none}
	when := bySign[highLoad]
	if when.to > 0 {
		when = f.describeLoad(&in, when)
	}
	failing := cmp.Or(bySign[failedAttempts], bySign[lostIterations])
	switch {
	case failing.to > 0:
		seen := sumOf(f.during(failing))
		in.By, when = summary.ByFailures, cmp.Or(seen.failing, failing)
		if len(seen.causes) > 0 {
			in.Cause = slices.MinFunc(seen.causes, commonerFirst).Name
		}
	case bySign[slowness].to > 0:
		in.By, when = summary.ByLatency, bySign[slowness]
		in.Cause = slowCauses[slices.Index(sum.parts[:], slices.Max(sum.parts[:]))]
	}
	in.From = figure.Millis(when.from.Truncate(time.Second))
	in.To = figure.Millis((when.to + time.Second - 1).Truncate(time.Second))
	in.Iterations, in.Lost, in.FailedAttempts = sum.due, sum.lost, sum.refused
	if sum.ok > 0 {
		in.Slowest = figure.Millis(sum.slowest)
	}
	return in
}

// describeLoad gives the rates, and when they were high. In wide cells it goes by how full the outer ones are.
func (f *finder) describeLoad(in *summary.Incident, busy span) span {
	cells, seconds := f.during(busy), f.width().Seconds()
	peak := slices.Max(slice.Map(cells, func(c cell) int64 { return c.due }))
	in.PeakRate, in.UsualRate = figure.Ratio(peak, seconds), figure.Ratio(f.usualLoad, seconds)
	if len(cells) < 3 {
		return busy
	}
	calm := func(outer, inner *cell) time.Duration {
		share := float64(inner.due-outer.due) / max(float64(inner.due)-f.usualLoad, 1)
		return time.Duration(min(max(share, 0), 1) * float64(f.width())).Round(time.Second)
	}
	last := len(cells) - 1
	return span{busy.from + calm(&cells[0], &cells[1]), busy.to - calm(&cells[last], &cells[last-1])}
}

// closeUp is a span and as much again on each side.
func (f *finder) closeUp(s span) summary.Series {
	margin := max(s.to-s.from, 10*f.width())
	from, to := f.index(s.from-margin), min(f.index(s.to+margin), len(f.loaded))
	join := max((to-from+closeUpBars-1)/closeUpBars, 1)
	series := summary.Series{Step: f.width() * time.Duration(join)}
	for i := from; i+join <= to; i += join {
		c := sumOf(f.cells[i : i+join])
		p := summary.Point{Start: f.start(i), Due: c.due, Lost: c.lost, Attempts: c.judged, FailedAttempts: c.refused,
			Mean: figure.Ratio(c.took, 1000*c.ok), Max: figure.None()}
		if c.ok > 0 {
			p.Max = figure.Millis(c.slowest)
		}
		series.Points = append(series.Points, p)
	}
	return series
}
