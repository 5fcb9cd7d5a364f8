package capacity

import (
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// maxLoss is the share of iterations that load may cost a step, unless a requirement says how many may fail.
const maxLoss = 0.01

// checkSustained looks for what the requirements can miss: a median hides refusals, and a success rate hides a queue.
func (s *Search) checkSustained(step *Step) {
	run := step.Summary
	first, middle, last, apart := medianByThirds(run)
	// In a queue that never drains, the slope of latency is the share by which the rate is too high.
	grew := last > 1.5*first
	steadily := min(middle-first, last-middle) > 0.01*apart
	switch {
	case run.Iterations.Dropped > 0 || grew && steadily:
		step.weigh(stats.No, false, "its backlog keeps growing")
	case grew && step.Kind == long && last-first > 0.004*apart:
		step.weigh(stats.CannotTell, false, "its backlog may be growing")
	}
	if !slices.ContainsFunc(s.gates, limitsFailures) && s.losesWork(run) {
		step.weigh(stats.No, false, "the load makes iterations fail")
	}
}

func limitsFailures(g gate.Gate) bool {
	return strings.HasSuffix(g.Name, ".success") || strings.HasSuffix(g.Name, ".failed")
}

func (s *Search) losesWork(run *reports.Summary) bool {
	refused := tooManyRequests.iterations(run) > maxLoss
	return refused || run.Iterations.Success.High < s.lightest().Iterations.Success.Low-maxLoss
}

// medianByThirds gives the median latency in each third of a run, and a third's length, all in milliseconds.
func medianByThirds(run *reports.Summary) (first, middle, last, apart figure.Figure) {
	points := slices.DeleteFunc(slices.Clone(run.Series.Points), func(p summary.Point) bool {
		return !p.P50.Known() || p.Start >= run.Run.Load.Duration
	})
	third := len(points) / 3
	if third == 0 {
		return 0, 0, 0, 0
	}
	median := func(points []summary.Point) figure.Figure {
		var latencies []figure.Figure
		for _, p := range points[:third] {
			latencies = append(latencies, p.P50)
		}
		slices.Sort(latencies)
		return latencies[third/2]
	}
	apart = figure.Figure((points[third].Start - points[0].Start).Milliseconds())
	return median(points), median(points[third:]), median(points[2*third:]), apart
}
