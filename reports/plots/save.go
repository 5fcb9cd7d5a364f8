package plots

import (
	"bytes"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// Save writes each of a run's figures to a file in dir, which it makes if need
// be, and returns their paths. The format is "png" or "svg".
func Save(dir string, s *reports.Summary, format string) ([]string, error) {
	return save(dir, Figures(s), wording.Title(s), format)
}

// save puts source at the foot of each picture, so that one passed on alone still says what it measured.
func save(dir string, figures []*Figure, source, format string) ([]string, error) {
	encode, ok := encoders[format]
	if !ok {
		return nil, fmt.Errorf("plots are written as png or svg, not %q", format)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("saving plots: %w", err)
	}
	var paths []string
	for _, f := range figures {
		width := vg.Length(640)
		if f.Wide {
			width = 1000
		}
		path := filepath.Join(dir, f.Name+"."+format)
		data, err := encode(card{f, source}, width)
		if err == nil {
			err = os.WriteFile(path, data, 0o644)
		}
		if err != nil {
			return paths, fmt.Errorf("saving plots: %w", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

var encoders = map[string]func(d drawing, width vg.Length) ([]byte, error){
	"svg": func(d drawing, width vg.Length) ([]byte, error) { return []byte(svg(d, width)), nil }, //nolint:unparam // the table sets the signature
	"png": func(d drawing, width vg.Length) ([]byte, error) {
		c := vgimg.NewWith(vgimg.UseWH(width, d.height(width)), vgimg.UseDPI(144))
		d.draw(draw.New(c))
		var out bytes.Buffer
		_, err := vgimg.PngCanvas{Canvas: c}.WriteTo(&out)
		return out.Bytes(), err
	},
}

// A card is a figure that stands alone: on white, between its title and its caption.
type card struct {
	*Figure
	source string
}

const (
	cardMargin  vg.Length = 20
	titleHeight vg.Length = 28
	captionRow  vg.Length = 17
)

func (c card) foot(width vg.Length) []string {
	style := textStyle(plainText, slate)
	return append(wrap(style, c.Caption, width), fit(style, c.source, width))
}

func (c card) height(width vg.Length) vg.Length {
	width -= 2 * cardMargin
	return 2*cardMargin + titleHeight + c.drawing.height(width) + captionRow*vg.Length(len(c.foot(width)))
}

func (c card) draw(to draw.Canvas) {
	fill(to, color.White, to.Path())
	to = draw.Crop(to, cardMargin, -cardMargin, cardMargin, -cardMargin)
	width := to.Size().X
	title := textStyle(titleText, ink)
	words := strings.TrimSuffix(c.Title+": "+c.Question, ": ")
	write(to, title, text.XLeft, vg.Point{X: to.Min.X, Y: to.Max.Y - titleText/2}, fit(title, words, width))
	foot := c.foot(width)
	footHeight := captionRow * vg.Length(len(foot))
	c.drawing.draw(draw.Crop(to, 0, 0, footHeight, -titleHeight))
	for i, words := range foot {
		write(to, textStyle(plainText, slate), text.XLeft, vg.Point{X: to.Min.X, Y: to.Min.Y + footHeight - captionRow*vg.Length(i+1)}, words)
	}
}
