package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Data takes the colours of Okabe and Ito, which readers with any of the common
// kinds of colour blindness can tell apart.
var (
	Blue       = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	Orange     = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	Vermillion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	Sky        = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	green      = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	Purple     = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}

	Ink   = color.NRGBA{0x1c, 0x24, 0x30, 0xff}
	Slate = color.NRGBA{0x55, 0x60, 0x70, 0xff}
	Grey  = color.NRGBA{0xa9, 0xb1, 0xbc, 0xff}
	mist  = color.NRGBA{0xe6, 0xe9, 0xee, 0xff}
	wash  = color.NRGBA{0xf6, 0xf8, 0xfa, 0xff}
)

// Faint is for what lies behind the data, such as an interval.
func Faint(c color.NRGBA) color.NRGBA {
	c.A = 0x38
	return c
}

// Solid is the line of data.
func Solid(c color.Color) draw.LineStyle { return draw.LineStyle{Color: c, Width: 2} }

// Thin is a line that keeps in the background.
func Thin(c color.Color) draw.LineStyle { return draw.LineStyle{Color: c, Width: 1} }

// Dashed is a line to compare data with.
func Dashed(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 1.25, Dashes: []vg.Length{5, 4}}
}

// SeriesStyle tells the ith of several lines from the others. No two have one colour. Once the palette has run out,
// hues step round the wheel by the golden angle, in two shades, and dashes help.
func SeriesStyle(i int) draw.LineStyle {
	colours := []color.NRGBA{Blue, Orange, green, Vermillion, Sky, Purple}
	if i < len(colours) {
		return Solid(colours[i])
	}
	const goldenTurn = 0.381966
	shade := palette.HSVA{H: math.Mod(float64(i)*goldenTurn+0.45, 1), S: 0.6, V: 0.85 - 0.2*float64(i%2), A: 1}
	style := Solid(color.NRGBAModel.Convert(shade))
	style.Dashes = [][]vg.Length{nil, {6, 3}, {2, 2}}[i/len(colours)%3]
	return style
}

// Sizes of text. A point of the canvas is a pixel of the page.
const (
	smallText vg.Length = 11
	plainText vg.Length = 12
	titleText vg.Length = 15
)

func textStyle(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.From(sans, size),
		Handler: typesetter{},
	}
}
