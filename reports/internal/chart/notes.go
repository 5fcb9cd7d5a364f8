package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A Note is a few words about a point. One that would touch an earlier one is left out.
type Note struct {
	At   plotter.XY
	Text string
}

// Notes writes each note above its point, inside the panel's sides.
func Notes(colour color.Color, all ...Note) Mark {
	style := textStyle(smallText, colour)
	return func(f frame) {
		var taken places
		for _, n := range all {
			words := fit(style, n.Text, f.Size().X)
			half := measure(style, words) / 2
			at := f.at(n.At)
			at.X = min(max(at.X, f.Min.X+half), f.Max.X-half)
			at.Y += 9
			if taken.claim(rectangle(at.X-half-1, at.Y-7, at.X+half+1, at.Y+7)) {
				write(f.Canvas, style, text.XCenter, at, words)
			}
		}
	}
}

// A Tag is a note beside its point.
type Tag struct {
	Note
	Clear vg.Length // what its mark takes beyond a plain dot
}

// Tags writes each tag to the right of its point, or to the left where it lacks room and has more there.
func Tags(all ...Tag) Mark {
	style := textStyle(smallText, Ink)
	return func(f frame) {
		var taken places
		for _, t := range all {
			at, gap := f.at(t.At), 8+t.Clear
			left, right := at.X-gap-f.Min.X, f.Max.X+inset-at.X-gap
			words := fit(style, t.Text, max(left, right))
			width := measure(style, words)
			if width > right {
				gap = -gap - width
			}
			at.X += gap
			if taken.claim(rectangle(at.X, at.Y-smallText/2, at.X+width, at.Y+smallText/2)) {
				write(f.Canvas, style, text.XLeft, at, words)
			}
		}
	}
}

// places are where notes have been written.
type places []vg.Rectangle

// claim takes r, and reports whether it was free.
func (p *places) claim(r vg.Rectangle) bool {
	if slices.ContainsFunc(*p, func(t vg.Rectangle) bool {
		return r.Min.X < t.Max.X && t.Min.X < r.Max.X && r.Min.Y < t.Max.Y && t.Min.Y < r.Max.Y
	}) {
		return false
	}
	*p = append(*p, r)
	return true
}
