package chart

import (
	"image/color"
	"math"
	"strings"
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

func look(d Drawing, width vg.Length) picture {
	var canvas recorder.Canvas
	d.Draw(draw.NewCanvas(&canvas, width, d.Height(width)))
	p := picture{map[string]vg.Point{}, map[color.Color][]vg.Rectangle{}}
	var colour color.Color
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			colour = a.Color
		case *recorder.FillString:
			p.labels[a.String] = a.Point.Add(vg.Point{X: textStyle(a.Size, Ink).Width(a.String) / 2, Y: a.Size * 0.35})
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
	ch := Chart{
		X:      LatencyAxis("x", 1, 20e3),
		Legend: Legend{LineKey("a key", Solid(Ink))},
		Panels: []Panel{
			{CountAxis("upper", 30e3), 150, []Mark{Boxes(Blue, Box{10, 10e3, 1000, 30e3})}},
			{ShareAxis(""), 300, []Mark{Boxes(Orange, Box{10, 0.2, 1000, 0.6})}},
		},
	}
	for _, width := range []vg.Length{400, 1080} {
		p := look(ch, width)
		upper, lower := p.boxes[Blue][0], p.boxes[Orange][0]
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

func TestFit(t *testing.T) {
	style := textStyle(10, Ink) // a digit is 5.56 wide, and an ellipsis 10
	for _, c := range []struct {
		text  string
		width vg.Length
		want  string
	}{{"12345", 28, "12345"}, {"123456", 28, "123…"}, {"1\n2\x1b", 28, "1 2 "}, {"質問質問", 40, "質問…"}} {
		if got := fit(style, c.text, c.width); got != c.want {
			t.Errorf("fit(%q, %v) = %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

func TestALongNameKeepsItsEnd(t *testing.T) {
	style := textStyle(smallText, Ink)
	got := fitEnds(style, "probe-results/2027-01-01-093207-parity", 130)
	if !strings.HasPrefix(got, "probe") || !strings.HasSuffix(got, "093207-parity") || strings.Count(got, "…") != 1 || measure(style, got) > 130 {
		t.Errorf("got %q", got)
	}
}

func TestATagStaysClearOfOtherPoints(t *testing.T) {
	tag := func(x float64, text string) Note { return Note{At: XY(x, 50), Text: text} }
	a := Axis{Max: 100}
	tags := Tags(tag(97, "a long name with no room"), tag(70, "before"), tag(74, "after"), tag(10, "alone"))
	p := look(New(a, nil, NewPanel(a, 100, tags)), 400)
	if _, written := p.labels["a long name with no room"]; written || len(p.labels) == 0 {
		t.Errorf("a tag lies over others' points: %v", p.labels)
	}
	if alone, before := p.labels["alone"].X, p.labels["before"].X; alone == 0 || before <= alone ||
		p.labels["after"].X < before+50 {
		t.Errorf("want neighbours' tags on their outer sides: %v", p.labels)
	}
}
