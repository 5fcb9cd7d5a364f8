package reports_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// tree is 10 iterations of a route. Its own call bills 100 tokens. Six go on to two
// calls that share a request of 400 tokens, and one of those is cancelled twice.
func tree() *rig {
	r := newRig(asking(), loaded(record.Load{Shape: shape.Burst, Iterations: 10}), func(run *record.Run) {
		run.Scenario.Name, run.Scenario.OneCall, run.Simulated = "support", false, true
		run.Scenario.Nodes = []record.NodeInfo{
			{Path: "$", ID: "desk", Kind: "route"},
			{Path: "$/billing", Parent: "$", Edge: "billing", ID: "checks", Kind: "parallel"},
			{Path: "$/billing/fraud", Parent: "$/billing", Edge: "fraud", ID: "fraud", Kind: "ask"},
			{Path: "$/billing/tone", Parent: "$/billing", Edge: "tone", ID: "tone", Kind: "ask"},
		}
	})
	var calls, requests int64
	request := func(it int64, due time.Duration, tokens int, ends ...record.Call) {
		requests++
		a := record.Attempt{Request: requests, Number: 1, Iteration: it, Questions: len(ends), Start: due, End: due + 100*ms, Status: 200, InputTokens: tokens}
		for i := range ends {
			ends[i].ID, ends[i].Iteration, ends[i].Due, a.Calls = calls, it, due, append(a.Calls, calls)
			calls++
			r.Add(record.Event{CallStart: &ends[i].CallStart})
		}
		r.Add(record.Event{Attempt: &a})
		for _, c := range ends {
			c.End, c.Wire, c.Request, c.Attempts, c.Batch, c.InputTokens = a.End, 100*ms, requests, 1, len(ends), float64(tokens/len(ends))
			r.Add(record.Event{Call: &c})
		}
	}
	at := func(node string, outcome record.Outcome, cause string) record.Call {
		return record.Call{CallStart: record.CallStart{Node: node}, Outcome: outcome, Cause: cause}
	}
	for i := range 10 {
		end := record.Iteration{ID: r.start(0), End: 100 * ms, Outcome: record.OK}
		request(end.ID, 0, 100, at("$", record.OK, ""))
		taken := "other"
		if i < 6 {
			taken, end.End = "billing", 200*ms
			tone := record.OK
			if i < 2 {
				end.Outcome, end.Cause, end.Node, tone = record.Failed, record.InvalidAnswer, "$/billing/fraud", record.Cancelled
			}
			request(end.ID, 100*ms, 400, at("$/billing/fraud", end.Outcome, end.Cause), at("$/billing/tone", tone, ""))
			r.Add(record.Event{Node: &record.Node{Iteration: end.ID, Path: "$/billing", Start: 100 * ms, End: end.End, Outcome: end.Outcome}})
		}
		r.Add(record.Event{Node: &record.Node{Iteration: end.ID, Path: "$", End: end.End, Outcome: end.Outcome, Taken: taken, Flap: i == 6}})
		r.Add(record.Event{Iteration: &end})
	}
	return r
}

func TestNodesAndWasteAddUpToTheCost(t *testing.T) {
	s := tree().finish()
	for i, want := range []struct {
		depth                     int
		visits, failed, cancelled int64
		share, requests, tokens   float64
		p50                       float64
	}{{0, 10, 2, 0, 1, 10, 1000, 100}, {1, 6, 2, 0, 0.6, 0, 0, 100}, {2, 6, 2, 0, 0.6, 3, 1200, 100}, {2, 6, 0, 2, 0.6, 3, 800, 100}} {
		n := s.Nodes[i]
		equal(t, n.Path, [4]int64{int64(n.Depth), n.Visits, n.Failed, n.Cancelled}, [4]int64{int64(want.depth), want.visits, want.failed, want.cancelled})
		near(t, n.Path+" share", n.Share, want.share, 0)
		near(t, n.Path+" requests", n.Requests, want.requests, 0)
		near(t, n.Path+" cost", n.Cost, gateway.ListPrice.Of(want.tokens), 1e-15)
		near(t, n.Path+" p50", n.Latency.P50, want.p50, 0)
	}
	near(t, "wasted tokens", s.Waste.Tokens, 400, 0)
	near(t, "cost", s.Cost, 3400*0.042e-6, 1e-15)
	equal(t, "flaps", s.Nodes[0].Flaps, 1)
	equal(t, "the commonest edge", s.Nodes[0].Taken[0].Name, "billing")
	near(t, "mean batch", s.Requests.MeanBatch, 22.0/16, 0)
}

func TestALargeTreeIsFoldedToFitTheScreen(t *testing.T) {
	s := simulated(t, harness.Config{Scenario: scenarios.Options{Scenario: "stagger"}, Load: harness.Load{Iterations: 10}})
	text := []string{render(t, reports.WriteText, s)}
	says(t, text, "    ask", false)
	equal(t, "branches with an eighth of the cost", strings.Count(text[0], present.Dollars.Format(s.Cost/8)), 8)
}

func TestCallsPastTheirDeadlineAreWaste(t *testing.T) {
	s := simulated(t, harness.Config{Load: harness.Load{Iterations: 10, Deadline: 10 * ms}})
	equal(t, "something was billed", s.Cost > 0, true)
	equal(t, "the waste", s.Waste.Cost, s.Cost)
}

func simulated(t *testing.T, c harness.Config) *reports.Summary {
	t.Helper()
	c.Simulate = true
	result, err := harness.Run(t.Context(), c)
	if result == nil {
		t.Fatal(err)
	}
	return result.Summary
}
