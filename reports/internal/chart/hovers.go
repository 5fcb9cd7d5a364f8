package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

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
		if c == nil || c.still {
			return
		}
		for _, h := range all {
			c.hover(rectangle(f.x(h.box.x0), f.y(h.box.y0), f.x(h.box.x1), f.y(h.box.y1)), h.text)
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
