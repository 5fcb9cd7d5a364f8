// Package html writes a report as one HTML file that needs no network and runs
// no script. It lays out what reports and plots give it, and escapes all text.
package html

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/chart"
)

// A page is the shell of any report: the finding, headline figures, then sections.
type page struct {
	present.Brief      // its words; its tables and set-up are laid out in Sections
	Back          bool // it links to the study in the folder above
	Badges        []badge
	Tiles         []tile
	Facts         []present.Fact // what was run
	Sections      []section
	Footer        string
	Room          *room
}

// Opening is the finding as its headline and the rest, or else whole.
func (p page) Opening() []string {
	finding, headline := shorten(p.Finding, longText), p.Headline+" "
	if rest, ok := strings.CutPrefix(finding, headline); ok {
		return []string{headline, rest}
	}
	return []string{finding}
}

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

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

// A figure is drawn for a wide screen and again for a narrow one, where the
// first would shrink until its text could not be read. A full one is drawn for paper too. page.css shows one.
const (
	fullWidth   = 1080
	paperWidth  = 700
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
		"wide": func(f *chart.Plot) template.HTML {
			if f.Wide {
				return template.HTML(f.SVG(fullWidth, false))
			}
			return template.HTML(f.SVG(halfWidth, false))
		},
		"paper":  func(f *chart.Plot) template.HTML { return template.HTML(f.SVG(paperWidth, true)) },
		"narrow": func(f *chart.Plot) template.HTML { return template.HTML(f.SVG(narrowWidth, true)) },
		"whole":  keepWhole,
		"short":  func(s string) string { return shorten(s, shortText) },
		"prose":  func(s string) string { return shorten(s, longText) },
	}).Parse(pageHTML))
})

// unbroken matches a flag, or a time and its unit.
var unbroken = regexp.MustCompile(`--[a-z][-a-z]{0,20}|\b\d[\d.,]{0,9} (µs|ms|s|min|h)\b`)

// keepWhole escapes text, and marks what a line must not break in.
func keepWhole(text string) template.HTML {
	return template.HTML(unbroken.ReplaceAllString(template.HTMLEscapeString(text), `<i class="whole">$0</i>`))
}

// shorten makes text printable, and bounds what a long id can add to the page.
// It cuts from the middle, since ids often differ only at their ends.
func shorten(text string, most int) string {
	if utf8.RuneCountInString(text) > most {
		runes := []rune(text)
		text = string(runes[:most*3/4]) + "…" + string(runes[len(runes)-most/4:])
	}
	return present.Plain(text)
}

func (p page) write(w io.Writer) error {
	p.Sections = slices.DeleteFunc(p.Sections, section.empty)
	p.Room = rooms.Get().(*room)
	defer rooms.Put(p.Room)
	p.Room.page.Reset()
	p.Room.page.Grow(usualPage)
	p.Room.taken = 0
	p.Room.giveTo(p.Sections)
	err := pageTemplate().Execute(&p.Room.page, p)
	if err == nil {
		_, err = p.Room.page.WriteTo(w)
	}
	if err != nil {
		return fmt.Errorf("writing the HTML report: %w", err)
	}
	return nil
}
