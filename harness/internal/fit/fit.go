// Package fit makes a mock profile from a run's record, and plays the run's attempts to that profile to show how
// near it comes. The profile keeps the range of load that the run had, and says what the run could not show.
package fit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Result is a profile, and how near it comes to the target.
// The profile's Measured says what was found, and its Assumed what the run could not show.
type Result struct {
	Profile *profile.Profile `json:"profile"`
	// Check sets attempts beside a simulation of them. If HeldOut, the profile was not fitted to those.
	Check    []Prediction `json:"check"`
	HeldOut  bool         `json:"held_out"`
	Warnings []string     `json:"warnings"`
}

// ErrNoAnswers means that the record has nothing to fit a latency to.
var ErrNoAnswers = errors.New("no attempt of the run was answered, so there is nothing to fit")

// Read fits the run in a folder, or in the folders of all its shards.
func Read(ctx context.Context, dirs ...string) (*Result, error) {
	s, fold := &Sample{}, reports.NewFold()
	warnings, err := recordfile.Read(record.Sinks{fold, s}, dirs...)
	if err != nil {
		return nil, err
	}
	return s.Fit(ctx, fold.Summary(warnings...))
}

// Fit fits the run whose events the sample was given. It may be called once.
func (s *Sample) Fit(ctx context.Context, summary *reports.Summary) (*Result, error) {
	s.close()
	f := &fitter{run: s.run, attempts: where(s.attempts, func(a *attempt) bool { return !a.heldOut })}
	if !slices.ContainsFunc(f.attempts, answered) {
		return nil, ErrNoAnswers
	}
	f.profile = &profile.Profile{Name: "fitted", About: s.about(), Range: f.fitRange()}
	if s.full {
		f.assume("The run is long; all but the answers is fitted to its first %s attempts.", count(len(s.attempts)))
	}
	if s.unsent > 0 {
		f.assume("%s attempts could not connect, which a profile has no way to say.", count(s.unsent))
	}
	f.leaveOutLate(s)
	f.fitBilling()
	f.fitConnect()
	f.fitLatency(ctx)
	f.fitFaults(ctx)
	f.fitAnswers(summary)
	if err := f.profile.Check(); err != nil {
		return nil, fmt.Errorf("the record's figures make no valid profile: %w", err)
	}
	r := &Result{Profile: f.profile, HeldOut: len(f.attempts) < len(s.attempts)}
	fitted, heldOut, bursts := s.check(ctx, f.profile)
	r.Check = fitted
	if r.HeldOut {
		r.Check = heldOut
	}
	for _, p := range slices.Concat(heldOut, fitted) {
		if p.Missed {
			f.doubt("the profile missed the measured %s", p.Figure)
		}
	}
	f.weighBursts(bursts)
	r.Warnings = append([]string{}, summary.Warnings...)
	return r, ctx.Err()
}

func (s *Sample) about() string {
	target := s.run.Target.Name
	if s.run.Target.Profile != "" {
		target = "the mock (" + s.run.Target.ProfileLabel() + ")"
	}
	return present.Plain(fmt.Sprintf("fitted to %s calls of %s on %s, %s",
		count(s.calls), s.run.Scenario.Name, target, s.run.Started.Format("2006-01-02")))
}

type fitter struct {
	run      record.Run
	attempts []*attempt // by arrival
	profile  *profile.Profile
	timing   timing
	stalls   []stall
}

func measuredOf(a *attempt) measured.Attempt {
	return measured.Attempt{
		Arrival: a.arrival, End: a.end, Questions: a.questions, Tokens: a.tokens, Refused: !answered(a),
	}
}

func (f *fitter) fitRange() *profile.Range {
	r := measured.RangeOf(present.Plain(f.run.Target.Name), slice.Map(f.attempts, measuredOf))
	r.Mock = measured.MockSettings(f.run.Target.Profile, f.run.Target.ProfileChanges, f.run.Simulated)
	r.Connection = connection(f.run)
	return r
}

// boundSustained is for a run that met no bottleneck, and so may have lived on a limit's allowance.
func (f *fitter) boundSustained() {
	attempts := f.attempts
	if f.run.Load.Arrivals == shape.Survey {
		attempts = attempts[len(attempts)/6:] // it begins slowly
	}
	r := f.profile.Range
	r.Busiest = append(r.Busiest, measured.Sustained(slice.Map(attempts, measuredOf)))
}

// weighBursts narrows the range to a survey's other arrivals, unless the profile is seen to hold for its bursts.
func (f *fitter) weighBursts(check []Prediction) {
	bursts := where(f.attempts, func(a *attempt) bool { return a.inBurst })
	switch {
	case 2*countOf(bursts, func(a *attempt) bool { return a.blurred }) > len(bursts):
		f.assume("How it takes a burst: probe itself ran late during the survey's.")
	case slices.ContainsFunc(check, func(p Prediction) bool { return p.Missed }):
		f.assume("How it takes a burst: the profile missed the times of the survey's.")
	default:
		return
	}
	spread := where(f.attempts, func(a *attempt) bool { return !a.inBurst })
	r := f.profile.Range
	r.Busiest = slices.Insert(r.Busiest, 0, measured.PeakOf(slice.Map(spread, measuredOf), 100*time.Millisecond))
}

func (f *fitter) found(format string, args ...any) {
	f.profile.Measured = append(f.profile.Measured, fmt.Sprintf(format, args...))
}

func (f *fitter) assume(format string, args ...any) { addOnce(&f.profile.Assumed, format, args...) }

// doubt makes every simulation on the profile an extrapolation.
func (f *fitter) doubt(format string, args ...any) { addOnce(&f.profile.Range.Doubts, format, args...) }

func addOnce(lines *[]string, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if !slices.Contains(*lines, line) {
		*lines = append(*lines, line)
	}
}

func (f *fitter) inject(fault profile.Fault) { f.profile.Faults = append(f.profile.Faults, fault) }
