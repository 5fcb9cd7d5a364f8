package comparison

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// Stored holds one stored result against another, its baseline. require, if given, replaces their own gates.
func Stored(j Judging, require []string, baseline, other string) (*Result, error) {
	if err := results.CheckUnused(j.Out); err != nil {
		return nil, err
	}
	a, by, err := readStored(baseline)
	if err != nil {
		return nil, err
	}
	b, _, err := readStored(other)
	if err != nil {
		return nil, err
	}
	if results.Holds(baseline, results.ComparisonFile) != results.Holds(other, results.ComparisonFile) {
		return nil, fmt.Errorf("of %s and %s, one is a single run and the other has rounds; make both in the same way",
			baseline, other)
	}
	if len(j.By) == 0 {
		j.By = by
	}
	e := compare.Evidence{Stored: true, Seed: a.Seed, Rounds: min(a.Rounds, b.Rounds)}
	e.Warnings = slices.Concat(a.Warnings, b.Warnings)
	alone := len(a.Arms) == 1 && len(b.Arms) == 1
	counterpart := func(base *compare.Arm) int {
		return slices.IndexFunc(b.Arms, func(arm *compare.Arm) bool { return alone || arm.Name == base.Name })
	}
	unmatched := func(base *compare.Arm) bool { return counterpart(base) < 0 }
	if len(a.Arms) != len(b.Arms) || slices.ContainsFunc(a.Arms, unmatched) {
		return nil, fmt.Errorf("%s and %s hold different variants; give both the same %s, or one variant each",
			baseline, other, setting.Vary)
	}
	for _, base := range a.Arms {
		arm := b.Arms[counterpart(base)]
		what := differs(&base.Rounds, &arm.Rounds)
		if what != "" {
			return nil, fmt.Errorf("%s and %s cannot be compared: they were made with different %s",
				baseline, other, present.Plain(what))
		}
		base.Against, arm.Against = len(e.Arms), len(e.Arms)
		e.Arms = append(e.Arms, base, arm)
	}
	for i, arm := range e.Arms {
		dir := filepath.Clean([]string{baseline, other}[i%2])
		arm.Name, arm.Settings = dir+" "+arm.Name, nil
		if alone {
			arm.Name = dir
		}
		if i%2 == 1 && arm.Name == e.Arms[i-1].Name {
			arm.Name += " #2"
		}
	}
	return j.judge(e, require)
}

// readStored reads a comparison or a single run, which must have gone to its end.
func readStored(dir string) (e compare.Evidence, by []string, err error) {
	_, missing := os.Stat(dir)
	switch {
	case errors.Is(missing, os.ErrNotExist):
		return e, nil, fmt.Errorf("%s does not exist", dir)
	case results.Holds(dir, results.CapacityFile):
		return e, nil, fmt.Errorf("%s is a capacity search; compare takes runs or comparisons", dir)
	case results.Holds(dir, results.ComparisonFile):
		e, by, err = readComparison(dir, measuring, repeating)
	default:
		e, err = readSingle(dir)
	}
	if err == nil && slices.ContainsFunc(e.Arms, func(arm *compare.Arm) bool { return !arm.Rounds.Whole(e.Rounds) }) {
		err = fmt.Errorf("%s stopped early, so it holds less load than it was meant to; run it again", dir)
	}
	return e, by, err
}

func readSingle(dir string) (e compare.Evidence, err error) {
	arm, fold := compare.NewArm("", nil, 1), reports.NewFold()
	if e.Warnings, err = recordfile.Read(record.Sinks{fold, &arm.Rounds}, dir); err != nil {
		return e, err
	}
	s := fold.Summary()
	arm.Rounds.EndRound(s)
	e.Arms, e.Rounds, e.Seed = []*compare.Arm{arm}, 1, s.Seed
	return e, nil
}

// differs names what keeps two results from being compared, if anything does.
func differs(base, other *compare.Series) string {
	a, b := base.Summary().Run, other.Summary().Run
	x, y := a.Scenario, b.Scenario
	listed := x.Cases > 0 && y.Cases > 0
	switch {
	case x.Name != y.Name:
		return fmt.Sprintf("scenarios: %s and %s", x.Name, y.Name)
	case base.SharesNoCase(other):
		return "cases: no case is known to have the same state, question id and label in both. " +
			"If one was stored by an older probe, run it again"
	case !listed && x.States != y.States:
		return fmt.Sprintf("cases: %s %d and %d", setting.States, x.States, y.States)
	}
	if listed && a.Load.Iterations*int64(y.Cases) == b.Load.Iterations*int64(x.Cases) {
		b.Load.Iterations = a.Load.Iterations // both go through their cases as many times
	}
	theirs := loadSettings(b)
	for i, own := range loadSettings(a) {
		if own.value != theirs[i].value {
			return fmt.Sprintf("load: %s %v and %v", own.name, own.value, theirs[i].value)
		}
	}
	if !reflect.DeepEqual(a.Load, b.Load) {
		return "load"
	}
	return ""
}

type loadSetting struct {
	name  setting.Name
	value any
}

func loadSettings(run record.Run) []loadSetting {
	l, options := run.Load, run.Scenario.Options
	return []loadSetting{
		{setting.Traffic, l.Traffic}, {setting.Scale, l.Scale}, {setting.Skip, l.Skip}, {setting.Stages, l.Stages},
		{setting.WorstOver, l.WorstOver},
		{setting.Iterations, l.Iterations}, {setting.Duration, l.Duration}, {setting.Rate, l.Rate},
		{setting.Arrivals, l.Arrivals}, {setting.Concurrency, l.Concurrency}, {setting.Deadline, l.Deadline},
		{setting.Warmup, l.Warmup}, {setting.Shard, run.Shard.Processes()},
		{setting.Asks, options[string(setting.Asks)]}, {setting.Spread, options[string(setting.Spread)]},
	}
}
