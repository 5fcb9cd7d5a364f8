package comparison

import (
	"fmt"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
)

func variantDir(variant int) string { return fmt.Sprintf("variant-%d", variant+1) }

// partOf says in the summary's first note what its figures cover.
func partOf(dir, name string, s reports.Summary, rounds int) study.Part {
	if rounds > 1 {
		const text = "These are the %d rounds of %s, laid end to end. The load and the seed shown are the first's."
		s.Notes = append([]string{present.Plain(fmt.Sprintf(text, rounds, name))}, s.Notes...)
	}
	return study.Part{Dir: dir, Name: name, Summary: &s}
}

// ReadVariant reads all the rounds in a variant's folder, and judges them by require or else by their own gates.
// The part is nil if dir is no such folder.
func ReadVariant(dir string, require []string) (*study.Part, error) {
	parent, name := study.Locate(dir)
	if !results.Holds(parent, results.ComparisonFile) {
		return nil, nil
	}
	m, err := readManifest(parent)
	if err != nil {
		return nil, err
	}
	e := m.evidence()
	for i, arm := range e.Arms {
		if variantDir(i) != name {
			continue
		}
		if err := measuring.read(parent, i, &e); err != nil {
			return nil, err
		}
		if !begun(arm) {
			return nil, fmt.Errorf("%s holds no round's record", filepath.Clean(dir))
		}
		s := arm.Rounds.Summary()
		gates, err := gatesOf(s.Run, require)
		if err != nil {
			return nil, err
		}
		arm.Rounds.Check(gates)
		s.Warnings = append(s.Warnings, e.Warnings...)
		return new(partOf(name, arm.Name, *s, arm.Rounds.Rounds())), nil
	}
	return nil, nil
}
