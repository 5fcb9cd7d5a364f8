package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/html"
)

// A CapacityResult is a search, and where it was written.
type CapacityResult struct {
	*capacity.Search
	Dir string `json:"-"`
}

// Run searches and reports. Ending ctx stops it.
//
// Once a step has begun there is a result, even with an error. The error is ErrUnmet if no rate was confirmed.
func (p *CapacityPlan) Run(ctx context.Context) (*CapacityResult, error) {
	m, out := p.manifest, p.config.Config.Out
	if err := p.Allowed(); err != nil {
		return nil, err
	}
	if err := results.WriteManifest(out, CapacityFile, m); err != nil {
		return nil, err
	}
	search := capacity.New(m.Range, m.Seed, p.top.gates)
	err := p.climb(ctx, search)
	if len(search.Steps) == 0 {
		return nil, err
	}
	result, unmet := concludeSearch(search, m.Warnings, out)
	return result, firstOf(err, unmet)
}

func (p *CapacityPlan) climb(ctx context.Context, search *capacity.Search) error {
	money, usual := spendCap{limit: p.top.run.MaxCost}, len(p.manifest.Usual())
	var firstInput int64
	for n := 0; ; n++ {
		rate, _, more := search.Next()
		if !more {
			return nil
		}
		if p.config.Progress != nil {
			p.config.Progress(StudyProgress{Done: float64(n) / float64(max(usual, n+1)), Now: fmt.Sprintf("step %d at %s", n+1, reports.PerSecond.Format(reports.Figure(rate)))})
		}
		if n > 0 {
			select {
			case <-time.After(p.coolDown()):
			case <-ctx.Done(): // the step records it, and sends nothing
			}
		}
		step, dir := p.at(rate), stepDir(p.config.Config.Out, n)
		s, err := money.run(ctx, studyRun{plan: step, seed: nthSeed(p.manifest.Seed, "step", n), firstInput: firstInput, dir: dir})
		if s != nil {
			search.Add(s)
		}
		if err != nil {
			return err
		}
		if err := results.GzipIfLarge(dir); err != nil {
			return err
		}
		firstInput += step.mostIterations()
	}
}

func concludeSearch(s *capacity.Search, warnings []string, out string) (*CapacityResult, error) {
	s.Conclude(warnings...)
	dir, err := writeStudy(out, s, func(w io.Writer) error { return html.WriteCapacity(w, s) })
	if last := s.Steps[len(s.Steps)-1].Summary; err == nil && !s.Rate.Known() {
		if err = verdict(last); !errors.Is(err, ErrNoSuccess) || s.AnySuccess() {
			err = fmt.Errorf("%w: no rate was confirmed", ErrUnmet)
		}
	}
	return &CapacityResult{s, dir}, err
}
