package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/html"
)

// A Result is a search, and where it was written.
type Result struct {
	*capacity.Search
	Dir string `json:"-"`
}

// Run searches and reports. Ending ctx stops it.
//
// Once a step has begun there is a result, even with an error. The error is ErrUnmet if no rate was confirmed.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	out, seed := p.config.Out, p.top.Info.Seed
	if err := p.Allowed(); err != nil {
		return nil, err
	}
	m := manifest{results.ManifestFormat, seed, p.schedule.Range, p.warnings}
	if err := results.WriteManifest(out, results.CapacityFile, m); err != nil {
		return nil, err
	}
	search := capacity.New(p.schedule.Range, seed, p.top.Gates)
	err := p.runSteps(ctx, search)
	if len(search.Steps) == 0 {
		return nil, err
	}
	_, more := p.schedule.Next(search)
	result, unmet := concludeSearch(search, !more, p.warnings, out, nil)
	return result, cmp.Or(err, unmet)
}

func (p *Plan) runSteps(ctx context.Context, search *capacity.Search) error {
	money := study.SpendCap{Limit: p.top.Info.MaxCost}
	var firstInput int64
	var done []capacity.Trial
	trial, more := p.schedule.Next(search)
	for n := 0; more; n++ {
		if p.config.Progress != nil {
			p.config.Progress(study.Progress{Done: p.shareDone(done, trial), Now: fmt.Sprintf("step %d at %s for %s",
				n+1, present.PerSecond.Format(figure.Figure(trial.Rate)), present.FormatDuration(trial.Duration))})
		}
		select {
		case <-time.After(trial.Rest):
		case <-ctx.Done(): // the step records it, and sends nothing
		}
		dir := stepDir(p.config.Out, n)
		plan, run := p.at(trial), study.Run{Seed: study.NthSeed(search.Seed, "step", n), FirstInput: firstInput}
		if p.keepsRecord(n, trial) {
			run.Dir = dir
		} else {
			run.Canned = !readsAnswers(plan)
		}
		summary, err := money.Run(ctx, plan, run)
		if summary == nil {
			return err
		}
		step := search.Add(trial.Kind, summary)
		done, firstInput = append(done, trial), firstInput+plan.MostIterations()
		trial, more = p.schedule.Next(search)
		stored := storedStep{results.ManifestFormat, more, summary.Run, step}
		if err := cmp.Or(err, study.WriteFigures(dir, stepFile, stored), results.GzipIfLarge(run.Dir)); err != nil {
			return err
		}
	}
	return nil
}

// keepsRecord reports whether the nth step writes its record. A simulated step can be run again and its record
// can take gigabytes, so only the first has one, as a sample, and only if it is small.
func (p *Plan) keepsRecord(n int, t capacity.Trial) bool {
	const small = 1000 // iterations
	return !p.schedule.Simulated || n == 0 && t.Rate*t.Duration.Seconds() <= small
}

// shareDone is a guess, since nobody knows how many close calls a search will meet.
func (p *Plan) shareDone(done []capacity.Trial, now capacity.Trial) float64 {
	if !p.schedule.Simulated {
		spent := secondsOf(done)
		return spent / max(secondsOf(p.schedule.Usual()), spent+now.Duration.Seconds())
	}
	// A simulation takes its time by iterations, and nearly all go on a few long steps.
	const usual = 100_000
	var spent float64
	for _, t := range done {
		spent += t.Rate * t.Duration.Seconds()
	}
	return spent / max(usual, spent+now.Rate*now.Duration.Seconds())
}

// concludeSearch writes the reports. storedIn has the folders of the steps that were read without a record.
func concludeSearch(
	s *capacity.Search, over bool, warnings []string, out string, storedIn map[*capacity.Step]string,
) (*Result, error) {
	s.Conclude(over, warnings...)
	var parts []study.Part
	if out != "" {
		parts = linkSteps(s, storedIn)
	}
	dir, err := study.Write(out, s, func(w io.Writer) error { return html.WriteCapacity(w, s) })
	return &Result{s, dir}, cmp.Or(err, study.WriteParts(dir, parts), searchError(s))
}

// searchError is the error that a concluded search calls for.
func searchError(s *capacity.Search) error {
	last := s.Steps[len(s.Steps)-1].Summary
	anySuccess := slices.ContainsFunc(s.Steps, func(step *capacity.Step) bool {
		return !errors.Is(outcome.Of(step.Summary), outcome.ErrNoSuccess)
	})
	switch {
	case s.Confirmed:
		return nil
	case !s.Complete:
		return outcome.StopError(cmp.Or(last.Stop, record.CutShort), last.StopMessage)
	case !anySuccess:
		return outcome.Of(last)
	}
	return fmt.Errorf("%w: no rate was confirmed", outcome.ErrUnmet)
}
