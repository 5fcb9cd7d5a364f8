package chart

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
)

// write draws one line whose lower-case letters are centred on at.Y.
func write(c draw.Canvas, style text.Style, align text.XAlignment, at vg.Point, s string) {
	at.X += vg.Length(align) * style.Width(s)
	at.Y -= style.Font.Size * 0.35
	c.SetColor(style.Color)
	c.FillString(style.Handler.Cache().Lookup(style.Font, style.Font.Size), at, s)
}

// measure is the most room that s takes. A browser draws what the built-in font
// lacks in some other, as wide as an emoji at worst.
func measure(style text.Style, s string) vg.Length {
	var width vg.Length
	face := style.Handler.Cache().Lookup(style.Font, style.Font.Size)
	for _, r := range s {
		if hasGlyph(face, r) {
			width += widthOf(face, string(r))
		} else {
			width += style.Font.Size * 1.25
		}
	}
	return width
}

func hasGlyph(face font.Face, r rune) bool {
	glyph, err := face.Face.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// fit makes a user's text one printable line, cut to a width.
func fit(style text.Style, s string, width vg.Length) string {
	var line []rune
	cut := 0 // the runes that leave room for an ellipsis
	for _, r := range s {
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		width -= measure(style, string(r))
		if width < 0 {
			return string(line[:cut]) + "…"
		}
		line = append(line, r)
		if width >= style.Font.Size {
			cut = len(line)
		}
	}
	return string(line)
}

// fitEnds is like fit, but cuts from the middle: names such as those of folders often differ only at their ends.
func fitEnds(style text.Style, s string, width vg.Length) string {
	line := fit(style, s, width)
	if !strings.HasSuffix(line, "…") {
		return line
	}
	head := fit(style, s, width/3)
	return head + strings.TrimPrefix(reversed(fit(style, reversed(s), width-measure(style, head))), "…")
}

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// wrap breaks s into lines at its spaces.
func wrap(style text.Style, s string, width vg.Length) []string {
	words := strings.Fields(s)
	for i, word := range words {
		words[i] = fit(style, word, width)
	}
	return present.Fill(words, func(line string) bool { return measure(style, line) <= width })
}

// Shorten cuts a name from its middle, so that as a small label it takes no more than a width.
func Shorten(name string, width vg.Length) string {
	return fitEnds(textStyle(smallText, Ink), name, width)
}
