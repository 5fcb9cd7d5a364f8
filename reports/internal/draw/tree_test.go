package draw

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func node(parent, edge, id string, visits int64, taken ...summary.Taken) summary.Node {
	info := record.NodeInfo{Path: parent + "/" + edge, Parent: parent, Edge: edge, ID: id}
	if parent == "" {
		info.Path = "$"
	}
	return summary.Node{NodeInfo: info, Visits: visits, Share: figure.Figure(visits) / 200, Taken: taken}
}

func outline(nodes ...summary.Node) (lines []string) {
	for _, b := range tree(&reports.Summary{Nodes: nodes}).Drawing.(chart.Tree) {
		lines = append(lines, fmt.Sprintf("%s%s %.3g", strings.Repeat("  ", b.Depth), b.Name, b.Share))
	}
	return lines
}

func TestTreeSharesAreOfAllIterations(t *testing.T) {
	got := outline(
		node("", "", "route", 200, summary.Taken{Name: "bug", Count: 120}, summary.Taken{Name: "billing", Count: 80}),
		node("$", "billing", "escalate", 80, summary.Taken{Name: "queue", Count: 60}, summary.Taken{Name: "page", Count: 20}),
		node("$", "spam", "spam", 0),
	)
	want := []string{"route 1", "  billing: escalate 0.4", "    queue 0.3", "    page 0.1", "  spam 0", "  bug 0.6"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHugeTreeKeepsItsBusiestPaths(t *testing.T) {
	nodes := []summary.Node{node("", "", "root", 200)}
	for i := range 500 {
		nodes = append(nodes, node("$", fmt.Sprint(i), fmt.Sprint(i), 0))
	}
	got := outline(append(nodes, node("$", "busy", "busy", 200), node("$/busy", "leaf", "leaf", 100))...)
	if len(got) != maxBranches || !slices.Equal(got[len(got)-2:], []string{"  busy 1", "    leaf 0.5"}) {
		t.Errorf("got %q", got)
	}
}
