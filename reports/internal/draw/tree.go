package draw

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// A branch is a row of the drawing, with those under it. flatten gives it its place.
type branch struct {
	chart.Branch
	children []*branch
}

// maxBranches keeps the drawing of a huge tree readable.
const maxBranches = 80

func tree(s *reports.Summary) *chart.Plot {
	if len(s.Nodes) == 0 || s.Capture != nil {
		return nil
	}
	rows := flatten(nil, grow(s.Nodes), 0, -1)
	if len(rows) < 2 {
		return nil
	}
	caption := "Each row is a node, a final outcome or a failure, with the share of iterations that reached it; " +
		"a thicker line carries more traffic"
	if slices.ContainsFunc(rows, func(b *branch) bool { return b.Share > 1 }) {
		caption += ", and 2× is two visits in each iteration"
	}
	all := len(rows)
	if all > maxBranches {
		rows = busiest(rows)
		caption += fmt.Sprintf(" (the %d busiest of %s rows)", len(rows), present.FormatCount(all))
	}
	drawn := chart.Tree(slice.Map(rows, func(b *branch) chart.Branch { return b.Branch }))
	return &chart.Plot{
		Name: "tree", Title: "Traffic through the tree", Topic: present.NodesTopic, Wide: true,
		Caption: caption + ".", Drawing: drawn,
	}
}

// grow links nodes to their parents, and returns the root.
func grow(nodes []summary.Node) *branch {
	byPath := make(map[string]*branch, len(nodes))
	edges := map[[2]string]bool{}
	for _, n := range nodes {
		b := &branch{Branch: chart.Branch{Name: wording.NodeName(n), Detail: n.Kind}}
		if n.Share.Known() {
			b.Share = float64(n.Share)
		}
		// A node that the scenario did not declare names no parent, and hangs from the root.
		parent := cmp.Or(byPath[n.Parent], byPath[nodes[0].Path])
		if parent != nil {
			parent.children = append(parent.children, b)
		}
		byPath[n.Path], edges[[2]string{n.Parent, n.Edge}] = b, true
	}
	for _, n := range nodes {
		b := byPath[n.Path]
		for _, t := range n.Taken {
			if !edges[[2]string{n.Path, t.Name}] {
				outcome := chart.Branch{Name: t.Name, Outcome: true,
					Share: b.Share * float64(t.Count) / float64(n.Visits)}
				b.children = append(b.children, &branch{Branch: outcome})
			}
		}
		if n.FailedHere > 0 && len(nodes)+len(n.Taken) > 1 {
			failure := chart.Branch{Name: "failed at " + cmp.Or(n.ID, n.Path), Failure: true,
				Share: b.Share * float64(n.FailedHere) / float64(n.Visits)}
			b.children = append(b.children, &branch{Branch: failure})
		}
	}
	return byPath[nodes[0].Path]
}

func flatten(rows []*branch, b *branch, depth, parent int) []*branch {
	b.Depth, b.Parent = depth, parent
	rows, parent = append(rows, b), len(rows)
	for _, child := range b.children {
		rows = flatten(rows, child, depth+1, parent)
	}
	return rows
}

// busiest keeps maxBranches rows, taking each time the busiest whose parent is kept.
func busiest(rows []*branch) []*branch {
	kept := map[*branch]bool{}
	for frontier := rows[:1:1]; len(kept) < maxBranches; {
		next := slices.MaxFunc(frontier, func(a, b *branch) int { return cmp.Compare(a.Share, b.Share) })
		kept[next] = true
		frontier = append(slices.DeleteFunc(slices.Clone(frontier), func(b *branch) bool { return b == next }),
			next.children...)
	}
	for b := range kept {
		b.children = slices.DeleteFunc(b.children, func(child *branch) bool { return !kept[child] })
	}
	return flatten(nil, rows[0], 0, -1)
}
