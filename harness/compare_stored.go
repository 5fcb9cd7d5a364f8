package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// CompareStored holds one stored result against another, its baseline. They are
// two runs' folders, or two comparisons', in which variants are matched by name
// unless each has only one. require, if given, replaces their own gates.
//
// The error is ErrUnmet for Judging.FailOn, or if the second misses a requirement.
func CompareStored(j Judging, require []string, baseline, other string) (*CompareResult, error) {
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
	if Holds(baseline, ComparisonFile) != Holds(other, ComparisonFile) {
		return nil, fmt.Errorf("of %s and %s, one is a single run and the other has rounds; make both in the same way", baseline, other)
	}
	if len(j.By) == 0 {
		j.By = by
	}
	e := compare.Evidence{Stored: true, Seed: a.Seed, Rounds: min(a.Rounds, b.Rounds), Warnings: slices.Concat(a.Warnings, b.Warnings)}
	alone := len(a.Arms) == 1 && len(b.Arms) == 1
	if !alone && !slices.Equal(sortedNames(a), sortedNames(b)) {
		return nil, fmt.Errorf("%s and %s hold different variants; give both the same --vary, or one variant each", baseline, other)
	}
	for _, base := range a.Arms {
		arm := b.Arms[slices.IndexFunc(b.Arms, func(arm *compare.Arm) bool { return alone || arm.Name == base.Name })]
		if what := differs(&base.Rounds.Summary().Run, &arm.Rounds.Summary().Run); what != "" {
			return nil, fmt.Errorf("%s and %s cannot be compared: they were made with different %s", baseline, other, reports.Plain(what))
		}
		base.Against, arm.Against = len(e.Arms), len(e.Arms)
		e.Arms = append(e.Arms, base, arm)
	}
	for i, arm := range e.Arms {
		dir := filepath.Clean([]string{baseline, other}[i%2])
		if arm.Name, arm.Settings = dir+" "+arm.Name, nil; alone {
			arm.Name = dir
		}
		if i%2 == 1 && arm.Name == e.Arms[i-1].Name {
			arm.Name += " #2"
		}
	}
	return j.judge(e, require)
}

func sortedNames(e compare.Evidence) (names []string) {
	for _, arm := range e.Arms {
		names = append(names, arm.Name)
	}
	slices.Sort(names)
	return names
}

// readStored reads a comparison or a single run, which must have gone to its end.
func readStored(dir string) (e compare.Evidence, by []string, err error) {
	switch _, missing := os.Stat(dir); {
	case errors.Is(missing, os.ErrNotExist):
		return e, nil, fmt.Errorf("%s does not exist", dir)
	case Holds(dir, CapacityFile):
		return e, nil, fmt.Errorf("%s is a capacity search; compare takes runs or comparisons", dir)
	case Holds(dir, ComparisonFile):
		e, by, err = readComparison(dir, measuring)
	default:
		e, err = readSingle(dir)
	}
	if err == nil && slices.ContainsFunc(e.Arms, func(arm *compare.Arm) bool { return !arm.Rounds.Whole(e.Rounds) }) {
		err = fmt.Errorf("%s stopped early, so it holds less load than it was meant to; run it again", dir)
	}
	return e, by, err
}

func readSingle(dir string) (e compare.Evidence, err error) {
	arm, fold := &compare.Arm{}, reports.NewFold()
	if e.Warnings, err = recordfile.Read(record.Sinks{fold, &arm.Rounds, &arm.First}, dir); err != nil {
		return e, err
	}
	s := fold.Summary()
	arm.Rounds.EndRound(s)
	e.Arms, e.Rounds, e.Seed = []*compare.Arm{arm}, 1, s.Seed
	return e, arm.Rounds.Split(func(sink record.Sink) error {
		_, err := recordfile.Read(sink, dir)
		return err
	})
}

// differs names what keeps two runs from being compared, if anything does.
func differs(a, b *record.Run) string {
	load := func(run *record.Run) string {
		return (&reports.Summary{Scenario: run.Scenario.Name, Run: *run}).Setup()[1].Text
	}
	x, y := a.Scenario, b.Scenario
	switch {
	case x.Name != y.Name:
		return fmt.Sprintf("scenarios: %s and %s", x.Name, y.Name)
	case x.Inputs != y.Inputs || x.Cases != y.Cases || x.States != y.States:
		return "cases"
	case a.Load.Warmup != b.Load.Warmup:
		return fmt.Sprintf("load: --warmup %v and %v", a.Load.Warmup, b.Load.Warmup)
	case a.Load != b.Load || a.Shard.Processes() != b.Shard.Processes() || x.Options["asks"] != y.Options["asks"] || x.Options["spread"] != y.Options["spread"]:
		return fmt.Sprintf("load: %q and %q", load(a), load(b))
	}
	return ""
}
