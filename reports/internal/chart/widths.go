package chart

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

type label struct {
	font font.Font
	text string
}

// widths are remembered, since laying out a plot measures each label dozens of times, at 2 KB of garbage a time.
var widths, _ = lru.New[label, vg.Length](4096) // only a size below 1 fails

func widthOf(face font.Face, s string) vg.Length {
	width, known := widths.Peek(label{face.Font, s})
	if !known {
		width = face.Width(s)
		widths.Add(label{face.Font, s}, width)
	}
	return width
}

// A typesetter is gonum's for plain text, except that it measures with widthOf.
type typesetter struct{ text.Plain }

var plainType = typesetter{text.Plain{Fonts: plot.DefaultTextHandler.Cache()}}

func (t typesetter) Box(s string, f font.Font) (width, height, depth vg.Length) {
	face := t.Fonts.Lookup(f, f.Size)
	extents := face.Extents()
	return widthOf(face, s), extents.Ascent, extents.Descent
}
