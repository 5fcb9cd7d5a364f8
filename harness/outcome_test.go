package harness_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
)

// easilyMet is a run that passes its gate if it finishes.
func easilyMet(out string) harness.Config {
	return harness.Config{
		Simulate: true, Seed: 1, Out: out, Require: []string{"calls.p50<5s"},
		Load: harness.Load{Iterations: 600, Rate: 10}, Mock: mockgateway.Options{Profile: "direct"},
	}
}

func TestGatesFailOnShardsOfWhichOneWasKilled(t *testing.T) {
	var dirs []string
	for i := range 2 {
		c := easilyMet(t.TempDir())
		c.Shard = record.Shard{Index: i, Count: 2}
		if _, err := harness.Run(t.Context(), c); err != nil {
			t.Fatal(err)
		}
		dirs = append(dirs, c.Out)
	}
	if _, err := harness.Report(harness.ReportOptions{}, dirs...); err != nil {
		t.Fatalf("whole shards: %v", err)
	}
	path := filepath.Join(dirs[1], recordfile.FileName)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, bytes.Join(bytes.SplitAfter(text, []byte("\n"))[:100], nil), 0o666); err != nil {
		t.Fatal(err)
	}
	result, err := harness.Report(harness.ReportOptions{}, dirs...)
	if !errors.Is(err, harness.ErrUnfinished) || result.Summary.Gates[0].Passed {
		t.Errorf("got %v, with gates %+v", err, result.Summary.Gates)
	}
}

// interrupter ends a run once so many calls have ended.
type interrupter struct {
	calls  int
	cancel func()
}

func (i *interrupter) Add(e record.Event) {
	if e.Call == nil {
		return
	}
	i.calls--
	if i.calls == 0 {
		i.cancel()
	}
}

func TestAnInterruptedRunFailsItsGatesInAReportToo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := easilyMet(t.TempDir())
	c.Load.Iterations, c.Sink = 10_000_000, &interrupter{100, cancel}
	ran, runErr := harness.Run(ctx, c)
	reported, reportErr := harness.Report(harness.ReportOptions{}, c.Out)
	if !errors.Is(runErr, harness.ErrInterrupted) || !errors.Is(reportErr, harness.ErrInterrupted) {
		t.Fatalf("the run gave %v and the report %v", runErr, reportErr)
	}
	if ran.Summary.Gates[0].Passed || reported.Summary.Gates[0].Passed {
		t.Errorf("the run has %+v and the report %+v", ran.Summary.Gates, reported.Summary.Gates)
	}
}
