// Package html writes a report as one HTML file that needs no network and runs
// no script. It lays out what reports and plots give it, and escapes all text.
package html

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/plots"
)

// A page is the shell of any report: the finding, headline figures, then sections.
type page struct {
	Title    string
	Badges   []badge
	Warnings []string
	Finding  string
	Tiles    []tile
	Facts    []reports.Fact // what was run
	Notes    []string
	Sections []section
	Footer   string
}

// Opening splits the finding after its first sentence.
func (p page) Opening() []string { return strings.SplitAfterN(shorten(p.Finding, longText), ". ", 2) }

// A badge is a word or two that must not be missed.
type badge struct {
	Text string
	Tone tone
}

// A tone colours text that already says the same in words.
type tone string

const (
	neutral tone = ""
	good    tone = "good"
	caution tone = "caution"
	bad     tone = "bad"
)

// A tile is a headline figure.
type tile struct{ Label, Value, Detail string }

// A section shows its fields in this order, and is left out when it has only a title.
type section struct {
	Title   string
	Badge   badge
	Lead    string
	Tiles   []tile
	Facts   []reports.Fact
	Figures []*plots.Figure
	Tables  []table
	Parts   []section // under headings of their own
}

func (s section) empty() bool {
	return s.Lead == "" && len(s.Tiles)+len(s.Figures)+len(s.Facts)+len(s.Tables)+len(s.Parts) == 0
}

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// A figure is drawn for a wide screen and again for a narrow one, where the
// first would shrink until its text could not be read. page.css shows one.
const (
	fullWidth   = 1080
	halfWidth   = 520
	narrowWidth = 350
)

// The most characters of a heading or a cell, and of a paragraph.
const (
	shortText = 240
	longText  = 2000
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"css": func() template.CSS { return template.CSS(pageCSS) },
		"wide": func(f *plots.Figure) template.HTML {
			if f.Wide {
				return template.HTML(f.SVG(fullWidth))
			}
			return template.HTML(f.SVG(halfWidth))
		},
		"narrow": func(f *plots.Figure) template.HTML { return template.HTML(f.SVG(narrowWidth)) },
		"short":  func(s string) string { return shorten(s, shortText) },
		"prose":  func(s string) string { return shorten(s, longText) },
	}).Parse(pageHTML))
})

// shorten makes text printable, and bounds what a long id can add to the page.
// It cuts from the middle, since ids often differ only at their ends.
func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most*3/4]) + "…" + string(runes[len(runes)-most/4:])
	}
	return reports.Plain(text)
}

func (p page) write(w io.Writer) error {
	p.Sections = slices.DeleteFunc(p.Sections, section.empty)
	if err := pageTemplate().Execute(w, p); err != nil {
		return fmt.Errorf("writing the HTML report: %w", err)
	}
	return nil
}
