// Package plots draws a run's Summary with gonum: as SVG for the HTML report,
// and as files. It computes no statistic of its own.
//
// A figure is described once and drawn at any width, with text of the same size.
package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
)

// A Figure is one plot, with the words that go with it.
type Figure struct {
	Name     string // unique among a report's figures, and safe as a file's name
	Title    string
	Caption  string // how to read it, in a sentence
	Topic    present.Topic
	Question string // the key of the one question that it is about, if any
	Wide     bool   // it wants the page's whole width

	drawing drawing
}

type drawing interface {
	height(width vg.Length) vg.Length
	draw(c draw.Canvas)
}

// Figures lists a run's figures, without those that would have nothing to show.
func Figures(s *reports.Summary) []*Figure {
	figures := []*Figure{histogram(s), percentiles(s), timeline(s), overTime(s), retryTail(s), tree(s)}
	for i, q := range Questions(s) {
		if len(q.Bins) == 0 { // no answer had probabilities
			continue
		}
		for _, f := range []*Figure{reliability(q), coverage(q)} {
			f.Name = strings.TrimSuffix(fmt.Sprintf("%s-%d-%s", f.Name, i+1, slug(q.Key)), "-")
			f.Topic, f.Question = present.QualityTopic, q.Key
			figures = append(figures, f)
		}
	}
	return slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
}

// slug keeps what every file system takes of a name.
func slug(name string) string {
	words := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	return words[:min(len(words), 40)]
}

// SVG is the figure as an svg element, without its title and caption. Any user's text in it is escaped.
func (f *Figure) SVG(width int) string { return svg(f.drawing, vg.Length(width)) }

func svg(d drawing, width vg.Length) string {
	c := vgsvg.New(width, d.height(width))
	d.draw(draw.New(c))
	var out strings.Builder
	_, _ = c.WriteTo(&out)                          // a Builder takes all that it is given
	_, rest, _ := strings.Cut(out.String(), "<svg") // HTML has no place for the XML prolog
	return "<svg" + fallbackFonts.Replace(rest)
}

// Arial and Helvetica have the widths of Liberation Sans, by which text was placed.
var fallbackFonts = strings.NewReplacer(
	`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`,
	`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)
