package present

import (
	"fmt"
	"io"
)

// A Brief is what a study of several runs has to say, as plain text for any renderer.
type Brief struct {
	Title    string
	Warnings []string
	Setup    []Fact
	Tables   []Table
	Notes    []string
	Finding  string
	Headline string // how Finding begins
}

// A Study is the result of several runs: a comparison or a capacity search.
type Study interface {
	// Brief is the study in words and tables. A narrow one suits a terminal.
	Brief(narrow bool) Brief
}

// WriteText writes the brief for a terminal, with the finding first.
func (b Brief) WriteText(w io.Writer) error {
	blocks := []string{WrapAll("Warning: ", b.Warnings), Wrap("", b.Finding), Wrap("", b.Title) + FactsText(b.Setup)}
	for _, t := range b.Tables {
		blocks = append(blocks, t.Text())
	}
	return WriteBlocks(w, append(blocks, WrapAll("Note: ", b.Notes)))
}

// WriteMarkdown writes the brief for a CI job's page.
func (b Brief) WriteMarkdown(w io.Writer) error {
	var m Markdown
	m.Heading(b.Title, b.Warnings)
	fmt.Fprintf(&m, "**%s**\n\n", EscapeMarkdown(b.Finding))
	m.Tables(b.Tables...)
	m.Paragraphs("Note: ", b.Notes)
	m.Facts(b.Setup)
	_, err := io.WriteString(w, m.String())
	return err
}
