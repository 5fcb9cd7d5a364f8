package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Note is a few words about a point. One that would touch an earlier one is left out.
type Note struct {
	At    plotter.XY
	Text  string
	Clear vg.Length // what its mark takes beyond a plain dot, for Tags
}

// Notes writes each note above its point, inside the panel's sides.
func Notes(colour color.Color, all ...Note) Mark {
	style := textStyle(smallText, colour)
	return func(f frame) {
		var taken places
		for _, n := range all {
			words := fit(style, n.Text, f.Size().X)
			half := measure(style, words) / 2
			at := f.at(n.At)
			at.X = min(max(at.X, f.Min.X+half), f.Max.X-half)
			at.Y += 9
			if taken.claim(rectangle(at.X-half-1, at.Y-7, at.X+half+1, at.Y+7)) {
				write(f.Canvas, style, text.XCenter, at, words)
			}
		}
	}
}

// Tags writes each note to the right of its point, or else to the left.
// It leaves out one that would touch another or come near another's point, which it would seem to name.
func Tags(all ...Note) Mark {
	const apart = 16
	style := textStyle(smallText, Ink)
	return func(f frame) {
		var taken, points places
		for _, t := range all {
			at := f.at(t.At)
			points = append(points, rectangle(at.X-apart-t.Clear, at.Y-3, at.X+apart+t.Clear, at.Y+3))
		}
		for i, t := range all {
			at, gap := f.at(t.At), 8+t.Clear
			left, right := at.X-gap-f.Min.X, f.Max.X+inset-at.X-gap
			words := fit(style, t.Text, max(left, right))
			width, others := measure(style, words), slices.Concat(points[:i], points[i+1:])
			for _, side := range []struct{ x, room vg.Length }{{at.X + gap, right}, {at.X - gap - width, left}} {
				r := rectangle(side.x, at.Y-smallText/2, side.x+width, at.Y+smallText/2)
				if width <= side.room && !others.touch(r) && taken.claim(r) {
					write(f.Canvas, style, text.XLeft, vg.Point{X: side.x, Y: at.Y}, words)
					break
				}
			}
		}
	}
}

// places are where notes have been written.
type places []vg.Rectangle

func (p *places) touch(r vg.Rectangle) bool {
	return slices.ContainsFunc(*p, func(t vg.Rectangle) bool {
		return r.Min.X < t.Max.X && t.Min.X < r.Max.X && r.Min.Y < t.Max.Y && t.Min.Y < r.Max.Y
	})
}

// claim takes r, and reports whether it was free.
func (p *places) claim(r vg.Rectangle) bool {
	if p.touch(r) {
		return false
	}
	*p = append(*p, r)
	return true
}

// A Hover is what a pointer finds over a box.
type Hover struct {
	box  Box
	text string
}

// Column is a hover over a panel's whole height.
func Column(x0, x1 float64, text string) Hover {
	return Hover{Box{x0, math.Inf(-1), x1, math.Inf(1)}, text}
}

// Row is a hover over the whole width of the row that is centred on y.
func Row(y float64, text string) Hover {
	return Hover{Box{math.Inf(-1), y - 0.5, math.Inf(1), y + 0.5}, text}
}

// Hovers give marks their values, in SVG. They draw nothing.
func Hovers(all ...Hover) Mark {
	return func(f frame) {
		c := svgUnder(f.Canvas)
		if c == nil || c.still {
			return
		}
		for _, h := range all {
			c.hover(rectangle(f.x(h.box.x0), f.y(h.box.y0), f.x(h.box.x1), f.y(h.box.y1)), h.text)
		}
	}
}

// svgUnder is the canvas that c was cropped from, or nil if that is of another format.
func svgUnder(c vg.Canvas) *svgCanvas {
	if crop, ok := c.(draw.Canvas); ok {
		return svgUnder(crop.Canvas)
	}
	under, _ := c.(*svgCanvas)
	return under
}
