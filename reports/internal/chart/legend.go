package chart

import (
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Legend flows in rows of its own above the data, so it can cover none.
type Legend []Key

// A Key names a mark, beside a sample of it.
type Key struct {
	name   string
	sample func(c draw.Canvas)
}

const (
	legendRow   vg.Length = 18
	sampleWidth vg.Length = 16
)

// BoxKey names a filled area.
func BoxKey(name string, colour color.Color) Key {
	return Key{name, func(c draw.Canvas) { fill(c, colour, c.Path()) }}
}

// LineKey names a line.
func LineKey(name string, style draw.LineStyle) Key {
	return Key{name, func(c draw.Canvas) { c.StrokeLine2(style, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y) }}
}

// DotKey names a glyph.
func DotKey(name string, style draw.GlyphStyle) Key {
	return Key{name, func(c draw.Canvas) { c.DrawGlyphNoClip(style, c.Center()) }}
}

// flow calls place with each key, its name as it fits, and its distance from the
// top left corner. It returns the height of all rows.
func (l Legend) flow(width vg.Length, place func(k Key, at vg.Point)) vg.Length {
	if len(l) == 0 {
		return 0
	}
	style := textStyle(plainText, Ink)
	var at vg.Point
	for _, k := range l {
		k.name = fitEnds(style, k.name, width-sampleWidth-8)
		w := sampleWidth + 5 + measure(style, k.name)
		if at.X > 0 && at.X+w > width {
			at = vg.Point{Y: at.Y + legendRow}
		}
		place(k, at)
		at.X += w + 14
	}
	return at.Y + legendRow
}

func (l Legend) height(width vg.Length) vg.Length { return l.flow(width, func(Key, vg.Point) {}) }

func (l Legend) draw(c draw.Canvas) {
	l.flow(c.Size().X, func(k Key, at vg.Point) {
		x, y := c.Min.X+at.X, c.Max.Y-at.Y-legendRow/2
		k.sample(draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(x, y-5, x+sampleWidth, y+5)})
		write(c, textStyle(plainText, Ink), text.XLeft, vg.Point{X: x + sampleWidth + 5, Y: y}, k.name)
	})
}
