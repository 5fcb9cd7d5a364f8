package chart

import (
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/slice"
)

// A Mark draws data in a panel. Each writes as few paths as it can, which keeps a page small.
type Mark func(frame)

// A frame is a panel's data area, and where values lie in it.
type frame struct {
	draw.Canvas
	x, y    func(float64) vg.Length
	scratch vg.Path // empty, for a mark to make its path in
}

// scratchSteps is the steps that most marks take at most. One that takes more leaves garbage.
const scratchSteps = 1280

var scratchPaths = sync.Pool{New: func() any { return new([scratchSteps]vg.PathComp) }}

// scaled is marks on their axes.
type scaled struct {
	x, y  Axis
	marks []Mark
}

// Plot implements plot.Plotter.
func (s scaled) Plot(c draw.Canvas, _ *plot.Plot) {
	x := func(v float64) vg.Length { return c.X(s.x.Position(v)) }
	y := func(v float64) vg.Length { return c.Y(s.y.Position(v)) }
	scratch := scratchPaths.Get().(*[scratchSteps]vg.PathComp)
	defer scratchPaths.Put(scratch)
	for _, m := range s.marks {
		m(frame{c, x, y, scratch[:0]})
	}
}

func (f frame) at(p plotter.XY) vg.Point { return vg.Point{X: f.x(p.X), Y: f.y(p.Y)} }

// XY is a point, in the terms of its axes.
func XY(x, y float64) plotter.XY { return plotter.XY{X: x, Y: y} }

func rectangle(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: min(x0, x1), Y: min(y0, y1)}, Max: vg.Point{X: max(x0, x1), Y: max(y0, y1)}}
}

func stroke(c draw.Canvas, style draw.LineStyle, path vg.Path) {
	if len(path) > 0 {
		c.SetLineStyle(style)
		c.Stroke(path)
	}
}

func fill(c draw.Canvas, colour color.Color, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.Fill(path)
	}
}

// Line joins points. It breaks at a Y that is NaN, and marks a point left alone with a dot.
func Line(style draw.LineStyle, points ...plotter.XY) Mark {
	gap := func(i int) bool { return i < 0 || i == len(points) || math.IsNaN(points[i].Y) }
	return func(f frame) {
		path := f.scratch
		var alone []plotter.XY
		for i, p := range points {
			switch {
			case gap(i):
			case gap(i-1) && gap(i+1):
				alone = append(alone, p)
			case gap(i - 1):
				path.Move(f.at(p))
			case gap(i+1) || p.Y != points[i-1].Y || p.Y != points[i+1].Y: // a level stretch needs only its ends
				path.Line(f.at(p))
			}
		}
		stroke(f.Canvas, style, path)
		Dots(Dot(style.Color, style.Width+0.5), alone...)(f)
	}
}

// Band fills the space between two lines, both from left to right.
func Band(colour color.Color, low, high []plotter.XY) Mark {
	return func(f frame) {
		back := slice.Map(high, f.at)
		slices.Reverse(back)
		f.FillPolygon(colour, append(slice.Map(low, f.at), back...))
	}
}

// Dot is a round glyph.
func Dot(colour color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}
}

// Dots draws a glyph at each point.
func Dots(style draw.GlyphStyle, points ...plotter.XY) Mark {
	return func(f frame) {
		for _, p := range points {
			f.DrawGlyphNoClip(style, f.at(p))
		}
	}
}

// A Box has corners (x0, y0) and (x1, y1).
type Box struct{ x0, y0, x1, y1 float64 }

// Rect makes a Box.
func Rect(x0, y0, x1, y1 float64) Box { return Box{x0, y0, x1, y1} }

// Boxes fills boxes, each large enough to be seen however little it holds.
func Boxes(colour color.Color, all ...Box) Mark {
	return func(f frame) {
		path := f.scratch
		for _, b := range all {
			r := rectangle(f.x(b.x0), f.y(b.y0), f.x(b.x1), f.y(b.y1))
			r.Max.X, r.Max.Y = max(r.Max.X, r.Min.X+1.5), max(r.Max.Y, r.Min.Y+1.5)
			path.Move(r.Min)
			path.Line(vg.Point{X: r.Max.X, Y: r.Min.Y})
			path.Line(r.Max)
			path.Line(vg.Point{X: r.Min.X, Y: r.Max.Y})
			path.Close()
		}
		fill(f.Canvas, colour, path)
	}
}

// Segments draws a straight line from (x0, y0) to (x1, y1) of each box.
func Segments(style draw.LineStyle, all ...Box) Mark {
	return func(f frame) {
		path := f.scratch
		for _, b := range all {
			path.Move(f.at(XY(b.x0, b.y0)))
			path.Line(f.at(XY(b.x1, b.y1)))
		}
		stroke(f.Canvas, style, path)
	}
}

// Cross is a glyph for what failed.
func Cross(colour color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: radius, Shape: crossGlyph{}}
}

// crossGlyph is heavier than gonum's, whose hairline is lost among bars.
type crossGlyph struct{}

func (crossGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	var path vg.Path
	for _, arm := range []vg.Point{{X: 1, Y: 1}, {X: 1, Y: -1}} {
		arm = arm.Scale(style.Radius * 0.8)
		path.Move(at.Sub(arm))
		path.Line(at.Add(arm))
	}
	stroke(*c, draw.LineStyle{Color: style.Color, Width: 1.5}, path)
}

// A Layer is one colour of a stacked bar chart: a value for each bar.
type Layer struct {
	Name   string
	Colour color.NRGBA
	Values []float64
}

// Stack piles layers on bars, of which the ith spans edge(i) to edge(i+1). An empty layer gets no key.
func Stack(layers []Layer, edge func(float64) float64) (marks []Mark, keys Legend, tallest float64) {
	tops := make([]float64, len(layers[0].Values))
	for _, l := range layers {
		var bars []Box
		for i, v := range l.Values {
			if v > 0 {
				bars = append(bars, Box{edge(float64(i) + 0.06), tops[i], edge(float64(i) + 0.94), tops[i] + v})
				tops[i] += v
			}
		}
		if len(bars) > 0 {
			marks, keys = append(marks, Boxes(l.Colour, bars...)), append(keys, BoxKey(l.Name, l.Colour))
		}
	}
	return marks, keys, slices.Max(tops)
}
