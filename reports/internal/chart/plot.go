package chart

import (
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/jevprobe/probe/internal/present"
)

// A Plot is one drawing, with the words that go with it.
type Plot struct {
	Name     string // unique among a report's plots, and safe as a file's name
	Title    string
	Caption  string // how to read it, in a sentence
	Topic    present.Topic
	Question string // the key of the one question that it is about, if any
	Wide     bool   // it wants the page's whole width

	Drawing Drawing
}

// A Drawing takes the height that a width calls for.
type Drawing interface {
	Height(width vg.Length) vg.Length
	Draw(c draw.Canvas)
}

// SVG is the plot as an svg element, without its title and caption. Any user's text in it is escaped.
func (f *Plot) SVG(width int) string { return svg(f.Drawing, vg.Length(width)) }

func svg(d Drawing, width vg.Length) string {
	c := vgsvg.New(width, d.Height(width))
	d.Draw(draw.New(c))
	var out strings.Builder
	_, _ = c.WriteTo(&out)                          // a Builder takes all that it is given
	_, rest, _ := strings.Cut(out.String(), "<svg") // HTML has no place for the XML prolog
	return "<svg" + fallbackFonts.Replace(rest)
}

// Arial and Helvetica have the widths of Liberation Sans, by which text was placed.
var fallbackFonts = strings.NewReplacer(
	`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`,
	`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)
