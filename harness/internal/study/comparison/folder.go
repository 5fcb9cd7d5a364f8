package comparison

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
)

// A manifest is results.ComparisonFile. Each round's record has the rest of the configuration.
type manifest struct {
	Format   int               `json:"format"`
	Seed     uint64            `json:"seed"`
	Rounds   int               `json:"rounds"`
	OnePass  bool              `json:"one_pass,omitempty"`
	By       []string          `json:"by,omitempty"`
	Variants []variantManifest `json:"variants"`
}

type variantManifest struct {
	Name     string            `json:"name"`
	Settings []compare.Setting `json:"settings,omitempty"`
}

// add lists a variant, under a name that is its own and holds no secret.
func (m *manifest) add(settings []compare.Setting, run record.Run) {
	v, number := variantManifest{Settings: slices.Clone(settings)}, len(m.Variants)+1
	var parts []string
	for i := range v.Settings {
		s := &v.Settings[i]
		switch setting.Name(s.Flag) {
		case setting.Target:
			s.Value = run.Target.Name
		case setting.Header:
			s.Value, _, _ = strings.Cut(s.Value, ":")
		}
		parts = append(parts, s.Flag+"="+s.Value)
	}
	v.Name = cmp.Or(strings.Join(parts, " "), fmt.Sprintf("variant %d", number))
	if slices.ContainsFunc(m.Variants, func(other variantManifest) bool { return other.Name == v.Name }) {
		v.Name += fmt.Sprintf(" #%d", number)
		v.Settings[len(v.Settings)-1].Value += fmt.Sprintf(" #%d", number)
	}
	m.Variants = append(m.Variants, v)
}

func (m manifest) evidence() compare.Evidence {
	e := compare.Evidence{Rounds: m.Rounds, Seed: m.Seed, OnePass: m.OnePass}
	for _, v := range m.Variants {
		e.Arms = append(e.Arms, compare.NewArm(v.Name, v.Settings, m.Rounds))
	}
	return e
}

// A phase is a set of rounds. Its value names their folders.
type phase string

const (
	measuring  phase = "round"
	repeating  phase = "repeat" // the baseline's rounds again, to learn the noise of asking twice
	confirming phase = "confirmation"
)

func (p phase) dir(out string, variant, round int) string {
	if p == repeating && round == 0 {
		return results.Under(out, "%s/%s", variantDir(variant), p)
	}
	return results.Under(out, "%s/%s-%02d", variantDir(variant), p, round+1)
}

func (p phase) series(arm *compare.Arm) *compare.Series {
	switch p {
	case repeating:
		return &arm.Repeat
	case confirming:
		return &arm.Fresh
	}
	return &arm.Rounds
}

// read gives an arm the stored rounds of this phase. Rounds pair up by their places, so none after a gap can count.
func (p phase) read(dir string, variant int, e *compare.Evidence) error {
	series := p.series(e.Arms[variant])
	for round := range e.Rounds {
		s, warnings, err := results.ReadRun(p.dir(dir, variant, round), series)
		if s == nil {
			return err
		}
		series.EndRound(s)
		e.Warnings = append(e.Warnings, warnings...)
		if !s.Complete {
			break
		}
	}
	return nil
}

func readManifest(dir string) (manifest, error) {
	m, err := results.ReadManifest[manifest](dir, results.ComparisonFile)
	if err != nil {
		return m, err
	}
	if len(m.Variants) < 1 || len(m.Variants) > MaxVariants || m.Rounds < 1 || m.Rounds > compare.MaxRounds {
		return m, fmt.Errorf("%s is damaged: it lists %d variants and %d rounds",
			filepath.Join(dir, results.ComparisonFile), len(m.Variants), m.Rounds)
	}
	return m, nil
}

// readComparison reads a comparison's folder, with the rounds of the given phases. by is what it was judged by.
func readComparison(dir string, phases ...phase) (e compare.Evidence, by []string, err error) {
	m, err := readManifest(dir)
	if err != nil {
		return e, nil, err
	}
	e = m.evidence()
	for variant := range e.Arms {
		for _, phase := range phases {
			if err := phase.read(dir, variant, &e); err != nil {
				return e, nil, err
			}
		}
	}
	if !slices.ContainsFunc(e.Arms, begun) {
		return e, nil, fmt.Errorf("%s holds no round's record", dir)
	}
	return e, m.By, nil
}

// Report judges a stored comparison again. With no options, it gives what the comparison did.
func Report(j Judging, require []string, dir string) (*Result, error) {
	if err := results.CheckRebuild(j.Out, dir); err != nil {
		return nil, err
	}
	e, by, err := readComparison(dir, measuring, repeating, confirming)
	if err != nil {
		return nil, err
	}
	j.By = by
	return j.judge(e, require)
}
