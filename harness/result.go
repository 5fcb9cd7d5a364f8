package harness

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/gate"
	"github.com/jevprobe/probe/reports/html"
)

// A Result is the figures of a run, and where they were written.
type Result struct {
	Summary *reports.Summary
	Dir     string // holds summary.json and report.html; empty if they were not written
}

// conclude judges a summary and writes it to dir, if there is one. Its error depends only on the
// summary and the writing, so a run and a report on its record end alike.
func conclude(summary *reports.Summary, gates []gate.Gate, dir string) (*Result, error) {
	gate.Check(summary, gates)
	dir, unwritten := results.WriteReports(dir,
		func(w io.Writer) error { return reports.WriteJSON(w, summary) },
		func(w io.Writer) error { return html.Write(w, summary) })
	result := &Result{Summary: summary, Dir: dir}
	return result, cmp.Or(stopError(summary.Stop, summary.StopMessage), unwritten, verdict(summary))
}

// stopError is the error for a run that ended early, and nil for one that did not.
func stopError(stop record.Stop, message string) error {
	switch stop {
	case "":
		return nil
	case record.Interrupted:
		return ErrInterrupted
	case record.KeyRefused:
		return fmt.Errorf("%w: %s", ErrKeyRefused, present.Plain(message))
	case record.SpendCap:
		return fmt.Errorf("%w: %s", ErrSpendCap, present.Plain(message))
	case record.Unwritable:
		return fmt.Errorf("%w: %s", ErrUnwritable, present.Plain(message))
	}
	return fmt.Errorf("%w: %s", ErrUnfinished, present.Plain(string(stop)))
}

// verdict is the error that a finished run calls for.
func verdict(s *reports.Summary) error {
	var why string
	if len(s.Failures) > 0 {
		why = strings.TrimSuffix(present.Plain(": "+s.Failures[0].Cause+": "+s.Failures[0].Message), ": ")
	}
	switch it := s.Iterations; {
	case s.Calls.OK == 0 && s.Calls.Total > 0:
		return fmt.Errorf("%w on %s%s", ErrNoSuccess, s.Target, why)
	case it.OK+it.Halted == 0 && it.Total > 0:
		return noIteration{why}
	case it.Total == 0 && it.Warmup > 0:
		return fmt.Errorf("%w after the warm-up, which took all %d iterations; shorten %s or raise %s",
			ErrNoSuccess, it.Warmup, setting.Warmup, setting.Iterations)
	}
	return unmetGates(s)
}

// noIteration is ErrNoSuccess in a run whose calls were not what failed.
type noIteration struct{ why string }

func (e noIteration) Error() string { return "no iteration succeeded" + e.why }

func (noIteration) Unwrap() error { return ErrNoSuccess }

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
