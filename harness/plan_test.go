package harness_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// These tests only prepare plans: nothing is sent to the named targets.

func prepare(t *testing.T, c harness.Config) *harness.Plan {
	t.Helper()
	t.Setenv("TYPESAFE_API_KEY", "not-a-real-key")
	plan, err := harness.Prepare(c)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

var typesafe = transport.Options{Target: "typesafe"}

func TestHeavyLoadOnANamedTargetNeedsConsent(t *testing.T) {
	for _, c := range []struct {
		scenario string
		load     harness.Load
		heavy    string
	}{
		{"parity", harness.Load{Iterations: 100}, ""},
		{"parity", harness.Load{Iterations: 101}, "101 iterations at once"},
		{"parity", harness.Load{Iterations: 5000, Concurrency: 8}, ""},
		{"parity", harness.Load{Duration: time.Minute, Concurrency: 101}, "101 iterations at once"},
		{"parity", harness.Load{Duration: time.Minute, Concurrency: 9}, "9 requests at a time"},
		{"parity", harness.Load{Iterations: 100, Concurrency: 50}, ""},
		{"parity", harness.Load{Rate: 20}, ""},
		{"parity", harness.Load{Rate: 21}, "21 requests a second"},
		{"stagger", harness.Load{Rate: 5}, "40 requests a second"},
	} {
		config := harness.Config{Scenario: scenarios.Options{Scenario: c.scenario}, Load: c.load, Target: typesafe}
		if err := prepare(t, config).Allowed(); (err != nil) != (c.heavy != "") || err != nil && !strings.Contains(err.Error(), c.heavy) {
			t.Errorf("%s %+v: got %v, want %q", c.scenario, c.load, err, c.heavy)
		}
		if config.Yes = true; prepare(t, config).Allowed() != nil {
			t.Errorf("%s %+v is refused even with Yes", c.scenario, c.load)
		}
	}
}

func TestEstimateBoundsTheRun(t *testing.T) {
	e := prepare(t, harness.Config{Target: typesafe, Client: client.Options{Retry: "ai-sdk-outer"}, Load: harness.Load{Rate: 10, Duration: time.Minute}}).Estimate()
	// A parity call bills about 276 tokens, at $0.042 a million.
	if *e.Requests != 600 || *e.Attempts != 9000 || math.Abs(*e.Cost/(600*276*0.042e-6)-1) > 0.02 || e.MaxCost != 1 {
		t.Errorf("%d requests, %d attempts, $%v under $%v", *e.Requests, *e.Attempts, *e.Cost, e.MaxCost)
	}
	shard := prepare(t, harness.Config{Target: typesafe, Load: harness.Load{Iterations: 10}, MaxCost: 2, Shard: record.Shard{Index: 1, Count: 4}}).Estimate()
	if *shard.Requests != 3 || shard.MaxCost != 0.5 {
		t.Errorf("a shard makes %d requests under $%v", *shard.Requests, shard.MaxCost)
	}
	if closed := prepare(t, harness.Config{Load: harness.Load{Concurrency: 2, Duration: time.Second}}).Estimate(); closed.Requests != nil || closed.MaxCost != 0 {
		t.Errorf("a closed loop at the mock: %+v", closed)
	}
}
