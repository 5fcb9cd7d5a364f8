// Package study is what the studies below it share: the run that they repeat, and one spend cap and forecast for all.
package study

import (
	"context"
	"io"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// A Plan is a checked configuration, which a study runs many times.
type Plan struct {
	Info  record.Run
	Gates []reports.Gate
	// Alongside is set if its runs can go on at the same time as others.
	Alongside bool
	// State gives the JSON of the input that has a number. It is nil unless the pages are to show states.
	State func(number int64) string
	Runner
}

// A Runner makes and foresees the runs of a Plan.
type Runner interface {
	Allowed() error
	Estimate() Forecast
	MostIterations() int64 // 0 for a closed loop that only time ends
	LikelyLength() time.Duration
	WithLoad(record.Load) Plan
	// Fire writes a record and no report. It gives the summary, nil if the load never began, and what it spent.
	// With a maxCost of 0, the plan's own cap holds.
	Fire(ctx context.Context, r Run, maxCost float64, rates *dispatch.Rates) (*reports.Summary, float64, error)
}

// A Run is one of a study's.
type Run struct {
	Seed       uint64
	FirstInput int64
	Dir        string // for its record; empty for none
	Sinks      record.Sinks
	Drive      Drive // nil for the plan's load and scenario
	Brief      bool  // its summary need be only that of a brief reports.Fold
	Bare       bool  // or of a bare one
	Canned     bool  // nothing reads its answers, so the mock repeats one for each question and none is scored
}

// A Drive makes a run's calls itself, and returns the driver that it starts its iterations with.
type Drive func(*loop.Loop, *dispatch.Client, record.Sink) *load.Driver

// NthSeed is the seed of a study's nth run of some kind, small enough to retype.
func NthSeed(seed uint64, kind string, n int) uint64 {
	return uint64(luck.Key(seed).For(kind).With(uint64(n))) % 1e12
}

// Progress is how far a comparison or a search has come.
type Progress struct {
	Done float64 // from 0 to 1
	Now  string  // what is being run
}

// Write writes a study's reports, and returns dir if they are there.
func Write(dir string, s present.Study, page func(io.Writer) error) (string, error) {
	return results.WriteReports(dir, func(w io.Writer) error { return present.WriteJSON(w, s) }, page)
}

// CheckStates refuses half of what it takes to show the states of stored results.
func CheckStates(show bool, from scenarios.Options) error {
	named := from.Cases.Cases != "" || from.Scenario != "" || from.Root != nil
	switch {
	case show && !named:
		return setting.ShowStates.Errorf("needs %s with the file that was run, since a record holds no state",
			setting.Cases)
	case !show && named:
		return setting.Cases.Errorf("and %s cannot go with stored results but for %s",
			setting.Scenario, setting.ShowStates)
	}
	return from.Cases.Check()
}
