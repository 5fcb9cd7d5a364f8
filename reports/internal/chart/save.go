package chart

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
)

// Save writes each plot to a file in dir, as "png" or "svg", and returns their paths.
// It puts source at the foot of each picture, so that one passed on alone still says what it measured.
func Save(dir string, plots []*Plot, source, format string) ([]string, error) {
	if format != "png" && format != "svg" {
		return nil, fmt.Errorf("plots are written as png or svg, not %q", format)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("saving plots: %w", err)
	}
	var paths []string
	for _, f := range plots {
		width := vg.Length(640)
		if f.Wide {
			width = 1000
		}
		path := filepath.Join(dir, f.Name+"."+format)
		data, err := encode(card{f, source}, width, format)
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

func encode(d Drawing, width vg.Length, format string) ([]byte, error) {
	if format == "svg" {
		return []byte(drawSVG(d, width, nil, false)), nil
	}
	c := vgimg.NewWith(vgimg.UseWH(width, d.Height(width)), vgimg.UseDPI(144))
	d.Draw(draw.New(c))
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: c}.WriteTo(&out)
	return out.Bytes(), err
}

// A card is a figure that stands alone: on white, between its title and its caption.
type card struct {
	*Plot
	source string
}

const (
	cardMargin  vg.Length = 20
	titleHeight vg.Length = 28
	captionRow  vg.Length = 17
)

func (c card) foot(width vg.Length) []string {
	style := textStyle(plainText, Slate)
	return append(wrap(style, c.Caption, width), fit(style, c.source, width))
}

func (c card) Height(width vg.Length) vg.Length {
	width -= 2 * cardMargin
	return 2*cardMargin + titleHeight + c.Drawing.Height(width) + captionRow*vg.Length(len(c.foot(width)))
}

func (c card) Draw(to draw.Canvas) {
	fill(to, color.White, to.Path())
	to = draw.Crop(to, cardMargin, -cardMargin, cardMargin, -cardMargin)
	width := to.Size().X
	title := textStyle(titleText, Ink)
	words := strings.TrimSuffix(c.Title+": "+c.Question, ": ")
	write(to, title, text.XLeft, vg.Point{X: to.Min.X, Y: to.Max.Y - titleText/2}, fit(title, words, width))
	foot := c.foot(width)
	footHeight := captionRow * vg.Length(len(foot))
	c.Drawing.Draw(draw.Crop(to, 0, 0, footHeight, -titleHeight))
	for i, words := range foot {
		write(to, textStyle(plainText, Slate), text.XLeft,
			vg.Point{X: to.Min.X, Y: to.Min.Y + footHeight - captionRow*vg.Length(i+1)}, words)
	}
}
