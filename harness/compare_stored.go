package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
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
	return under(out, "variant-%d/%s-%02d", variant+1, p, round+1)
}

func repeatDir(out string) string { return under(out, "variant-1/repeat") }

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
	m, err := readManifest[comparisonManifest](dir, ComparisonFile)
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
				s, warnings, err := readRun(phase.dir(dir, variant, round), sinks...)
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
	_, _, err = readRun(repeatDir(dir), &e.Arms[0].Repeat)
	return e, m.By, err
}

// ReportComparison judges a stored comparison again. With no options, it gives what the comparison did.
func ReportComparison(o ReportOptions, dir string) (*CompareResult, error) {
	if err := checkRebuild(o.Out, dir); err != nil {
		return nil, err
	}
	e, by, err := readComparison(dir, measuring, confirming)
	if err != nil {
		return nil, err
	}
	return Judging{By: by, Out: o.Out}.judge(e, o.Require)
}

// judge is for evidence from records. require replaces the runs' own gates.
func (j Judging) judge(e compare.Evidence, require []string) (_ *CompareResult, err error) {
	for _, arm := range e.Arms {
		if !begun(arm) {
			continue
		}
		run, gates := &arm.Rounds.Summary().Run, require
		if len(gates) == 0 {
			gates = run.Require
		}
		if arm.Gates, err = parseGates(gates, run); err != nil {
			return nil, err
		}
		if e.By, err = j.metrics(run); err != nil {
			return nil, err
		}
	}
	return j.conclude(compare.Judge(e), e.Stored)
}

// CompareStored holds one stored result against another, its baseline. They are
// two runs' folders, or two comparisons', in which variants are matched by name
// unless each has only one. require, if given, replaces their own gates.
//
// The error is ErrUnmet for Judging.FailOn, or if the second misses a requirement.
func CompareStored(j Judging, require []string, baseline, other string) (*CompareResult, error) {
	if err := checkUnused(j.Out); err != nil {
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
	if e.Warnings, err = readRecord(record.Sinks{fold, &arm.Rounds, &arm.First}, dir); err != nil {
		return e, err
	}
	s := fold.Summary()
	arm.Rounds.EndRound(s)
	e.Arms, e.Rounds, e.Seed = []*compare.Arm{arm}, 1, s.Seed
	return e, arm.Rounds.Split(func(sink record.Sink) error {
		_, err := readRecord(sink, dir)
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
	case a.Load != b.Load || max(a.Shard.Count, 1) != max(b.Shard.Count, 1) || x.Options["asks"] != y.Options["asks"] || x.Options["spread"] != y.Options["spread"]:
		return fmt.Sprintf("load: %q and %q", load(a), load(b))
	}
	return ""
}
