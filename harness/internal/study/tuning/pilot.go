package tuning

import (
	"math"
	"strings"
	"time"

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
	s.runs = s.runsFor(full.Iterations.Total)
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

// arrivals finds the stretch, as long as an outage, in which the most iterations come due.
type arrivals struct {
	last          time.Duration
	from, busiest time.Duration // when the latest stretch began, and the fullest
	due, most     int
}

func (a *arrivals) Add(e record.Event) {
	if e.IterationStart == nil {
		return
	}
	a.last = e.IterationStart.Due
	if a.last >= a.from+outageLength {
		a.from, a.due = a.last, 0
	}
	a.due++
	if a.due > a.most {
		a.busiest, a.most = a.from, a.due
	}
}

// outageFrom leaves some load for after the outage.
func (a *arrivals) outageFrom() time.Duration { return max(min(a.busiest, a.last-2*outageLength), 0) }
