package chart

import (
	"math"
	"sync"
	"unicode/utf8"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// sans is the font of every label.
var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

// metrics are sans at a size of 1. They are read once, since laying out a plot measures each label dozens of times.
type metrics struct {
	face    font.Face
	extents font.Extents
	ascii   [utf8.RuneSelf]vg.Length
}

var unitMetrics = sync.OnceValue(func() *metrics {
	m := &metrics{face: font.DefaultCache.Lookup(sans, 1)}
	m.extents = m.face.Extents()
	for r := range m.ascii {
		m.ascii[r] = m.read(rune(r))
	}
	return m
})

// read gives the width of a rune. A browser draws what sans lacks in some other font, as wide as an emoji at worst.
func (m *metrics) read(r rune) vg.Length {
	if lacks(m.face, r) {
		return 1.25
	}
	return m.face.Width(string(r))
}

func lacks(face font.Face, r rune) bool {
	if ' ' <= r && r <= '~' {
		return false
	}
	glyph, err := face.Face.GlyphIndex(nil, r)
	return err != nil || glyph == 0
}

func faceOf(f font.Font) font.Face { return font.Face{Font: f, Face: unitMetrics().face.Face} }

// measure is the most room that s takes.
func measure(style text.Style, s string) vg.Length { return widthOf(style.Font, s) }

func widthOf(f font.Font, s string) (width vg.Length) {
	m := unitMetrics()
	for _, r := range s {
		if r < utf8.RuneSelf {
			width += m.ascii[r]
		} else {
			width += m.read(r)
		}
	}
	return width * f.Size
}

// A typesetter is a text.Handler for single lines of sans.
type typesetter struct{}

func (typesetter) Cache() *font.Cache      { return font.DefaultCache }
func (typesetter) Lines(s string) []string { return []string{s} }

func (typesetter) Extents(f font.Font) font.Extents {
	e := unitMetrics().extents
	return font.Extents{Ascent: e.Ascent * f.Size, Descent: e.Descent * f.Size, Height: e.Height * f.Size}
}

func (t typesetter) Box(s string, f font.Font) (width, height, depth vg.Length) {
	e := t.Extents(f)
	return widthOf(f, s), e.Ascent, e.Descent
}

// Draw places a line as text.Plain does.
func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	width, height, depth := t.Box(s, style.Font)
	sin, cos := math.Sincos(style.Rotation)
	at = at.Scale(vg.Length(cos)).Add(vg.Point{X: at.Y, Y: -at.X}.Scale(vg.Length(sin)))
	at.X += width * vg.Length(style.XAlign)
	at.Y += (height+depth)*vg.Length(style.YAlign) - height + style.Font.Size
	c.Push()
	c.SetColor(style.Color)
	c.Rotate(style.Rotation)
	c.FillString(faceOf(style.Font), at, s)
	c.Pop()
}
