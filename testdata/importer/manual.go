package main

import (
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/mockgateway/mocktest"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/reports/plots"
	"github.com/jevprobe/probe/scenarios"
)

// The names that a released manual has shown must keep compiling.
var _ = []any{
	harness.Run, harness.Prepare, (*harness.Plan).Estimate, harness.Report, harness.ReplayJournal,
	harness.Compare, harness.Windows, harness.CompareStored, harness.Capacity,
	harness.ErrUnmet, harness.ErrNoSuccess, harness.ErrSpendCap, harness.ErrKeyRefused,
	harness.ErrUnwritable, harness.ErrNotStarted, harness.ErrInterrupted,
	harness.Config{
		Scenario: scenarios.Options{Scenario: "", Inputs: []any{}, Root: nil, Bind: nil},
		Load:     harness.Load{Rate: 0, Duration: 0, Arrivals: harness.Poisson},
		Mock:     mockgateway.Options{FailRate: nil, Faults: []string{}},
		Outputs:  harness.Outputs{Journal: "", Trace: ""},
		Require:  []string{}, Simulate: true, Seed: 0, Out: "", Sink: nil,
	},
	harness.Result{Summary: &reports.Summary{Finding: ""}}, record.Event.Clone,
	reports.WriteText, reports.WriteJSON, reports.WriteMarkdown, html.Write, plots.Save,
	mocktest.Start, mockgateway.Listen, mockgateway.Counts{}.ByOutcome,
	jev.NewQuestion, jev.Boolean, jev.Questions{{ID: "", Question: nil}},
	[]scenarios.Node{&scenarios.Chain{Steps: nil}, &scenarios.Step{Run: nil}, &scenarios.Ask{Questions: nil}},
	[]scenarios.Node{&scenarios.Walk{Build: nil, Visit: nil}},
	new(scenarios.Expr), new(scenarios.Template), new(scenarios.JSON), new(scenarios.Fields), new(scenarios.Ref),
	new(scenarios.Func), scenarios.Scope.Spend, scenarios.Scope.Get, scenarios.RunOptions{Observe: nil},
}
