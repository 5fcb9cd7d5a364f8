package harness

import (
	"fmt"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/comparison"
	"github.com/jevprobe/probe/harness/internal/study/search"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/setting"
)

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
	dir, unwritten := part.WriteAlone(o.Out, results.SameFolder(o.Out, from))
	return &Result{Summary: part.Summary, Dir: dir}, ending(part.Summary, unwritten)
}
