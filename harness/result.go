package harness

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// What can go wrong with a valid Config. Test for them with errors.Is.
var (
	ErrNotStarted  = errors.New("the run could not start")
	ErrInterrupted = errors.New("interrupted")
	ErrKeyRefused  = errors.New("the key was refused")
	ErrSpendCap    = errors.New("the spend cap was reached")
	ErrUnwritable  = errors.New("the results cannot be written")
	ErrNoSuccess   = errors.New("no call succeeded")
	ErrUnmet       = errors.New("a requirement was not met")
)

// A Result is the figures of a run, and where they were written.
type Result struct {
	Summary *reports.Summary
	Dir     string // holds summary.json and report.html; empty if they were not written

	spent float64 // what counted against the spend cap
}

// conclude judges a summary and writes it to dir, if there is one.
func conclude(summary *reports.Summary, gates []reports.Gate, dir string) (*Result, error) {
	summary.Check(gates)
	result := &Result{Summary: summary}
	if dir == "" {
		return result, nil
	}
	if err := writeReports(dir, summary); err != nil {
		return result, err
	}
	result.Dir = dir
	return result, nil
}

func (r *Result) verdict() error {
	s := r.Summary
	if s.Calls.OK == 0 && s.Calls.Total > 0 {
		var why string
		if len(s.Failures) > 0 {
			why = strings.TrimSuffix(": "+s.Failures[0].Cause+": "+reports.Plain(s.Failures[0].Message), ": ")
		}
		return fmt.Errorf("%w on %s%s", ErrNoSuccess, s.Target, why)
	}
	if s.Iterations.Total == 0 && s.Iterations.Warmup > 0 {
		return fmt.Errorf("%w after the warm-up, which took all %d iterations; shorten --warmup or raise -n", ErrNoSuccess, s.Iterations.Warmup)
	}
	return r.unmet()
}

func (r *Result) unmet() error {
	var failed []string
	for _, g := range r.Summary.Gates {
		if !g.Passed {
			failed = append(failed, g.Gate)
		}
	}
	if failed == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrUnmet, strings.Join(failed, ", "))
}

func (s *session) stopError() error {
	switch s.end.Stop {
	case record.Interrupted:
		return ErrInterrupted
	case record.KeyRefused:
		return fmt.Errorf("%w: %s", ErrKeyRefused, s.end.Message)
	case record.SpendCap:
		return fmt.Errorf("%w: %s", ErrSpendCap, s.end.Message)
	}
	return nil
}

func firstOf(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
