package chart

import (
	"encoding/hex"
	"html"
	"image/color"
	"math"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
)

// SVG is the plot as an svg element of a page, without its title and caption. Any user's text in it is escaped.
// The page may set the colours of pageColours. A still one has no hovers, for a phone or paper.
func (f *Plot) SVG(width int, still bool) string {
	return drawSVG(f.Drawing, vg.Length(width), pageColours, still)
}

var pageColours = map[color.NRGBA]string{
	Ink: "ink", Slate: "slate", Grey: "grey", mist: "mist", wash: "wash", Blue: "blue", Sky: "sky",
}

// svgCanvas is what gonum draws a page's plots on. Its own for SVG cannot write hovers, a page's colours
// or the widths of labels, and takes several times as long.
type svgCanvas struct {
	vg.Canvas // nil: no plot has an image, or moves or scales its canvas

	named map[color.NRGBA]string // the colours that are written as variables
	still bool                   // it has no hovers

	height      vg.Length
	out, hovers markup
	pen
	pushed []pen
}

type pen struct {
	colour color.NRGBA
	width  vg.Length
	dashes []vg.Length
	angle  float64 // of text
}

// canvases have grown their buffers already.
var canvases = sync.Pool{New: func() any { return new(svgCanvas) }}

func drawSVG(d Drawing, width vg.Length, named map[color.NRGBA]string, still bool) string {
	c := canvases.Get().(*svgCanvas)
	defer canvases.Put(c)
	*c = svgCanvas{named: named, still: still, height: d.Height(width), out: c.out[:0], hovers: c.hovers[:0]}
	c.out.add(`<svg xmlns="http://www.w3.org/2000/svg" font-family="Liberation Sans,Arial,Helvetica,sans-serif"`)
	c.out.add(` width="`, width).add(`pt" height="`, c.height).add(`pt" viewBox="0 0 `, width, c.height).add(`">`)
	d.Draw(draw.NewCanvas(c, width, c.height))
	c.out.add(`<g class="hovers" fill-opacity="0">`)
	c.out = append(c.out, c.hovers...)
	return string(*c.out.add("</g></svg>"))
}

func (c *svgCanvas) SetLineWidth(width vg.Length)                { c.width = width }
func (c *svgCanvas) SetLineDash(dashes []vg.Length, _ vg.Length) { c.dashes = dashes }
func (c *svgCanvas) Rotate(angle float64)                        { c.angle += angle }
func (c *svgCanvas) Push()                                       { c.pushed = append(c.pushed, c.pen) }

func (c *svgCanvas) Pop() {
	last := len(c.pushed) - 1
	c.pen, c.pushed = c.pushed[last], c.pushed[:last]
}

func (c *svgCanvas) SetColor(colour color.Color) {
	c.colour = color.NRGBAModel.Convert(colour).(color.NRGBA)
}

// paint opens a style with the colour of a fill or a stroke.
func (c *svgCanvas) paint(property string) {
	c.out.add(` style="`).add(property)
	if name, ok := c.named[color.NRGBA{c.colour.R, c.colour.G, c.colour.B, 0xff}]; ok {
		c.out.add(":var(--").add(name).add(")")
	} else {
		c.out.add(":#").add(hex.EncodeToString([]byte{c.colour.R, c.colour.G, c.colour.B}))
	}
	if c.colour.A != 0xff {
		c.out.add(";").add(property).add("-opacity:").add(strconv.FormatFloat(float64(c.colour.A)/0xff, 'f', 2, 64))
	}
}

func (c *svgCanvas) Fill(path vg.Path) {
	c.trace(path)
	c.paint("fill")
	c.out.add(`"/>`)
}

func (c *svgCanvas) Stroke(path vg.Path) {
	if c.width <= 0 {
		return
	}
	c.trace(path)
	c.paint("stroke")
	c.out.add(";fill:none;stroke-width:", c.width)
	if len(c.dashes) > 0 {
		c.out.add(";stroke-dasharray:", c.dashes...)
	}
	c.out.add(`"/>`)
}

// trace opens a path element. SVG's y runs down, and gonum's up.
func (c *svgCanvas) trace(path vg.Path) {
	c.out.add(`<path d="`)
	var last vg.Point
	for i := range path {
		step := &path[i]
		to := vg.Point{X: step.Pos.X, Y: c.height - step.Pos.Y}
		switch {
		case step.Type == vg.MoveComp:
			c.out.add("M", to.X, to.Y)
		case step.Type == vg.CloseComp:
			c.out.add("Z")
		case step.Type == vg.CurveComp: // plots have only quadratic ones
			c.out.add("Q", step.Control[0].X, c.height-step.Control[0].Y, to.X, to.Y)
		case step.Type == vg.ArcComp: // and only whole circles, which begin at their right
			r := step.Radius
			c.out.add("a", r, r, 0, 0, 0, -2*r, 0, r, r, 0, 0, 0, 2*r, 0)
		case to.Y == last.Y:
			c.out.add("H", to.X)
		case to.X == last.X:
			c.out.add("V", to.Y)
		default:
			c.out.add("L", to.X, to.Y)
		}
		last = to
	}
	c.out.add(`"`)
}

// FillString holds a label to the width by which it was placed, whatever font the reader has.
func (c *svgCanvas) FillString(face font.Face, at vg.Point, s string) {
	if c.angle == 0 {
		c.out.add(`<text x="`, at.X).add(`" y="`, c.height-at.Y)
	} else {
		c.out.add(`<text x="`, at.X).add(`" y="`, -at.Y)
		c.out.add(`" transform="translate(0 `, c.height).add(") rotate(", vg.Length(-c.angle*180/math.Pi)).add(")")
	}
	if !strings.ContainsFunc(s, func(r rune) bool { return lacks(face, r) }) {
		c.out.add(`" textLength="`, widthOf(face.Font, s)).add(`" lengthAdjust="spacingAndGlyphs`)
	}
	c.out.add(`" font-size="`, face.Font.Size).add(`"`)
	c.paint("fill")
	c.out.add(`">`).add(html.EscapeString(s)).add("</text>")
}

func (c *svgCanvas) hover(r vg.Rectangle, text string) {
	c.hovers.add(`<rect x="`, r.Min.X).add(`" y="`, c.height-r.Max.Y)
	c.hovers.add(`" width="`, r.Size().X).add(`" height="`, r.Size().Y)
	c.hovers.add(`"><title>`).add(html.EscapeString(present.Plain(text))).add("</title></rect>")
}

type markup []byte

// add writes text, and then numbers to a tenth of a pixel, since no reader sees the digits after that.
func (m *markup) add(text string, numbers ...vg.Length) *markup {
	b := append(*m, text...)
	for i, n := range numbers {
		if i > 0 {
			b = append(b, ' ')
		}
		if math.IsNaN(float64(n)) { // a browser reports this, and would draw whatever integer it became
			b = append(b, "NaN"...)
			continue
		}
		if n < 0 {
			b, n = append(b, '-'), -n
		}
		tenths := int64(10*n + 0.5)
		b = strconv.AppendInt(b, tenths/10, 10)
		if tenths%10 != 0 {
			b = append(b, '.', '0'+byte(tenths%10))
		}
	}
	*m = b
	return m
}
