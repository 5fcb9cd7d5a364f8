// Package fit makes a mock profile from a run's record, and simulates the run
// on it to show how near it comes. It fits a target that stays the same over
// time, and says where the run was too small or too narrow to show something.
package fit

import (
	"context"
	"errors"
	"fmt"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Result is a profile, and how a simulation on it compares with the run.
// The profile's Measured says what was found, and its Assumed what the run could not show.
type Result struct {
	Profile             *profile.Profile
	Measured, Simulated Figures
	Warnings            []string // the run's own
}

// ErrNoAnswers means that the record has nothing to fit a latency to.
var ErrNoAnswers = errors.New("no attempt of the run was answered, so there is nothing to fit")

// Read fits the run in a folder, or in the folders of all its shards.
func Read(ctx context.Context, dirs ...string) (*Result, error) {
	s, fold := &sample{shards: recordfile.CountShards(dirs...)}, reports.NewFold()
	warnings, err := recordfile.Read(record.Sinks{fold, s}, dirs...)
	if err != nil {
		return nil, err
	}
	return fit(ctx, s, fold.Summary(warnings...))
}

func fit(ctx context.Context, s *sample, summary *reports.Summary) (*Result, error) {
	s.close()
	if s.count(answered) == 0 {
		return nil, ErrNoAnswers
	}
	f := &fitter{sample: s, profile: &profile.Profile{Name: "fitted", About: about(s)}}
	if s.full {
		f.assume("The run is long; all but the answers is fitted to its first %s attempts.", count(len(s.attempts)))
	}
	f.fitConnect()
	t := f.fitLatency()
	f.fitFaults(t)
	f.fitAnswers(summary)
	if err := f.profile.Check(); err != nil {
		return nil, fmt.Errorf("the record's figures make no valid profile: %w", err)
	}
	simulated, err := simulate(ctx, s, f.profile)
	if err != nil {
		return nil, err
	}
	return &Result{Profile: f.profile, Measured: s.figures(), Simulated: simulated, Warnings: summary.Warnings}, nil
}

func about(s *sample) string {
	target := s.run.Target.Name
	if s.run.Target.Profile != "" {
		target = "the mock (" + s.run.Target.ProfileLabel() + ")"
	}
	return present.Plain(fmt.Sprintf("fitted to %s calls of %s on %s, %s",
		count(len(s.calls)), s.run.Scenario.Name, target, s.run.Started.Format("2006-01-02")))
}

type fitter struct {
	*sample
	profile *profile.Profile
}

func (f *fitter) found(format string, args ...any) {
	f.profile.Measured = append(f.profile.Measured, fmt.Sprintf(format, args...))
}

func (f *fitter) assume(format string, args ...any) {
	f.profile.Assumed = append(f.profile.Assumed, fmt.Sprintf(format, args...))
}

func (f *fitter) inject(fault profile.Fault) { f.profile.Faults = append(f.profile.Faults, fault) }
