package chart

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
)

// A Branch is one row of a Tree: a node, or an outcome that leads to no node.
type Branch struct {
	Name, Detail  string
	Share         float64 // visits for each iteration
	Outcome       bool
	Failure       bool // of its parent
	Depth, Parent int  // Parent is a row
}

func (b Branch) traffic() string {
	if b.Share > 1 {
		return present.Ratio.Format(figure.Figure(b.Share)) + "×"
	}
	return present.Share.Format(figure.Figure(b.Share))
}

// A Tree indents rows under their parents, with a bar for each one's share.
type Tree []Branch

const treeRow vg.Length = 26

func (b Branch) glyph() draw.GlyphStyle {
	switch {
	case b.Failure:
		return Cross(Vermillion, 6)
	case b.Outcome:
		return Dot(Orange, 5)
	}
	return Dot(Blue, 5)
}

var treeLegend = Legend{DotKey("node", Branch{}.glyph()), DotKey("final outcome", Branch{Outcome: true}.glyph()),
	DotKey("failure", Branch{Failure: true}.glyph())}

// Height implements Drawing.
func (rows Tree) Height(width vg.Length) vg.Length {
	return treeLegend.height(width) + inset + treeRow*vg.Length(len(rows))
}

// Draw implements Drawing.
func (rows Tree) Draw(c draw.Canvas) {
	treeLegend.draw(c)
	width := c.Size().X
	names, figures := textStyle(plainText+1, Ink), textStyle(plainText, Slate)
	deepest, largest := 1, 1.0
	for _, b := range rows {
		deepest, largest = max(deepest, b.Depth), max(largest, b.Share)
	}
	indent := min(40, width*0.25/vg.Length(deepest))
	top := c.Max.Y - treeLegend.height(width) - inset
	at := func(row int) vg.Point {
		return vg.Point{X: c.Min.X + 8 + indent*vg.Length(rows[row].Depth), Y: top - treeRow*(vg.Length(row)+0.5)}
	}
	barWidth := max(50, width*0.6-200)
	barLeft := c.Max.X - barWidth

	for i := 0; i < len(rows); i += 2 { // stripes lead the eye from a name to its bar
		fill(c, wash, rectangle(c.Min.X, at(i).Y-treeRow/2, c.Max.X, at(i).Y+treeRow/2).Path())
	}
	for i, b := range rows[1:] {
		from, to := at(b.Parent), at(i+1)
		style := draw.LineStyle{Color: Sky, Width: 1 + min(6, indent/3)*vg.Length(b.Share/largest)}
		bend := min(indent, 12)
		var elbow vg.Path
		elbow.Move(from)
		elbow.Line(vg.Point{X: from.X, Y: to.Y + bend})
		elbow.QuadTo(vg.Point{X: from.X, Y: to.Y}, vg.Point{X: from.X + bend, Y: to.Y})
		elbow.Line(to)
		stroke(c, style, elbow)
	}
	for i, b := range rows {
		p, colour := at(i), b.glyph().Color
		c.DrawGlyphNoClip(b.glyph(), p)
		p.X += 11
		room := barLeft - 60 - p.X
		name := fit(names, b.Name, room)
		write(c, names, text.XLeft, p, name)
		used := measure(names, name) + 8
		if b.Detail != "" && b.Detail != b.Name && used+measure(figures, b.Detail) < room {
			write(c, figures, text.XLeft, p.Add(vg.Point{X: used}), b.Detail)
		}
		write(c, textStyle(plainText, Ink), text.XRight, vg.Point{X: barLeft - 8, Y: p.Y}, b.traffic())
		fill(c, mist, rectangle(barLeft, p.Y-6, c.Max.X, p.Y+6).Path())
		fill(c, colour, rectangle(barLeft, p.Y-6, barLeft+barWidth*vg.Length(b.Share/largest), p.Y+6).Path())
	}
}
