package harness

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// StudyProgress is how far a comparison or a search has come: the share Done, and what is being run Now.
type StudyProgress = study.Progress

// A StudyForecast is a Forecast for all of a study's Runs, with about how many Seconds they take.
type StudyForecast = study.Total

// checkRepeatable refuses what belongs to a single run.
func checkRepeatable(c *Config) error {
	if c.Shard != (record.Shard{}) || len(c.Outputs.list("")) > 0 {
		return fmt.Errorf("%s, %s, %s, %s and %s are for a single run, not a comparison or a search",
			setting.Shard, setting.Journal, setting.Trace, setting.OTLP, setting.Metrics)
	}
	return nil
}

// forStudy is the plan as a study sees it.
func (p *Plan) forStudy() study.Plan {
	alongside := p.run.Simulated && p.config.Sink == nil && !p.scenario.HasFunc()
	return study.Plan{Info: p.run, Gates: p.gates, Alongside: alongside, State: p.states(), Runner: studyRunner{p}}
}

// A studyRunner is a study.Runner.
type studyRunner struct{ *Plan }

func (p studyRunner) MostIterations() int64 { return p.mostIterations() }

func (p studyRunner) WithLoad(l Load) study.Plan {
	plan := *p.Plan
	plan.run.Load = l
	return plan.forStudy()
}

func (p studyRunner) Fire(
	ctx context.Context, r study.Run, maxCost float64, rates *dispatch.Rates,
) (*reports.Summary, float64, error) {
	plan := *p.Plan
	plan.run.Seed, plan.firstInput, plan.config.Out = r.Seed, r.FirstInput, r.Dir
	plan.settings.MaxCost, plan.settings.Rates = cmp.Or(maxCost, plan.settings.MaxCost), rates
	if r.Canned {
		mock := *p.profile
		mock.Canned, plan.profile = true, &mock
	}
	s := plan.newSession(r.Sinks...)
	s.drive = r.Drive
	s.fold.Brief, s.fold.Bare = r.Brief, r.Bare
	err := s.fire(ctx)
	if s.driver == nil {
		return nil, 0, err
	}
	return s.summary(), s.spent, cmp.Or(err, outcome.StopError(s.end.Stop, s.end.Message))
}

// LikelyLength is about how long a real-time run takes. It simulates the start of one to find out.
func (p studyRunner) LikelyLength() time.Duration {
	if p.run.Simulated {
		return 0
	}
	const sample = 500
	iterations, model := p.mostIterations(), *p.Plan
	load := p.run.Load
	if load.Duration > 0 && (load.Iterations == 0 || load.Ramped()) {
		return load.Duration
	}
	if p.traffic != nil {
		length := time.Duration(float64(iterations) / p.run.Load.Rate * float64(time.Second))
		return min(length, cmp.Or(p.run.Load.Duration, length))
	}
	model.run.Simulated, model.config.Sink, model.settings.MaxCost = true, nil, 0
	model.run.Load.Iterations, model.run.Load.Warmup = min(iterations, sample), 0
	if model.profile == nil {
		name := map[string]string{"vercel": "vercel"}[p.run.Target.Name]
		model.profile, _ = mockgateway.Options{}.Resolve(name) // both are built in
	}
	s, _, err := studyRunner{&model}.Fire(context.Background(), study.Run{}, 0, nil)
	if err != nil || !s.Wall.Known() {
		return p.run.Load.Duration
	}
	length := time.Duration(float64(s.Wall) * float64(time.Millisecond) * max(1, float64(iterations)/sample))
	return min(length, cmp.Or(p.run.Load.Duration, length))
}
