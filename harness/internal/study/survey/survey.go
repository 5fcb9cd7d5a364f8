// Package survey measures a target in one run that is steered by its answers, and fits a profile to that.
package survey

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/jevprobe/probe/harness/internal/fit"
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
)

// LeastLength is that of the shortest survey.
const LeastLength = 10 * time.Second

// Timeout is that of each attempt. A survey stops sending so long before its end.
func Timeout(length time.Duration) time.Duration {
	return min(max(length/20, 2*time.Second), time.Minute)
}

// A Plan is a survey that has been checked.
type Plan struct {
	run      study.Plan // its load has the highest rate and the length
	dir      string
	progress func(study.Progress)
}

// Prepare makes a survey of a run's plan. Its record goes in dir, if there is one.
func Prepare(run study.Plan, dir string, progress func(study.Progress)) *Plan {
	return &Plan{run, dir, progress}
}

// Allowed returns an error if the survey needs the user's consent.
func (p *Plan) Allowed() error { return p.run.Allowed() }

// Estimate is what the survey sends if it never meets an overload.
func (p *Plan) Estimate() study.Total {
	load := p.run.Info.Load
	var e study.Total
	e.Add(p.run, 1, load.Duration)
	requests := min(int64(math.Ceil(load.Rate*load.Duration.Seconds())), fit.MaxAttempts)
	perThousand := cmp.Or(e.Price, new(gateway.ListPrice)).Of(1000 * meanTokens)
	e.Iterations, e.Requests, e.Attempts = &requests, &requests, &requests
	e.Cost, e.CostPer1000 = new(perThousand*float64(requests)/1000), perThousand
	return e
}

// Run surveys the target and fits it. If the survey is stopped, there is still a result with the error,
// as long as something was answered: the profile of what was measured so far.
func (p *Plan) Run(ctx context.Context) (*fit.Result, error) {
	if err := p.Allowed(); err != nil {
		return nil, err
	}
	s, sample := &surveyor{load: p.run.Info.Load, seed: p.run.Info.Seed, progress: p.progress}, &fit.Sample{}
	defer s.close()
	run := study.Run{Seed: s.seed, Dir: p.dir, Sinks: record.Sinks{sample}, Drive: s.drive}
	summary, err := (&study.SpendCap{Limit: p.run.Info.MaxCost}).Run(ctx, p.run, run)
	if summary == nil {
		return nil, err
	}
	result, unfit := sample.Fit(context.WithoutCancel(ctx), summary)
	if errors.Is(unfit, fit.ErrNoAnswers) {
		unfit = cmp.Or(outcome.Of(summary), outcome.ErrNoSuccess)
	}
	return result, cmp.Or(err, unfit)
}
