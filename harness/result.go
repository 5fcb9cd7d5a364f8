package harness

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/reports"
)

// A Result is the figures of a run, and where they were written.
type Result struct {
	Summary *reports.Summary
	Dir     string // holds summary.json and report.html; empty if they were not written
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

// verdict is the error that a finished run calls for.
func verdict(s *reports.Summary) error {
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
	return unmetGates(s)
}

func unmetGates(s *reports.Summary) error {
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
