package plots

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/wording"
	"github.com/jevprobe/probe/reports/summary"
)

// A branch is one row of the tree: a node, or an outcome that leads to no node.
type branch struct {
	name, detail string
	share        float64 // visits for each iteration
	outcome      bool
	children     []*branch

	depth, parent int // set by flatten; parent is a row
}

func (b *branch) traffic() string {
	if b.share > 1 {
		return present.Ratio.Format(figure.Figure(b.share)) + "×"
	}
	return present.Share.Format(figure.Figure(b.share))
}

// maxBranches keeps the drawing of a huge tree readable.
const maxBranches = 80

func tree(s *reports.Summary) *Figure {
	if len(s.Nodes) == 0 {
		return nil
	}
	rows := flatten(nil, grow(s.Nodes), 0, -1)
	if len(rows) < 2 {
		return nil
	}
	caption := "Each row is a node or a final outcome, with the share of iterations that reached it; a thicker line carries more traffic"
	if slices.ContainsFunc(rows, func(b *branch) bool { return b.share > 1 }) {
		caption += ", and 2× is two visits in each iteration"
	}
	if all := len(rows); all > maxBranches {
		rows = busiest(rows)
		caption += fmt.Sprintf(" (the %d busiest of %s rows)", len(rows), present.FormatCount(int64(all)))
	}
	return &Figure{Name: "tree", Title: "Traffic through the tree", Topic: present.NodesTopic, Wide: true, Caption: caption + ".", drawing: treeDrawing(rows)}
}

// grow links nodes to their parents, and returns the root.
func grow(nodes []summary.Node) *branch {
	byPath := make(map[string]*branch, len(nodes))
	edges := map[[2]string]bool{}
	for _, n := range nodes {
		b := &branch{name: wording.NodeName(n), detail: n.Kind}
		if n.Share.Known() {
			b.share = float64(n.Share)
		}
		// A node that the scenario did not declare names no parent, and hangs from the root.
		if parent := cmp.Or(byPath[n.Parent], byPath[nodes[0].Path]); parent != nil {
			parent.children = append(parent.children, b)
		}
		byPath[n.Path], edges[[2]string{n.Parent, n.Edge}] = b, true
	}
	for _, n := range nodes {
		b := byPath[n.Path]
		for _, t := range n.Taken {
			if !edges[[2]string{n.Path, t.Name}] {
				b.children = append(b.children, &branch{name: t.Name, outcome: true, share: b.share * float64(t.Count) / float64(n.Visits)})
			}
		}
	}
	return byPath[nodes[0].Path]
}

func flatten(rows []*branch, b *branch, depth, parent int) []*branch {
	b.depth, b.parent = depth, parent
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
		next := slices.MaxFunc(frontier, func(a, b *branch) int { return cmp.Compare(a.share, b.share) })
		kept[next] = true
		frontier = append(slices.DeleteFunc(slices.Clone(frontier), func(b *branch) bool { return b == next }), next.children...)
	}
	for b := range kept {
		b.children = slices.DeleteFunc(b.children, func(child *branch) bool { return !kept[child] })
	}
	return flatten(nil, rows[0], 0, -1)
}

// A treeDrawing indents rows under their parents, with a bar for each one's share.
type treeDrawing []*branch

const treeRow vg.Length = 26

var treeLegend = legend{dotKey("node", dot(blue, 5)), dotKey("final outcome", dot(orange, 5))}

func (rows treeDrawing) height(width vg.Length) vg.Length {
	return treeLegend.height(width) + inset + treeRow*vg.Length(len(rows))
}

func (rows treeDrawing) draw(c draw.Canvas) {
	treeLegend.draw(c)
	width := c.Size().X
	names, figures := textStyle(plainText+1, ink), textStyle(plainText, slate)
	deepest, largest := 1, 1.0
	for _, b := range rows {
		deepest, largest = max(deepest, b.depth), max(largest, b.share)
	}
	indent := min(40, width*0.25/vg.Length(deepest))
	top := c.Max.Y - treeLegend.height(width) - inset
	at := func(row int) vg.Point {
		return vg.Point{X: c.Min.X + 8 + indent*vg.Length(rows[row].depth), Y: top - treeRow*(vg.Length(row)+0.5)}
	}
	barWidth := max(50, width*0.6-200)
	barLeft := c.Max.X - barWidth

	for i := 0; i < len(rows); i += 2 { // stripes lead the eye from a name to its bar
		fill(c, wash, rectangle(c.Min.X, at(i).Y-treeRow/2, c.Max.X, at(i).Y+treeRow/2).Path())
	}
	for i, b := range rows[1:] {
		from, to := at(b.parent), at(i+1)
		style := draw.LineStyle{Color: sky, Width: 1 + min(6, indent/3)*vg.Length(b.share/largest)}
		bend := min(indent, 12)
		var elbow vg.Path
		elbow.Move(from)
		elbow.Line(vg.Point{X: from.X, Y: to.Y + bend})
		elbow.QuadTo(vg.Point{X: from.X, Y: to.Y}, vg.Point{X: from.X + bend, Y: to.Y})
		elbow.Line(to)
		stroke(c, style, elbow)
	}
	for i, b := range rows {
		p, colour := at(i), blue
		if b.outcome {
			colour = orange
		}
		c.DrawGlyphNoClip(dot(colour, 5), p)
		p.X += 11
		room := barLeft - 60 - p.X
		name := fit(names, b.name, room)
		write(c, names, text.XLeft, p, name)
		if used := measure(names, name) + 8; b.detail != "" && b.detail != b.name && used+measure(figures, b.detail) < room {
			write(c, figures, text.XLeft, p.Add(vg.Point{X: used}), b.detail)
		}
		write(c, textStyle(plainText, ink), text.XRight, vg.Point{X: barLeft - 8, Y: p.Y}, b.traffic())
		fill(c, mist, rectangle(barLeft, p.Y-6, c.Max.X, p.Y+6).Path())
		fill(c, colour, rectangle(barLeft, p.Y-6, barLeft+barWidth*vg.Length(b.share/largest), p.Y+6).Path())
	}
}
