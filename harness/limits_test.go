package harness_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// A burst is one turn of the loop, which here would take an hour.
func TestABurstOfSlowStepsCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	root := &scenarios.Chain{Steps: []scenarios.Node{
		&scenarios.Step{Run: scenarios.Func(func(scenarios.Scope) (any, error) { cancel(); return 1, nil })},
		&scenarios.Step{Run: scenarios.Expr("count(1..900000, # % 7 == 0)")},
	}}
	result, err := harness.Run(ctx, harness.Config{
		Simulate: true, Scenario: scenarios.Options{Root: root}, Load: harness.Load{Iterations: 100_000},
	})
	if !errors.Is(err, harness.ErrInterrupted) || result.Summary.Iterations.OK > 1000 {
		t.Fatalf("%+v, %v", result, err)
	}
}

func TestAtARateWhatDoesNotFitIsDropped(t *testing.T) {
	// The gate has room for its larger branch, of 1,001 nodes, though nothing takes it.
	never, _ := jev.NewQuestion(jev.Boolean, "Is it?")
	root := &scenarios.Gate{
		Ask: never, Min: new(0.0), Then: &scenarios.Wait{For: time.Hour},
		Otherwise: &scenarios.Parallel{Copies: 1000, Each: &scenarios.Emit{}},
	}
	result, _ := harness.Run(t.Context(), harness.Config{
		Simulate: true, Scenario: scenarios.Options{Root: root}, Mock: steady(time.Millisecond),
		Load: harness.Load{Rate: 10, Iterations: 4000},
	})
	const fit = 3_000_000 / (1 + 4 + 1001)
	if it := result.Summary.Iterations; it.OK != fit || it.Dropped != 4000-fit {
		t.Errorf("%d were ok and %d dropped", it.OK, it.Dropped)
	}
}
