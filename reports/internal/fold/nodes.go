package fold

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

type nodeFolds struct {
	declared []record.NodeInfo
	byPath   map[string]*nodeFold
}

type nodeFold struct {
	// A node that reports its visits is described by them, and a plain ask by its calls.
	visits, calls outcomes
	taken         names
	flaps         int64
	fatal         int64 // iterations whose failure began here
	// Shares of merged requests, in whole parts, so that their order does not matter.
	requests, tokens float64
	spent            spending
}

// parts is divisible by every batch size up to 16.
const parts = 720720

type outcomes struct {
	total, ok, halted, cancelled int64
	latency                      stats.Histogram
}

func (o *outcomes) add(outcome record.Outcome, took time.Duration, position int64) {
	o.total++
	switch outcome {
	case record.OK:
		o.ok++
		o.latency.AddAt(took, position)
	case record.Halted:
		o.halted++
		o.latency.AddAt(took, position)
	case record.Cancelled:
		o.cancelled++
	}
}

func (o *outcomes) failed() int64 { return o.total - o.ok - o.halted - o.cancelled }

func (f *nodeFolds) declare(nodes []record.NodeInfo) {
	f.declared = nodes
	for _, n := range nodes {
		f.at(n.Path)
	}
}

func (f *nodeFolds) at(path string) *nodeFold {
	return entry(&f.byPath, path, len(f.declared)+maxNames)
}

func (f *nodeFolds) addVisit(v *record.Node, position int64) {
	n := f.at(v.Path)
	n.visits.add(v.Outcome, v.End-v.Start, position)
	if v.Taken != "" {
		n.taken.add(v.Taken)
	}
	if v.Flap {
		n.flaps++
	}
}

func (n *nodeFold) bill(c *record.Call) {
	if c.Outcome != record.Cancelled && c.Cause != record.Deadline {
		n.tokens += math.RoundToEven(c.InputTokens * parts)
		n.spent.add(c.InputTokens, c.Cost)
	}
}

func (n *nodeFold) addCall(c *record.Call, position int64) {
	n.calls.add(c.Outcome, c.End-c.Due, position)
	if c.Attempts > 0 {
		n.requests += math.RoundToEven(parts / float64(max(c.Batch, 1)))
	}
}

// summarize needs s.Iterations and s.Tokens.
func (f *nodeFolds) summarize(s *summary.Summary, sharing float64) {
	s.Nodes = []summary.Node{}
	var used, cost float64
	depths := map[string]int{}
	undeclared := func(path string) record.NodeInfo { return record.NodeInfo{Path: path, ID: path} }
	for _, info := range slices.Concat(f.declared, slice.Map(slices.Sorted(maps.Keys(f.byPath)), undeclared)) {
		if _, listed := depths[info.Path]; listed {
			continue
		}
		n := f.byPath[info.Path]
		row := n.summary(info, s.Iterations.Total-s.Iterations.Dropped, sharing)
		if depth, ok := depths[info.Parent]; ok {
			row.Depth = depth + 1
		}
		depths[info.Path] = row.Depth
		used += n.tokens
		cost += float64(row.Cost)
		s.Nodes = append(s.Nodes, row)
	}
	wasted := float64(s.Tokens.Input) - used/parts
	if wasted < float64(s.Calls.Total+s.Iterations.Warmup)/parts { // only the rounding of shares
		wasted = 0
	}
	s.Waste = summary.Waste{Tokens: figure.Figure(wasted), Cost: figure.Figure(gateway.ListPrice.Of(wasted))}
	if s.OffList && wasted > 0 {
		s.Waste.Cost = max(s.Cost-figure.Figure(cost), 0)
	}
}

func (n *nodeFold) summary(info record.NodeInfo, iterations int64, sharing float64) summary.Node {
	o := &n.visits
	if o.total == 0 {
		o = &n.calls
	}
	return summary.Node{
		NodeInfo: info,
		Visits:   o.total, OK: o.ok, Halted: o.halted, Cancelled: o.cancelled,
		Failed: o.failed(), FailedHere: min(o.failed(), max(n.calls.failed(), n.fatal)),
		Share: figure.Ratio(o.total, iterations), Latency: latencyIn(o.latency.SharedDistribution(sharing)),
		Flaps: n.flaps, Taken: CommonestFirst(n.taken.counts()),
		Calls: n.calls.total, Requests: figure.Figure(n.requests / parts), Cost: figure.Figure(n.spent.dollars()),
	}
}
