// Package outcome is how a run ends: its gates, and the error that its summary calls for.
package outcome

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// The errors that package harness gives its callers.
var (
	ErrNotStarted  = errors.New("the run could not start")
	ErrInterrupted = errors.New("interrupted")
	ErrKeyRefused  = errors.New("the key was refused")
	ErrSpendCap    = errors.New("the spend cap was reached")
	ErrUnfinished  = errors.New("the run did not finish") // its record has no end, as when it was killed
	ErrNoSuccess   = errors.New("no call succeeded")
	ErrUnmet       = errors.New("a requirement was not met")
)

// StopError is the error for a run that ended early, and nil for one that did not.
func StopError(stop record.Stop, message string) error {
	switch stop {
	case "":
		return nil
	case record.Interrupted:
		return ErrInterrupted
	case record.KeyRefused:
		return fmt.Errorf("%w: %s", ErrKeyRefused, present.Plain(message))
	case record.Blocked:
		return reworded{"requests were blocked: " + present.Plain(message), ErrKeyRefused}
	case record.SpendCap:
		return fmt.Errorf("%w: %s", ErrSpendCap, present.Plain(message))
	case record.Unwritable:
		return fmt.Errorf("%w: %s", results.ErrUnwritable, present.Plain(message))
	}
	return fmt.Errorf("%w: %s", ErrUnfinished, present.Plain(string(stop)))
}

// Of is the error that a finished run calls for.
func Of(s *reports.Summary) error {
	if s.Capture != nil { // it shows what an application met, be that an outage
		return UnmetGates(s)
	}
	var why string
	if len(s.Failures) > 0 {
		why = strings.TrimSuffix(present.Plain(": "+s.Failures[0].Cause+": "+s.Failures[0].Message), ": ")
	}
	it := s.Iterations
	switch {
	case s.Calls.OK == 0 && s.Calls.Total > 0:
		return fmt.Errorf("%w on %s%s", ErrNoSuccess, s.Target, why)
	case it.OK+it.Halted == 0 && it.Total > 0:
		return reworded{"no iteration succeeded" + why, ErrNoSuccess}
	case it.Total == 0 && it.Warmup > 0:
		return fmt.Errorf("%w after the warm-up, which took all %d iterations; shorten %s or raise %s",
			ErrNoSuccess, it.Warmup, setting.Warmup, setting.Iterations)
	}
	return UnmetGates(s)
}

// reworded is one of the errors above, where its own words would mislead.
type reworded struct {
	text string
	kind error
}

func (e reworded) Error() string { return e.text }

func (e reworded) Unwrap() error { return e.kind }

// UnmetGates is ErrUnmet if the summary failed a gate.
func UnmetGates(s *reports.Summary) error {
	var failed []string
	for _, g := range s.Gates {
		if !g.Passed {
			failed = append(failed, g.Gate)
		}
	}
	if failed == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrUnmet, strings.Join(failed, ", "))
}

// Judgeable sets a metric to a run's allowed error. It refuses the answers of a mock that the user did not ask for.
func Judgeable(m reports.Metric, run *record.Run) (reports.Metric, error) {
	m, err := m.Allowing(run.MaxError)
	if err == nil && m.OnQuality() && run.Target.Default {
		err = fmt.Errorf("needs a run with %s: without it the answers are the mock's, "+
			"not Jev's (%[1]s mock judges the mock)", setting.Target)
	}
	return m, err
}

// ParseGates takes only gates that are Judgeable.
func ParseGates(require []string, run *record.Run) ([]reports.Gate, error) {
	gates := make([]reports.Gate, len(require))
	for i, text := range require {
		var err error
		if gates[i], err = reports.ParseGate(text, run.Scenario.Questions); err != nil {
			return nil, err
		}
		if gates[i].Metric, err = Judgeable(gates[i].Metric, run); err != nil {
			return nil, setting.Require.Errorf("%q %w", text, err)
		}
	}
	return gates, nil
}
