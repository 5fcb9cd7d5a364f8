package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// nodesTable folds the deepest levels into their parents until it has no more than so many rows.
func nodesTable(s *summary.Summary, rows int) present.Table {
	if s.Capture != nil {
		return setsTable(s)
	}
	t := present.NewTable(present.NodesTopic, "Nodes", "node", ">traffic", ">p50", ">p95",
		">requests", ">cost", ">flaps", "outcomes")
	lone := len(s.Nodes) == 1 && len(s.Nodes[0].Taken) == 0
	if lone || len(s.Nodes) == 0 || s.Iterations.Total == 0 {
		return t
	}
	nodes := s.Nodes
	deepest := slices.MaxFunc(nodes, func(a, b summary.Node) int { return a.Depth - b.Depth })
	for depth := deepest.Depth; depth > 1 && len(nodes) >= rows; depth-- {
		nodes = foldLevel(nodes, depth)
		t.Note = "Deeper nodes are counted in their parents' requests and cost; summary.json has them all."
	}
	for _, n := range nodes {
		var outcomes present.Phrases
		outcomes.AddIf(len(n.Taken) > 0, "%s", tally(n.Taken, 5))
		outcomes.Count(n.Halted, "halted")
		outcomes.Count(n.Failed, "failed")
		outcomes.Count(n.Cancelled, "cancelled")
		p50, p95 := "", ""
		if n.Latency.Count > 0 {
			p50, p95 = millis(n.Latency.P50), millis(n.Latency.P95)
		}
		t.Add(strings.Repeat("  ", min(n.Depth, 12))+NodeName(n), percent(n.Share), p50, p95,
			orBlank(present.Ratio, n.Requests), orBlank(present.Dollars, n.Cost),
			orBlank(present.Count, n.Flaps), outcomes.String())
	}
	if s.Waste.Cost > 0 {
		t.Add("wasted", "", "", "", "", dollars(s.Waste.Cost), "", "")
	}
	return t.WithoutBlanks()
}

// foldLevel drops the nodes at a depth, and gives their requests and cost to their parents.
func foldLevel(nodes []summary.Node, depth int) []summary.Node {
	var kept []summary.Node
	places := map[string]int{}
	for _, n := range nodes {
		if n.Depth < depth {
			places[n.Path] = len(kept)
			kept = append(kept, n)
		} else {
			parent := &kept[places[n.Parent]]
			parent.Requests, parent.Cost = parent.Requests+n.Requests, parent.Cost+n.Cost
		}
	}
	return kept
}

// nodeAt names the node that has a path.
func nodeAt(s *summary.Summary, path string) string {
	for _, n := range s.Nodes {
		if n.Path == path {
			return NodeName(n)
		}
	}
	return path
}

// NodeName is the node's id, after the edge that leads to it where that says more.
func NodeName(n summary.Node) string {
	if n.Edge == "" || n.ID == "" || n.Edge == n.ID || strings.Trim(n.Edge, "0123456789") == "" {
		return cmp.Or(n.ID, n.Edge, n.Path)
	}
	return n.Edge + ": " + n.ID
}
