package harness

import (
	"fmt"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/reports/capacity"
)

// A capacityManifest is CapacityFile. Each step's record has the rest of the configuration.
type capacityManifest struct {
	Format int    `json:"format"`
	Seed   uint64 `json:"seed"`
	capacity.Range
	Warnings []string `json:"warnings,omitempty"`
}

func stepDir(out string, step int) string { return results.Under(out, "step-%02d", step+1) }

// ReportCapacity gives a stored search's result again.
func ReportCapacity(o ReportOptions, dir string) (*CapacityResult, error) {
	if len(o.Require) > 0 {
		return nil, fmt.Errorf("--require cannot go with a stored search, whose rates were chosen for its own; search again, or report on one step, such as %s", stepDir(dir, 0))
	}
	m, err := results.ReadManifest[capacityManifest](dir, CapacityFile)
	if err = firstOf(err, results.CheckRebuild(o.Out, dir)); err != nil {
		return nil, err
	}
	if !(m.Start > 0 && m.Start <= m.Max) {
		return nil, fmt.Errorf("%s is damaged: it goes from %v to %v a second", filepath.Join(dir, CapacityFile), m.Start, m.Max)
	}
	var search *capacity.Search
	for n := 0; ; n++ {
		s, warnings, err := results.ReadRun(stepDir(dir, n))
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
