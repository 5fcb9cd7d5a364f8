package tuning

import (
	"math"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// pilot runs today's settings to learn how many runs a trial takes, and whether anything reads the answers.
func (s *search) pilot() {
	withAnswers, without := reports.NewFold(), reports.NewFold()
	job := func(run Run) func() error {
		run.Client, run.Seed = s.Run.Client, s.seed("outage", 0)
		return func() error { return s.plan.Simulate(s.ctx, run) }
	}
	if !s.together(job(Run{Sink: record.Sinks{withAnswers, &s.arrivals}}), job(Run{Sink: without, Canned: true})) {
		return
	}
	full, canned := withAnswers.Summary(), without.Summary()
	for _, g := range s.Require {
		if g.Name == "cost.per_month" && full.Iterations.Total > 0 && !full.Rate.Asked.Known() {
			s.err = setting.Require.Errorf("%q needs a load with a rate, such as %s gives", g, setting.Rate)
		}
	}
	s.canned = full.Tokens == canned.Tokens && full.Wall == canned.Wall && full.Iterations.OK == canned.Iterations.OK
	for n := range s.runsFor(full.Iterations.Total) {
		s.seeds = append(s.seeds, s.seed("search", n))
	}
}

// runsFor is enough runs to bound a p99, and for each requirement on success to allow a dozen failures.
func (s *search) runsFor(iterations int64) int {
	const fewest, most, mostRuns = 2000.0, 100_000.0, 500
	wanted, least := fewest, 1
	for _, g := range s.Require {
		if strings.HasSuffix(g.Name, ".success") && g.Limit < 1 {
			wanted = max(wanted, min(12/float64(1-g.Limit), most))
		}
	}
	if s.RunByRun() {
		least = 4
	}
	return min(max(int(math.Ceil(wanted/float64(max(iterations, 1)))), least), mostRuns)
}
