package plots

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is a drawing of panels, one above the other on one x axis, under a legend.
type chart struct {
	x      axis
	panels []panel
	legend legend
}

// A panel is marks against a y axis. Later marks cover earlier ones.
type panel struct {
	y      axis
	height vg.Length
	marks  []mark
}

const (
	panelHeight vg.Length = 230 // of a chart's only panel
	panelGap    vg.Length = 12
	xAxisHeight vg.Length = 38
	yAxisWidth  vg.Length = 70 // at most
	inset       vg.Length = 6  // keeps a dot on the data's edge inside the picture
)

func (ch chart) height(width vg.Length) vg.Length {
	h := ch.legend.height(width) + xAxisHeight
	for _, p := range ch.panels {
		h += panelGap + p.height
	}
	return h
}

func (ch chart) draw(c draw.Canvas) {
	width := c.Size().X
	ch.legend.draw(c)
	labels := textStyle(smallText, slate)
	xTicks := ch.x.ticksFor(width-yAxisWidth, func(s string) vg.Length { return max(labels.Width(s)+14, 40) })

	plots := make([]*plot.Plot, len(ch.panels))
	canvases := make([]draw.Canvas, len(ch.panels))
	left, right := c.Min.X, c.Max.X
	top := c.Max.Y - ch.legend.height(width)
	for i, p := range ch.panels {
		last := i == len(ch.panels)-1
		plots[i] = p.plot(ch.x, xTicks, last)
		canvases[i] = draw.Crop(c, 2, -inset, 2, 0)
		canvases[i].Max.Y = top - panelGap
		top -= panelGap + p.height
		if !last {
			canvases[i].Min.Y = top
		}
		data := plots[i].DataCanvas(canvases[i])
		left, right = max(left, data.Min.X), min(right, data.Max.X)
	}
	for i, p := range plots {
		data := p.DataCanvas(canvases[i])
		p.Draw(draw.Crop(canvases[i], left-data.Min.X, right-data.Max.X, 0, 0))
	}
}

func (p panel) plot(x axis, xTicks []plot.Tick, labelled bool) *plot.Plot {
	out := plot.New()
	out.BackgroundColor = nil
	out.Add(&plotter.Grid{Horizontal: thin(mist)}, scaled{x, p.y, append([]mark{gridlines(xTicks)}, p.marks...)})
	if !labelled {
		x.label, xTicks = "", nil
	}
	x.apply(&out.X, xTicks)
	out.X.Tick.Label.YAlign = -1.2 // a little clear of its tick
	room := vg.Length(26)
	if p.y.unit == "" {
		room = smallText + 2
	}
	p.y.apply(&out.Y, p.y.ticksFor(p.height, func(string) vg.Length { return room }))
	out.Y.Width = 0
	out.Y.Tick.Color = mist
	return out
}

// gridlines rise from the x axis's ticks, through the panels that do not label them too.
func gridlines(ticks []plot.Tick) mark {
	return func(f frame) {
		var path vg.Path
		for _, t := range ticks {
			x := f.x(t.Value)
			path.Move(vg.Point{X: x, Y: f.Min.Y})
			path.Line(vg.Point{X: x, Y: f.Max.Y})
		}
		stroke(f.Canvas, thin(mist), path)
	}
}
