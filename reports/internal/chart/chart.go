// Package chart draws axes, legends and marks with gonum, and knows nothing of runs.
// A plot is described once and drawn at any width, with text of the same size.
package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
)

// A Chart is a drawing of panels, one above the other on one x axis, under a legend.
type Chart struct {
	X      Axis
	Panels []Panel
	Legend Legend
}

// A Panel is marks against a y axis. Later marks cover earlier ones.
type Panel struct {
	Y      Axis
	Height vg.Length
	Marks  []Mark
}

// New makes a chart.
func New(x Axis, legend Legend, panels ...Panel) Chart { return Chart{x, panels, legend} }

// NewPanel makes a panel.
func NewPanel(y Axis, height vg.Length, marks ...Mark) Panel { return Panel{y, height, marks} }

// Sizes of a chart.
const (
	PanelHeight vg.Length = 230 // of a chart's only panel
	PanelGap    vg.Length = 12
	xAxisHeight vg.Length = 38
	yAxisWidth  vg.Length = 70 // at most
	inset       vg.Length = 6  // keeps a dot on the data's edge inside the picture
)

// Height implements Drawing.
func (ch Chart) Height(width vg.Length) vg.Length {
	h := ch.Legend.height(width) + xAxisHeight
	for _, p := range ch.Panels {
		h += PanelGap + p.Height
	}
	return h
}

// Draw implements Drawing.
func (ch Chart) Draw(c draw.Canvas) {
	width := c.Size().X
	ch.Legend.draw(c)
	labels := textStyle(smallText, Slate)
	xTicks := ch.X.ticksFor(width-yAxisWidth, func(s string) vg.Length { return max(measure(labels, s)+14, 40) })

	plots := make([]*plot.Plot, len(ch.Panels))
	canvases := make([]draw.Canvas, len(ch.Panels))
	top := c.Max.Y - ch.Legend.height(width)
	for i, p := range ch.Panels {
		last := i == len(ch.Panels)-1
		plots[i] = p.plot(ch.X, xTicks, last)
		canvases[i] = draw.Crop(c, 2, -inset, 2, 0)
		canvases[i].Max.Y = top - PanelGap
		top -= PanelGap + p.Height
		if !last {
			canvases[i].Min.Y = top
		}
	}
	if len(plots) > 1 {
		align(plots, canvases)
	}
	for i, p := range plots {
		p.Draw(canvases[i])
	}
}

// align narrows the canvases until their plots' data areas have the same sides.
func align(plots []*plot.Plot, canvases []draw.Canvas) {
	areas := make([]draw.Canvas, len(plots))
	left, right := canvases[0].Min.X, canvases[0].Max.X
	for i, p := range plots {
		areas[i] = p.DataCanvas(canvases[i])
		left, right = max(left, areas[i].Min.X), min(right, areas[i].Max.X)
	}
	for i, area := range areas {
		canvases[i] = draw.Crop(canvases[i], left-area.Min.X, right-area.Max.X, 0, 0)
	}
}

func (p Panel) plot(x Axis, xTicks []plot.Tick, labelled bool) *plot.Plot {
	out := plot.New()
	out.BackgroundColor = nil
	room := vg.Length(26)
	if p.Y.Unit == "" {
		room = smallText + 2
	}
	yTicks := p.Y.ticksFor(p.Height, func(string) vg.Length { return room })
	out.Add(scaled{x, p.Y, append([]Mark{gridlines(xTicks, yTicks)}, p.Marks...)})
	out.Legend.TextStyle = textStyle(plainText, Ink) // it is empty, but gonum measures its font
	if !labelled {
		x.Label, xTicks = "", nil
	}
	x.apply(&out.X, xTicks)
	out.X.Tick.Label.YAlign = -1.2 // a little clear of its tick
	p.Y.apply(&out.Y, yTicks)
	out.Y.Width = 0
	out.Y.Tick.Color = mist
	return out
}

// gridlines cross a panel at its ticks. The x axis's rise through the panels that do not label them too.
func gridlines(xTicks, yTicks []plot.Tick) Mark {
	return func(f frame) {
		path := f.scratch
		for _, t := range yTicks {
			y := f.y(t.Value)
			path.Move(vg.Point{X: f.Min.X, Y: y})
			path.Line(vg.Point{X: f.Max.X, Y: y})
		}
		for _, t := range xTicks {
			x := f.x(t.Value)
			path.Move(vg.Point{X: x, Y: f.Min.Y})
			path.Line(vg.Point{X: x, Y: f.Max.Y})
		}
		stroke(f.Canvas, Thin(mist), path)
	}
}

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
