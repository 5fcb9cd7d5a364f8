package chart

import (
	"fmt"
	"html"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/jevprobe/probe/internal/present"
)

// SVG is the plot as an svg element of a page, without its title and caption. Any user's text in it is escaped.
// The page may set the colours that themed names.
func (f *Plot) SVG(width int) string { return drawSVG(f.Drawing, vg.Length(width)).element(themed) }

// StillSVG is SVG without hovers, for a phone or paper.
func (f *Plot) StillSVG(width int) string {
	c := drawSVG(f.Drawing, vg.Length(width))
	c.hovers.Reset()
	return c.element(themed)
}

// Every label has the same font, which the root names once.
const (
	labelFont = "font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;"
	root      = `<svg font-family="Liberation Sans,Arial,Helvetica,sans-serif"`
)

var (
	unthemed = strings.NewReplacer(labelFont, "")
	themed   = func() *strings.Replacer {
		pairs := []string{labelFont, ""}
		for name, c := range map[string]color.NRGBA{
			"ink": Ink, "slate": Slate, "grey": Grey, "mist": mist, "wash": wash, "blue": Blue, "sky": Sky,
		} {
			hex := fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B)
			pairs = append(pairs, hex, "var(--"+name+")")
		}
		return strings.NewReplacer(pairs...)
	}()
)

// svgCanvas keeps what gonum cannot write: the widths of labels, and hovers.
type svgCanvas struct {
	*vgsvg.Canvas
	labels []string // how each text element ends
	hovers strings.Builder
}

func drawSVG(d Drawing, width vg.Length) *svgCanvas {
	c := &svgCanvas{Canvas: vgsvg.New(width, d.Height(width))}
	d.Draw(draw.New(c))
	return c
}

func (c *svgCanvas) Fill(path vg.Path)   { c.Canvas.Fill(rounded(path)) }
func (c *svgCanvas) Stroke(path vg.Path) { c.Canvas.Stroke(rounded(path)) }

// rounded keeps tenths of a pixel, since no reader sees the digits after them.
func rounded(path vg.Path) vg.Path {
	tenths := func(l vg.Length) vg.Length { return vg.Length(math.Round(10*float64(l)) / 10) }
	path = slices.Clone(path)
	for i, step := range path {
		path[i].Pos = vg.Point{X: tenths(step.Pos.X), Y: tenths(step.Pos.Y)}
	}
	return path
}

// FillString holds a label to the width by which it was placed, whatever font the reader has.
func (c *svgCanvas) FillString(face font.Face, at vg.Point, s string) {
	c.Canvas.FillString(face, at, "")
	var length string
	if !strings.ContainsFunc(s, func(r rune) bool { return !hasGlyph(face, r) }) {
		length = fmt.Sprintf(` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, widthOf(face, s))
	}
	c.labels = append(c.labels, length+">"+html.EscapeString(s)+"</text>")
}

// element rewrites gonum's styles before it puts the labels in, so that no user's text is rewritten.
func (c *svgCanvas) element(styles *strings.Replacer) string {
	var drawn, out strings.Builder
	_, _ = c.WriteTo(&drawn)                          // a Builder takes all that it is given
	_, rest, _ := strings.Cut(drawn.String(), "<svg") // HTML has no place for the XML prolog
	rest, _, _ = strings.Cut(root+styles.Replace(rest), "</svg>")
	for _, label := range c.labels {
		var before string
		before, rest, _ = strings.Cut(rest, "></text>")
		out.WriteString(before + label)
	}
	fmt.Fprintf(&out, `%s<g class="hovers" fill-opacity="0">%s</g></svg>`, rest, &c.hovers)
	return out.String()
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
		if c == nil {
			return
		}
		_, height := c.Size()
		for _, h := range all {
			r := rectangle(f.x(h.box.x0), f.y(h.box.y0), f.x(h.box.x1), f.y(h.box.y1))
			fmt.Fprintf(&c.hovers, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f"><title>%s</title></rect>`,
				r.Min.X, height-r.Max.Y, r.Size().X, r.Size().Y, html.EscapeString(present.Plain(h.text)))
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
