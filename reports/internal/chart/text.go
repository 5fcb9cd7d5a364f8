package chart

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
)

// write draws one line whose lower-case letters are centred on at.Y.
func write(c draw.Canvas, style text.Style, align text.XAlignment, at vg.Point, s string) {
	at.X += vg.Length(align) * measure(style, s)
	at.Y -= style.Font.Size * 0.35
	c.SetColor(style.Color)
	c.FillString(faceOf(style.Font), at, s)
}

// fit makes a user's text one printable line, cut to a width.
func fit(style text.Style, s string, width vg.Length) string {
	if measure(style, s) <= width && !strings.ContainsFunc(s, unprintable) {
		return s
	}
	var line []rune
	cut := 0 // the runes that leave room for an ellipsis
	for _, r := range s {
		if unprintable(r) {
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

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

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
