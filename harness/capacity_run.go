package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/reports/summary"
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
	c := &p.config.Config
	if err := p.Allowed(); err != nil {
		return nil, err
	}
	manifest := capacityManifest{results.ManifestFormat, c.Seed, p.schedule.Range, p.warnings}
	if err := results.WriteManifest(c.Out, results.CapacityFile, manifest); err != nil {
		return nil, err
	}
	search := capacity.New(p.schedule.Range, c.Seed, p.top.gates)
	err := p.runSteps(ctx, search)
	if len(search.Steps) == 0 {
		return nil, err
	}
	_, more := p.schedule.Next(search)
	result, unmet := concludeSearch(search, !more, p.warnings, c.Out)
	return result, cmp.Or(err, unmet)
}

func (p *CapacityPlan) runSteps(ctx context.Context, search *capacity.Search) error {
	money := spendCap{limit: p.top.run.MaxCost}
	var firstInput int64
	var done []capacity.Trial
	trial, more := p.schedule.Next(search)
	for n := 0; more; n++ {
		p.showProgress(done, trial)
		select {
		case <-time.After(trial.Rest):
		case <-ctx.Done(): // the step records it, and sends nothing
		}
		dir := stepDir(p.config.Config.Out, n)
		run := studyRun{plan: p.at(trial), seed: nthSeed(search.Seed, "step", n), firstInput: firstInput}
		if p.keepsRecord(n, trial) {
			run.dir = dir
		}
		summary, err := money.run(ctx, run)
		if summary == nil {
			return err
		}
		step := search.Add(trial.Kind, summary)
		done, firstInput = append(done, trial), firstInput+run.plan.mostIterations()
		trial, more = p.schedule.Next(search)
		if err := cmp.Or(err, writeStep(dir, step, more), results.GzipIfLarge(run.dir)); err != nil {
			return err
		}
	}
	return nil
}

// keepsRecord reports whether the nth step writes its record. A simulated step can be run again and its record
// can take gigabytes, so only the first has one, as a sample, and only if it is small.
func (p *CapacityPlan) keepsRecord(n int, t capacity.Trial) bool {
	const small = 1000 // iterations
	return !p.schedule.Simulated || n == 0 && t.Rate*t.Duration.Seconds() <= small
}

func (p *CapacityPlan) showProgress(done []capacity.Trial, now capacity.Trial) {
	if p.config.Progress == nil {
		return
	}
	spent, usual := secondsOf(done), secondsOf(p.schedule.Usual())
	p.config.Progress(StudyProgress{
		Done: spent / max(usual, spent+now.Duration.Seconds()),
		Now: fmt.Sprintf("step %d at %s for %s",
			len(done)+1, present.PerSecond.Format(figure.Figure(now.Rate)), present.FormatDuration(now.Duration)),
	})
}

func concludeSearch(s *capacity.Search, over bool, warnings []string, out string) (*CapacityResult, error) {
	s.Conclude(over, warnings...)
	dir, err := writeStudy(out, s, func(w io.Writer) error { return html.WriteCapacity(w, s) })
	return &CapacityResult{s, dir}, cmp.Or(err, searchError(s))
}

// searchError is the error that a concluded search calls for.
func searchError(s *capacity.Search) error {
	last := s.Steps[len(s.Steps)-1].Summary
	anySuccess := slices.ContainsFunc(s.Steps, func(step *capacity.Step) bool {
		return !errors.Is(verdict(step.Summary), ErrNoSuccess)
	})
	switch {
	case s.Confirmed:
		return nil
	case !s.Complete:
		return stopError(cmp.Or(last.Stop, summary.CutShort), last.StopMessage)
	case !anySuccess:
		return verdict(last)
	}
	return fmt.Errorf("%w: no rate was confirmed", ErrUnmet)
}
