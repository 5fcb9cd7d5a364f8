package search

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/capacity"
)

// A manifest is results.CapacityFile. Each step's folder has the rest of the configuration.
type manifest struct {
	Format int    `json:"format"`
	Seed   uint64 `json:"seed"`
	capacity.Range
	Warnings []string `json:"warnings,omitempty"`
}

const stepPattern = "step-%02d"

func stepDir(out string, step int) string { return results.Under(out, stepPattern, step+1) }

// stepFile is in a step's folder once the step has ended. The searches of the first release have none.
const stepFile = "step.json"

// A storedStep is stepFile. It stands in for the record where there is none.
type storedStep struct {
	Format int `json:"format"`
	// More is set when the search had another step to run.
	More bool           `json:"more"`
	Run  record.Run     `json:"run"`
	Step *capacity.Step `json:"step"`
}

// readStep reads a step's folder. The step has been judged unless its figures come from a record.
// It is nil if the step never began.
func readStep(dir string) (stored storedStep, warnings []string, err error) {
	if results.Holds(dir, stepFile) {
		if stored, err = results.ReadManifest[storedStep](dir, stepFile); err != nil {
			return stored, nil, err
		}
		if stored.Step == nil || stored.Step.Summary == nil || !(stored.Step.Rate > 0) {
			return stored, nil, fmt.Errorf("%s is damaged: it holds no step", filepath.Join(dir, stepFile))
		}
		stored.Step.Summary.Restore(stored.Run)
	}
	summary, warnings, err := results.ReadRun(dir)
	if summary != nil {
		kind := cmp.Or(stored.Step, &capacity.Step{}).Kind
		stored.Step = &capacity.Step{Kind: kind, Summary: summary}
	}
	return stored, warnings, err
}

// Report gives a stored search's result again.
func Report(dir string, require []string, out string) (*Result, error) {
	if len(require) > 0 {
		return nil, setting.Require.Errorf("cannot go with a stored search, whose rates were chosen for its own; "+
			"search again, or report on one step, such as %s", stepDir(dir, 0))
	}
	m, err := results.ReadManifest[manifest](dir, results.CapacityFile)
	if err = cmp.Or(err, results.CheckRebuild(out, dir)); err != nil {
		return nil, err
	}
	if !(m.Start > 0 && m.Start <= m.Max) {
		return nil, fmt.Errorf("%s is damaged: it goes from %v to %v a second",
			filepath.Join(dir, results.CapacityFile), m.Start, m.Max)
	}
	var search *capacity.Search
	var more bool
	storedIn := map[*capacity.Step]string{}
	for n := 0; ; n++ {
		stored, warnings, err := readStep(stepDir(dir, n))
		switch {
		case err != nil:
			return nil, err
		case stored.Step == nil && n == 0:
			return nil, fmt.Errorf("%s holds no step's record", dir)
		case stored.Step == nil:
			return concludeSearch(search, !more, m.Warnings, out, storedIn)
		case n == 0:
			run := &stored.Step.Summary.Run
			gates, err := outcome.ParseGates(run.Require, run)
			if err != nil {
				return nil, err
			}
			search = capacity.New(m.Range, m.Seed, gates)
		}
		if stored.Step.Verdict == "" {
			search.Add(stored.Step.Kind, stored.Step.Summary)
		} else {
			search.Restore(stored.Step)
			storedIn[stored.Step] = stepDir(dir, n)
		}
		more, m.Warnings = stored.More, append(m.Warnings, warnings...)
	}
}
