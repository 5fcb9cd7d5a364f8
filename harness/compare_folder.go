package harness

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
)

// A comparisonManifest is ComparisonFile. Each round's record has the rest of the configuration.
type comparisonManifest struct {
	Format   int               `json:"format"`
	Seed     uint64            `json:"seed"`
	Rounds   int               `json:"rounds"`
	By       []string          `json:"by,omitempty"`
	Variants []variantManifest `json:"variants"`
}

type variantManifest struct {
	Name     string            `json:"name"`
	Settings []compare.Setting `json:"settings,omitempty"`
}

// add lists a variant, under a name that is its own and holds no secret.
func (m *comparisonManifest) add(settings []compare.Setting, plan *Plan) {
	v, number := variantManifest{Settings: slices.Clone(settings)}, len(m.Variants)+1
	for i := range v.Settings {
		switch s := &v.Settings[i]; s.Flag {
		case "target":
			s.Value = plan.run.Target.Name
		case "header":
			s.Value, _, _ = strings.Cut(s.Value, ":")
		}
	}
	name := func() string {
		var parts []string
		for _, s := range v.Settings {
			parts = append(parts, s.Flag+"="+s.Value)
		}
		return cmp.Or(strings.Join(parts, " "), fmt.Sprintf("variant %d", number))
	}
	if slices.ContainsFunc(m.Variants, func(other variantManifest) bool { return other.Name == name() }) {
		v.Settings[len(v.Settings)-1].Value += fmt.Sprintf(" #%d", number)
	}
	v.Name = name()
	m.Variants = append(m.Variants, v)
}

func (m comparisonManifest) evidence() compare.Evidence {
	e := compare.Evidence{Rounds: m.Rounds, Seed: m.Seed}
	for _, v := range m.Variants {
		// The mock's luck follows the iteration and its answers follow the
		// state, so a repeat that starts one input on is a second asking there too.
		e.Arms = append(e.Arms, &compare.Arm{Name: v.Name, Settings: v.Settings, Repeat: compare.Answers{FirstInput: 1}})
	}
	return e
}

// A phase is a set of rounds. Its value names their folders.
type phase string

const (
	measuring  phase = "round"
	confirming phase = "confirmation"
)

func (p phase) dir(out string, variant, round int) string {
	return results.Under(out, "variant-%d/%s-%02d", variant+1, p, round+1)
}

func repeatDir(out string) string { return results.Under(out, "variant-1/repeat") }

// sinks says where the events of an arm's round go.
func (p phase) sinks(arm *compare.Arm, round int) (*compare.Series, record.Sinks) {
	switch {
	case p == confirming:
		return &arm.Fresh, record.Sinks{&arm.Fresh}
	case round == 0:
		return &arm.Rounds, record.Sinks{&arm.Rounds, &arm.First}
	}
	return &arm.Rounds, record.Sinks{&arm.Rounds}
}

// readComparison reads a comparison's folder, with the rounds of the given phases. by is what it was judged by.
func readComparison(dir string, phases ...phase) (e compare.Evidence, by []string, err error) {
	m, err := results.ReadManifest[comparisonManifest](dir, ComparisonFile)
	if err != nil {
		return e, nil, err
	}
	if len(m.Variants) < 1 || len(m.Variants) > MaxVariants || m.Rounds < 1 || m.Rounds > compare.MaxRounds {
		return e, nil, fmt.Errorf("%s is damaged: it lists %d variants and %d rounds", filepath.Join(dir, ComparisonFile), len(m.Variants), m.Rounds)
	}
	e = m.evidence()
	for variant, arm := range e.Arms {
		for _, phase := range phases {
			for round := range m.Rounds {
				series, sinks := phase.sinks(arm, round)
				s, warnings, err := results.ReadRun(phase.dir(dir, variant, round), sinks...)
				if err != nil {
					return e, nil, err
				}
				if s == nil {
					break
				}
				series.EndRound(s)
				// Rounds pair up by their places, so none after a gap can count.
				if e.Warnings = append(e.Warnings, warnings...); !s.Complete {
					break
				}
			}
		}
	}
	if !slices.ContainsFunc(e.Arms, begun) {
		return e, nil, fmt.Errorf("%s holds no round's record", dir)
	}
	_, _, err = results.ReadRun(repeatDir(dir), &e.Arms[0].Repeat)
	return e, m.By, err
}

// ReportComparison judges a stored comparison again. With no options, it gives what the comparison did.
func ReportComparison(o ReportOptions, dir string) (*CompareResult, error) {
	if err := results.CheckRebuild(o.Out, dir); err != nil {
		return nil, err
	}
	e, by, err := readComparison(dir, measuring, confirming)
	if err != nil {
		return nil, err
	}
	return Judging{By: by, Out: o.Out}.judge(e, o.Require)
}
