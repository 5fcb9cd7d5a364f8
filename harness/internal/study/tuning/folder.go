package tuning

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// stored is results.TuningFile. A tuning has no records, so this is all that its reports come from.
type stored struct {
	Format int          `json:"format"`
	Run    record.Run   `json:"run"`
	Tuning *tune.Tuning `json:"tuning"`
}

// Report gives a stored tuning's result again.
func Report(dir, out string) (*Result, error) {
	s, err := results.ReadManifest[stored](dir, results.TuningFile)
	if err = cmp.Or(err, results.CheckRebuild(out, dir)); err != nil {
		return nil, err
	}
	if s.Tuning == nil || !s.Tuning.Whole() {
		return nil, fmt.Errorf("%s is damaged: it holds no whole tuning", filepath.Join(dir, results.TuningFile))
	}
	s.Tuning.Run = s.Run
	parts, err := readChoices(s.Tuning, dir)
	if err != nil {
		return nil, err
	}
	return conclude(s.Tuning, out, parts)
}
