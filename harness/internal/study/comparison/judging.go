package comparison

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/scenarios"
)

// Judging says how variants are judged, and where the reports go.
type Judging struct {
	By []string // metrics; none for iterations' p50 and p95
	// FailOn makes ErrUnmet of a variant that is compare.Worse or compare.Changed.
	// With compare.Inconclusive, that verdict fails too.
	FailOn compare.Judgement
	// MaxError, if not 0, replaces that of stored runs in the metric of coverage.
	MaxError float64
	Out      string // the folder; empty for none
	// For stored results, ShowStates and Scenario are as in ReportOptions. Live ones go by each variant's Config.
	ShowStates bool
	Scenario   scenarios.Options
}

// metrics checks j against a run.
func (j Judging) metrics(run record.Run) (by []reports.Metric, err error) {
	if j.FailOn != "" && j.FailOn != compare.Worse && j.FailOn != compare.Inconclusive {
		return nil, setting.FailOn.Errorf("is %q; choose worse or inconclusive", j.FailOn)
	}
	for _, name := range j.By {
		m, err := reports.ParseMetric(name, run.Scenario.Questions)
		if err != nil {
			return nil, setting.By.Wrap(err)
		}
		if m, err = outcome.Judgeable(m, &run); err != nil {
			return nil, setting.By.Errorf("%q %w", name, err)
		}
		by = append(by, m)
	}
	return by, nil
}

// conclude writes a comparison's reports, and gives the error that its verdicts call for.
func (j Judging) conclude(c *compare.Comparison, e compare.Evidence) (*Result, error) {
	var parts []study.Part
	for _, v := range c.Variants {
		if j.Out != "" {
			v.Dir = variantDir(v.Index)
			parts = append(parts, partOf(v.Dir, v.Name, *v.Summary, e.Arms[v.Index].Rounds.Rounds()))
		}
	}
	dir, err := study.Write(j.Out, c, func(w io.Writer) error { return html.WriteComparison(w, c) })
	return &Result{c, dir}, cmp.Or(err, study.WriteParts(dir, parts), j.unmet(c, e.Stored))
}

func (j Judging) unmet(c *compare.Comparison, stored bool) error {
	answered := func(v *compare.Variant) bool { return v.Summary.Calls.OK > 0 || v.Summary.Calls.Total == 0 }
	if !slices.ContainsFunc(c.Variants, answered) {
		return outcome.Of(c.Variants[0].Summary)
	}
	for _, v := range c.Variants {
		if j.FailOn != "" && slices.Contains([]compare.Judgement{compare.Worse, compare.Changed, j.FailOn}, v.Verdict) {
			return fmt.Errorf("%w: %s %s, and %s is %s",
				outcome.ErrUnmet, setting.FailOn, j.FailOn, present.Plain(v.Name), v.Verdict)
		}
		if stored && v.Verdict != compare.Baseline && !v.Meets {
			return fmt.Errorf("%s: %w", present.Plain(v.Name), outcome.UnmetGates(v.Summary))
		}
	}
	if !stored && c.Unmet {
		return fmt.Errorf("%w by any variant that can be recommended", outcome.ErrUnmet)
	}
	return nil
}

// gatesOf gives require, or else a stored run's own.
func gatesOf(run record.Run, require []string) ([]reports.Gate, error) {
	if len(require) == 0 {
		require = run.Require
	}
	return outcome.ParseGates(require, &run)
}

// judge is for evidence from records.
func (j Judging) judge(e compare.Evidence, require []string) (_ *Result, err error) {
	ran := slices.DeleteFunc(slices.Clone(e.Arms), func(arm *compare.Arm) bool { return !begun(arm) })
	if err := cmp.Or(threshold.CheckAllowance(j.MaxError), j.readStates(ran)); err != nil {
		return nil, err
	}
	for _, arm := range ran {
		run := arm.Rounds.Summary().Run
		run.MaxError = cmp.Or(j.MaxError, run.MaxError)
		if e.Stored {
			run.Target.Default = false // no target can be named now, and the report says whose the answers are
		}
		if arm.Gates, err = gatesOf(run, require); err != nil {
			return nil, err
		}
		if e.By, err = j.metrics(run); err != nil {
			return nil, err
		}
	}
	return j.conclude(compare.Judge(e), e)
}

// statesOf finds the inputs of a variant, whose rounds start stride inputs apart. It is nil if none are shown.
func statesOf(state func(number int64) string, stride int64) func(round int, number int64) string {
	if state == nil {
		return nil
	}
	return func(round int, number int64) string { return state(int64(max(round-1, 0))*stride + number) }
}

// readStates gives the case file's states to the stored arms that ran on it, of which there must be one.
func (j Judging) readStates(arms []*compare.Arm) error {
	if err := study.CheckStates(j.ShowStates, j.Scenario); err != nil || !j.ShowStates {
		return err
	}
	var refusal error
	read := map[string]func(int64) string{} // by the inputs' digest
	for _, arm := range arms {
		ran := arm.Rounds.Run().Scenario
		key := ran.Inputs + ran.StateList
		if _, ok := read[key]; !ok {
			state, err := scenarios.ReadStates(j.Scenario, ran)
			read[key], refusal = state, cmp.Or(refusal, err)
		}
		arm.States = statesOf(read[key], 0)
	}
	if slices.ContainsFunc(arms, func(arm *compare.Arm) bool { return arm.States != nil }) {
		return nil
	}
	return refusal
}
