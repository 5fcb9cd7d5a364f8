package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// A studyRun is one of the many runs of a comparison or a capacity search.
type studyRun struct {
	plan       *Plan
	seed       uint64
	firstInput int64
	dir        string // for its record; empty for none
	sinks      record.Sinks
}

// nthSeed is the seed of a study's nth run of some kind, small enough to retype.
func nthSeed(seed uint64, kind string, n int) uint64 {
	return uint64(luck.Key(seed).For(kind).With(uint64(n))) % 1e12
}

// withScenario names the scenario of a study that has none and no cases.
func withScenario(o scenarios.Options, name string) scenarios.Options {
	if o.Scenario == "" && o.Root == nil && o.Cases.Cases == "" {
		o.Scenario = name
	}
	return o
}

// checkRepeatable refuses what belongs to a single run.
func checkRepeatable(c *Config) error {
	if c.Shard != (record.Shard{}) || c.hasOutputs() {
		return fmt.Errorf("%s, %s, %s, %s and %s are for a single run, not a comparison or a search",
			setting.Shard, setting.Journal, setting.Trace, setting.OTLP, setting.Metrics)
	}
	return nil
}

// runsAlongside reports whether runs of the plan can go on at the same time as others.
func (p *Plan) runsAlongside() bool {
	return p.run.Simulated && p.config.Sink == nil && !p.scenario.HasFunc()
}

// A spendCap holds all of a study's runs to one spend cap.
type spendCap struct {
	limit, spent float64                       // in US dollars; a limit of 0 is none
	rates        map[[2]string]*dispatch.Rates // by target and model, so that only a study's first run starts blind
}

// run makes one run, and writes its record and no report. Its error is one that ends the whole study.
// Runs may be made at the same time only if there is no limit.
func (p *spendCap) run(ctx context.Context, t studyRun) (*reports.Summary, error) {
	plan := *t.plan
	plan.run.Seed, plan.firstInput, plan.config.Out = t.seed, t.firstInput, t.dir
	if p.limit > 0 {
		plan.settings.MaxCost = max(p.limit-p.spent, math.SmallestNonzeroFloat64)
		plan.settings.Rates = p.ratesOf(plan.run.Target)
	}
	s := plan.newSession(t.sinks...)
	err := s.fire(ctx)
	if s.driver == nil {
		return nil, err
	}
	if p.limit > 0 {
		p.spent += s.spent
	}
	if err = cmp.Or(err, s.stopError()); errors.Is(err, ErrSpendCap) {
		err = fmt.Errorf("%w: another attempt could have taken the cost of all the runs past $%g; raise %s to go on",
			ErrSpendCap, p.limit, setting.MaxCost)
	}
	return s.fold.Summary(), err
}

func (p *spendCap) ratesOf(t record.Target) *dispatch.Rates {
	if p.rates == nil {
		p.rates = map[[2]string]*dispatch.Rates{}
	}
	key := [2]string{t.Name, t.Model}
	p.rates[key] = cmp.Or(p.rates[key], new(dispatch.Rates))
	return p.rates[key]
}

// StudyProgress is how far a comparison or a search has come.
type StudyProgress struct {
	Done float64 // from 0 to 1
	Now  string  // what is being run
}

// writeStudy writes a study's reports, and returns dir if they are there.
func writeStudy(dir string, s present.Study, page func(io.Writer) error) (string, error) {
	return results.WriteReports(dir, func(w io.Writer) error { return present.WriteJSON(w, s) }, page)
}
