package plots

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A mark draws data in a panel. Each writes as few paths as it can, which keeps a page small.
type mark func(frame)

// A frame is a panel's data area, and where values lie in it.
type frame struct {
	draw.Canvas
	x, y func(float64) vg.Length
}

// scaled is marks on their axes.
type scaled struct {
	x, y  axis
	marks []mark
}

// Plot implements plot.Plotter.
func (s scaled) Plot(c draw.Canvas, _ *plot.Plot) {
	f := frame{c, func(v float64) vg.Length { return c.X(s.x.position(v)) }, func(v float64) vg.Length { return c.Y(s.y.position(v)) }}
	for _, m := range s.marks {
		m(f)
	}
}

func (f frame) at(p plotter.XY) vg.Point { return vg.Point{X: f.x(p.X), Y: f.y(p.Y)} }

func xy(x, y float64) plotter.XY { return plotter.XY{X: x, Y: y} }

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

// line joins points. It breaks at a Y that is NaN, and marks a point left alone with a dot.
func line(style draw.LineStyle, points ...plotter.XY) mark {
	gap := func(i int) bool { return i < 0 || i == len(points) || math.IsNaN(points[i].Y) }
	return func(f frame) {
		var path vg.Path
		var alone []plotter.XY
		for i, p := range points {
			switch {
			case gap(i):
			case gap(i-1) && gap(i+1):
				alone = append(alone, p)
			case gap(i - 1):
				path.Move(f.at(p))
			default:
				path.Line(f.at(p))
			}
		}
		stroke(f.Canvas, style, path)
		dots(dot(style.Color, style.Width+0.5), alone...)(f)
	}
}

// band fills the space between two lines, both from left to right.
func band(colour color.Color, low, high []plotter.XY) mark {
	return func(f frame) {
		var outline []vg.Point
		for _, p := range low {
			outline = append(outline, f.at(p))
		}
		for _, p := range slices.Backward(high) {
			outline = append(outline, f.at(p))
		}
		f.FillPolygon(colour, outline)
	}
}

func dot(colour color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}
}

func dots(style draw.GlyphStyle, points ...plotter.XY) mark {
	return func(f frame) {
		for _, p := range points {
			f.DrawGlyphNoClip(style, f.at(p))
		}
	}
}

// A box has corners (x0, y0) and (x1, y1).
type box struct{ x0, y0, x1, y1 float64 }

// boxes fills boxes, each large enough to be seen however little it holds.
func boxes(colour color.Color, all ...box) mark {
	return func(f frame) {
		var path vg.Path
		for _, b := range all {
			r := rectangle(f.x(b.x0), f.y(b.y0), f.x(b.x1), f.y(b.y1))
			r.Max.X, r.Max.Y = max(r.Max.X, r.Min.X+1.5), max(r.Max.Y, r.Min.Y+1.5)
			path = append(path, r.Path()...)
		}
		fill(f.Canvas, colour, path)
	}
}

// segments draws a straight line from (x0, y0) to (x1, y1) of each box.
func segments(style draw.LineStyle, all ...box) mark {
	return func(f frame) {
		var path vg.Path
		for _, b := range all {
			path.Move(f.at(xy(b.x0, b.y0)))
			path.Line(f.at(xy(b.x1, b.y1)))
		}
		stroke(f.Canvas, style, path)
	}
}
