package plots

import (
	"image/color"
	"math"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// A picture is where a drawing put things.
type picture struct {
	labels map[string]vg.Point            // by their middle
	boxes  map[color.Color][]vg.Rectangle // filled ones
}

func look(d drawing, width vg.Length) picture {
	var canvas recorder.Canvas
	d.draw(draw.NewCanvas(&canvas, width, d.height(width)))
	p := picture{map[string]vg.Point{}, map[color.Color][]vg.Rectangle{}}
	var colour color.Color
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			colour = a.Color
		case *recorder.FillString:
			p.labels[a.String] = a.Point.Add(vg.Point{X: textStyle(a.Size, ink).Width(a.String) / 2, Y: a.Size * 0.35})
		case *recorder.Fill:
			for path := a.Path; len(path) >= 5 && path[4].Type == vg.CloseComp; path = path[5:] {
				p.boxes[colour] = append(p.boxes[colour], vg.Rectangle{Min: path[0].Pos, Max: path[2].Pos})
			}
		}
	}
	return p
}

func near(a, b vg.Length) bool { return math.Abs(float64(a-b)) < 2.5 }

func TestMarksLineUpWithTicksInEveryPanel(t *testing.T) {
	ch := chart{
		x:      latencyAxis("x", 1, 20e3),
		legend: legend{lineKey("a key", solid(ink))},
		panels: []panel{
			{countAxis("upper", 30e3), 150, []mark{boxes(blue, box{10, 10e3, 1000, 30e3})}},
			{shareAxis(""), 300, []mark{boxes(orange, box{10, 0.2, 1000, 0.6})}},
		},
	}
	for _, width := range []vg.Length{400, 1080} {
		p := look(ch, width)
		upper, lower := p.boxes[blue][0], p.boxes[orange][0]
		for _, c := range []struct {
			label     string
			got, want vg.Length
		}{
			{"10 ms", upper.Min.X, p.labels["10 ms"].X}, {"1 s", upper.Max.X, p.labels["1 s"].X},
			{"10 ms", lower.Min.X, p.labels["10 ms"].X}, {"1 s", lower.Max.X, p.labels["1 s"].X},
			{"10k", upper.Min.Y, p.labels["10k"].Y}, {"30k", upper.Max.Y, p.labels["30k"].Y},
			{"20%", lower.Min.Y, p.labels["20%"].Y}, {"60%", lower.Max.Y, p.labels["60%"].Y},
		} {
			if !near(c.got, c.want) {
				t.Errorf("at width %v, an edge at %s is drawn at %v, and its label at %v", width, c.label, c.got, c.want)
			}
		}
		if key := p.labels["a key"]; key.Y < upper.Max.Y+legendRow/2 {
			t.Errorf("at width %v, the legend at %v reaches the data at %v", width, key.Y, upper.Max.Y)
		}
	}
}

func TestTimelineDrawsEveryAttemptAndBackoff(t *testing.T) {
	s := burst.Summary()
	p := look(timeline(s).drawing, 1080)
	const keys = 1 // the legend has a box of each colour
	got := [3]int{len(p.boxes[blue]) - keys, len(p.boxes[vermillion]) - keys, len(p.boxes[grey]) - keys}
	want := [3]int{int(s.Attempts.ByStatus["200"]), int(s.Attempts.ByStatus["503"]), int(s.Attempts.Total - s.Calls.Total)}
	if got != want {
		t.Errorf("answers, failed attempts and back-offs: drew %v, want %v", got, want)
	}
}
