package tuning

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/tune"
)

// choiceFile is in the folder of each choice that the report shows. It stands in for its runs' records.
const choiceFile = "choice.json"

// stored is results.TuningFile, with a Tuning, or choiceFile, with a Summary. A tuning has no records.
type stored struct {
	Format  int              `json:"format"`
	Run     record.Run       `json:"run"`
	Tuning  *tune.Tuning     `json:"tuning,omitempty"`
	Summary *reports.Summary `json:"summary,omitempty"`
}

func choiceDir(name string) string { return strings.ReplaceAll(name, " ", "-") }

// store keeps the tuning and each choice's figures below out, and lists the choices' pages.
func store(t *tune.Tuning, out string) (parts []study.Part, err error) {
	err = results.WriteManifest(out, results.TuningFile, stored{Format: results.ManifestFormat, Run: t.Run, Tuning: t})
	if err != nil || out == "" {
		return nil, err
	}
	for _, c := range t.Choices() {
		s := *c.Summary
		note := fmt.Sprintf("These are its %s, laid end to end. The load and the seed shown are the first's.",
			present.Counted(c.Runs, "run"))
		s.Notes, c.Dir = append([]string{note}, s.Notes...), choiceDir(c.Name)
		parts = append(parts, study.Part{Dir: c.Dir, Name: c.Name, Summary: &s})
		file := stored{Format: results.ManifestFormat, Run: s.Run, Summary: &s}
		err = cmp.Or(err, study.WriteFigures(filepath.Join(out, c.Dir), choiceFile, file))
	}
	return parts, err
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
	var parts []study.Part
	for _, c := range s.Tuning.Choices() {
		part, err := ReadChoice(filepath.Join(dir, choiceDir(c.Name)))
		if err != nil {
			return nil, err
		}
		if part != nil {
			c.Dir, parts = part.Dir, append(parts, *part)
		}
	}
	return conclude(s.Tuning, out, parts)
}

// ReadChoice reads a choice's folder. The part is nil if dir is no such folder.
func ReadChoice(dir string) (*study.Part, error) {
	if !results.Holds(dir, choiceFile) {
		return nil, nil
	}
	s, err := results.ReadManifest[stored](dir, choiceFile)
	if err != nil {
		return nil, err
	}
	if s.Summary == nil {
		return nil, fmt.Errorf("%s is damaged: it holds no figures", filepath.Join(dir, choiceFile))
	}
	s.Summary.Restore(s.Run)
	_, name := study.Locate(dir)
	return &study.Part{Dir: name, Name: strings.ReplaceAll(name, "-", " "), Summary: s.Summary, StoredIn: dir}, nil
}
