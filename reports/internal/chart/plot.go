package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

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
