package plots

import (
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A legend flows in rows of its own above the data, so it can cover none.
type legend []key

// A key names a mark, beside a sample of it.
type key struct {
	name   string
	sample func(c draw.Canvas)
}

const (
	legendRow   vg.Length = 18
	sampleWidth vg.Length = 16
)

func boxKey(name string, fill color.Color) key {
	return key{name, func(c draw.Canvas) {
		c.SetColor(fill)
		c.Fill(c.Path())
	}}
}

func lineKey(name string, style draw.LineStyle) key {
	return key{name, func(c draw.Canvas) { c.StrokeLine2(style, c.Min.X, c.Center().Y, c.Max.X, c.Center().Y) }}
}

func dotKey(name string, style draw.GlyphStyle) key {
	return key{name, func(c draw.Canvas) { c.DrawGlyphNoClip(style, c.Center()) }}
}

// flow calls place with each key, its name as it fits, and its distance from the
// top left corner. It returns the height of all rows.
func (l legend) flow(width vg.Length, place func(k key, at vg.Point)) vg.Length {
	if len(l) == 0 {
		return 0
	}
	style := textStyle(plainText, ink)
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

func (l legend) height(width vg.Length) vg.Length { return l.flow(width, func(key, vg.Point) {}) }

func (l legend) draw(c draw.Canvas) {
	l.flow(c.Size().X, func(k key, at vg.Point) {
		x, y := c.Min.X+at.X, c.Max.Y-at.Y-legendRow/2
		k.sample(draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(x, y-5, x+sampleWidth, y+5)})
		write(c, textStyle(plainText, ink), text.XLeft, vg.Point{X: x + sampleWidth + 5, Y: y}, k.name)
	})
}
