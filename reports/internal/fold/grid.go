package fold

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	maxCells   = 4096 // an hour, to the second
	cellCauses = 4
)

// A grid is a run in cells of a second, which merge in pairs as it grows. It is finer than the series,
// and can be because it keeps no percentiles.
type grid struct {
	origin    time.Duration
	doublings uint
	cells     []cell
}

// A cell holds the iterations and calls that were due in it, and the attempts that began in it.
type cell struct {
	due, calls      int64
	ok, lost        int64 // iterations
	judged, refused int64 // attempts, and those of them that the target failed

	took, logTook int64 // sums over ok iterations, of microseconds and of thousandths of their logarithm
	slowest       time.Duration
	parts         [len(slowCauses)]int64 // microseconds of ok calls

	failing span // from the first failure to the last
	causes  []summary.Taken
}

// slowCauses name a cell's parts.
var slowCauses = [...]string{summary.SlowReplies, summary.Queueing, summary.Retries, summary.Lateness}

// A span is the time from from up to to.
type span struct{ from, to time.Duration }

func (s span) join(other span) span {
	if s.to == 0 || other.to == 0 {
		return cmp.Or(s, other)
	}
	return span{min(s.from, other.from), max(s.to, other.to)}
}

func (g *grid) width() time.Duration { return time.Second << g.doublings }

func (g *grid) index(t time.Duration) int {
	return int(max(t-g.origin, 0) / time.Second >> g.doublings)
}

func (g *grid) start(i int) time.Duration { return g.origin + time.Duration(i)*g.width() }

func (g *grid) at(t time.Duration) *cell {
	for g.index(t) >= maxCells {
		g.doublings++
		for i := 0; i < len(g.cells); i += 2 {
			g.cells[i/2] = sumOf(g.cells[i:min(i+2, len(g.cells))])
		}
		g.cells = g.cells[:(len(g.cells)+1)/2]
	}
	i := g.index(t)
	for len(g.cells) <= i {
		g.cells = append(g.cells, cell{})
	}
	return &g.cells[i]
}

// during gives the cells that a span touches.
func (g *grid) during(s span) []cell {
	end := min(g.index(s.to-1)+1, len(g.cells))
	return g.cells[min(g.index(s.from), end):end]
}

func sumOf(cells []cell) (sum cell) {
	for i := range cells {
		c := &cells[i]
		sum.due, sum.calls, sum.ok, sum.lost = sum.due+c.due, sum.calls+c.calls, sum.ok+c.ok, sum.lost+c.lost
		sum.judged, sum.refused = sum.judged+c.judged, sum.refused+c.refused
		sum.took, sum.logTook, sum.slowest = sum.took+c.took, sum.logTook+c.logTook, max(sum.slowest, c.slowest)
		sum.failing = sum.failing.join(c.failing)
		for part, n := range c.parts {
			sum.parts[part] += n
		}
		for _, cause := range c.causes {
			sum.blame(cause.Name, cause.Count)
		}
	}
	return sum
}

// blame counts a cause. When there is no room for it, it takes the place of the rarest.
func (c *cell) blame(cause string, n int64) {
	i := slices.IndexFunc(c.causes, func(t summary.Taken) bool { return t.Name == cause })
	if i >= 0 {
		c.causes[i].Count += n
		return
	}
	if len(c.causes) == cellCauses {
		slices.SortFunc(c.causes, commonerFirst)
		c.causes = c.causes[:cellCauses-1]
	}
	c.causes = append(c.causes, summary.Taken{Name: cause, Count: n})
}

func (c *cell) fail(at time.Duration, cause string) {
	c.failing = c.failing.join(span{at, at + 1})
	c.blame(cause, 1)
}

func (g *grid) addAttempt(a *record.Attempt, class *record.Class) {
	if !class.Judged {
		return
	}
	c := g.at(a.Start)
	c.judged++
	if !class.Answered {
		c.refused++
		c.fail(a.Start, a.Cause())
	}
}

func (g *grid) addCall(call *record.Call) {
	c := g.at(call.Due)
	c.calls++
	if call.Outcome == record.OK {
		for i, part := range [...]time.Duration{
			call.Connect + call.Wire, call.BatchWait + call.LimitWait, call.Backoff, call.Late,
		} {
			c.parts[i] += part.Microseconds()
		}
	}
}

func (g *grid) addIteration(it *record.Iteration) {
	c := g.at(it.Due)
	if !succeeded(it.Outcome) {
		c.lost++
		c.fail(it.Due, cmp.Or(it.Cause, string(it.Outcome)))
		return
	}
	micros := max((it.End - it.Due).Microseconds(), 1)
	c.ok++
	c.took, c.slowest = c.took+micros, max(c.slowest, it.End-it.Due)
	c.logTook += int64(1000 * math.Log(float64(micros)))
}

// typical is the geometric mean of the latencies in milliseconds, which one that hung barely moves.
func (c *cell) typical() float64 { return math.Exp(float64(c.logTook)/1000/float64(c.ok)) / 1000 }

// findPeaks gives each point of a series the rate of its busiest cell, if it holds several.
func (g *grid) findPeaks(series *summary.Series) {
	if series.Step <= g.width() {
		return
	}
	series.PeakOver = g.width()
	for i := range series.Points {
		p := &series.Points[i]
		for _, c := range g.during(span{p.Start, p.Start + series.Step}) {
			p.PeakCalls = max(p.PeakCalls, c.calls)
		}
	}
}
