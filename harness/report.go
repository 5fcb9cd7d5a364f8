package harness

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/comparison"
	"github.com/jevprobe/probe/harness/internal/study/search"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// ReportOptions say what to do with a stored run.
type ReportOptions struct {
	Require   []string      // gates, in place of those that the run had
	MaxError  float64       // if not 0, in place of the run's
	WorstOver time.Duration // likewise
	Out       string        // where summary.json and report.html are written anew; empty for nowhere
	// ShowStates puts the text of wrong, fixed and broken cases in the pages. Scenario names the cases that were run.
	ShowStates bool
	Scenario   scenarios.Options
	// From and To narrow the report to the iterations that were due between them. A To of 0 is the end of the run.
	From, To time.Duration
}

// Report computes a stored run's figures again, from its folder or from those
// of all its shards. With the Result comes the error that the run gave, or would have by these gates.
func Report(o ReportOptions, dirs ...string) (*Result, error) {
	err := cmp.Or(threshold.CheckAllowance(o.MaxError), o.checkPeriod(), results.CheckRebuild(o.Out, dirs...),
		load.CheckWorstOver(o.WorstOver), study.CheckStates(o.ShowStates, o.Scenario))
	if err != nil {
		return nil, err
	}
	part, err := o.readPart(dirs)
	if err != nil {
		return nil, err
	} else if part != nil {
		return o.reportPart(part, dirs[0])
	}
	fold := reports.NewFold()
	warnings, err := recordfile.Read(adjusted{fold, o}, dirs...)
	if err != nil {
		return nil, err
	}
	summary := fold.Summary(warnings...)
	if summary.Period != nil && summary.Iterations.Total == 0 {
		return nil, o.narrowedBy().Errorf("leaves no iteration to report on: none was due then, warm-up apart")
	}
	if len(o.Require) == 0 {
		o.Require = summary.Run.Require
	}
	gates, err := outcome.ParseGates(o.Require, &summary.Run)
	if err = cmp.Or(err, o.showStates(summary)); err != nil {
		return nil, err
	}
	return conclude(summary, gates, o.Out)
}

func (o ReportOptions) checkPeriod() error {
	switch {
	case o.From < 0:
		return setting.From.Errorf("must not be negative")
	case o.To != 0 && o.To <= o.From:
		return setting.To.Errorf("must be later than %s", setting.From)
	}
	return nil
}

// narrowedBy is the setting to blame for a period that is wrong.
func (o ReportOptions) narrowedBy() setting.Name {
	if o.From != 0 {
		return setting.From
	}
	return setting.To
}

func (o ReportOptions) checkStudy() error {
	const refusal = "cannot go with a stored comparison or search; report on one of its runs"
	switch {
	case o.WorstOver != 0:
		return setting.WorstOver.Errorf(refusal)
	case o.From != 0 || o.To != 0:
		return o.narrowedBy().Errorf(refusal)
	}
	return nil
}

// adjusted passes a record on as if its run had had the options that are set.
type adjusted struct {
	sink record.Sink
	ReportOptions
}

func (a adjusted) Add(e record.Event) {
	if e.Run != nil {
		e.Run = new(*e.Run)
		e.Run.MaxError = cmp.Or(a.MaxError, e.Run.MaxError)
		e.Run.Load.WorstOver = cmp.Or(a.WorstOver, e.Run.Load.WorstOver)
		e.Run.From, e.Run.To = a.From, a.To
	}
	a.sink.Add(e)
}

// showStates gives a stored run's wrong cases their states, if the options ask for that.
func (o ReportOptions) showStates(s *reports.Summary) error {
	if !o.ShowStates {
		return nil
	}
	state, err := scenarios.ReadStates(o.Scenario, s.Run.Scenario)
	if err == nil {
		s.ShowStates(state)
	}
	return err
}

// readPart reads a study's variant, step or choice. It gives nil for what is to be read as a plain run.
func (o ReportOptions) readPart(dirs []string) (*study.Part, error) {
	if len(dirs) != 1 {
		return nil, nil
	}
	variant, err := comparison.ReadVariant(dirs[0], o.Require)
	switch {
	case variant != nil && o.foldsAnew():
		return nil, fmt.Errorf("%s holds a variant's rounds, and these settings are for one run; name one, such as %s",
			dirs[0], filepath.Join(dirs[0], "round-01"))
	case variant != nil || err != nil:
		return variant, err
	case o.foldsAnew() || len(o.Require) > 0:
		return nil, nil
	}
	part, err := search.ReadStep(dirs[0])
	if part == nil && err == nil {
		part, err = tuning.ReadChoice(dirs[0])
	}
	if part != nil && part.StoredIn != "" && o.ShowStates {
		return nil, setting.ShowStates.Errorf("needs a record, and %s has only its figures", dirs[0])
	}
	return part, err
}

// foldsAnew reports whether the options change the figures, and not only how they are judged.
func (o ReportOptions) foldsAnew() bool {
	return o.MaxError != 0 || max(o.WorstOver, o.From, o.To) != 0
}

func (o ReportOptions) reportPart(part *study.Part, from string) (*Result, error) {
	if err := o.showStates(part.Summary); err != nil {
		return nil, err
	}
	dir, unwritten := part.WriteAlone(o.Out, results.SameFile(o.Out, from))
	return &Result{Summary: part.Summary, Dir: dir}, ending(part.Summary, unwritten)
}
