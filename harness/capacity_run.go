package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/html"
)

// A capacityManifest is CapacityFile. Each step's record has the rest of the configuration.
type capacityManifest struct {
	Format int    `json:"format"`
	Seed   uint64 `json:"seed"`
	capacity.Range
	Warnings []string `json:"warnings,omitempty"`
}

func stepDir(out string, step int) string { return under(out, "step-%02d", step+1) }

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
	if err := writeManifest(out, CapacityFile, m); err != nil {
		return nil, err
	}
	search := capacity.New(m.Range, m.Seed, p.top.gates)
	err := p.climb(ctx, search)
	if len(search.Steps) == 0 {
		return nil, err
	}
	result, verdict := concludeSearch(search, m.Warnings, out)
	return result, firstOf(err, verdict)
}

func (p *CapacityPlan) climb(ctx context.Context, search *capacity.Search) error {
	money, usual := purse{limit: p.top.run.MaxCost}, len(p.manifest.Usual())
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
		s, err := money.take(ctx, turn{plan: step, seed: nthSeed(p.manifest.Seed, "step", n), firstInput: firstInput, dir: dir})
		if s != nil {
			search.Add(s)
		}
		if err != nil {
			return err
		}
		if err := gzipIfLarge(dir); err != nil {
			return err
		}
		firstInput += step.mostIterations()
	}
}

func concludeSearch(s *capacity.Search, warnings []string, out string) (*CapacityResult, error) {
	s.Conclude(warnings...)
	dir, err := writeStudy(out, s, func(w io.Writer) error { return html.WriteCapacity(w, s) })
	if last := s.Steps[len(s.Steps)-1].Summary; err == nil && !s.Rate.Known() {
		if err = (&Result{Summary: last}).verdict(); !errors.Is(err, ErrNoSuccess) || s.AnySuccess() {
			err = fmt.Errorf("%w: no rate was confirmed", ErrUnmet)
		}
	}
	return &CapacityResult{s, dir}, err
}

// ReportCapacity gives a stored search's result again.
func ReportCapacity(o ReportOptions, dir string) (*CapacityResult, error) {
	if len(o.Require) > 0 {
		return nil, fmt.Errorf("--require cannot go with a stored search, whose rates were chosen for its own; search again, or report on one step, such as %s", stepDir(dir, 0))
	}
	m, err := readManifest[capacityManifest](dir, CapacityFile)
	if err = firstOf(err, checkRebuild(o.Out, dir)); err != nil {
		return nil, err
	}
	if !(m.Start > 0 && m.Start <= m.Max) {
		return nil, fmt.Errorf("%s is damaged: it goes from %v to %v a second", filepath.Join(dir, CapacityFile), m.Start, m.Max)
	}
	var search *capacity.Search
	for n := 0; ; n++ {
		s, warnings, err := readRun(stepDir(dir, n))
		switch {
		case err != nil:
			return nil, err
		case s == nil && n == 0:
			return nil, fmt.Errorf("%s holds no step's record", dir)
		case s == nil:
			return concludeSearch(search, m.Warnings, o.Out)
		case n == 0:
			gates, err := parseGates(s.Run.Require, &s.Run)
			if err != nil {
				return nil, err
			}
			search = capacity.New(m.Range, m.Seed, gates)
		}
		if rate, _, more := search.Next(); !more || rate != s.Run.Load.Rate {
			return nil, fmt.Errorf("%s does not follow from the steps before it; report on each step's folder instead", stepDir(dir, n))
		}
		search.Add(s)
		m.Warnings = append(m.Warnings, warnings...)
	}
}
