package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
)

// A Brief is what a study of several runs has to say, as plain text for any renderer.
type Brief struct {
	Title    string
	Warnings []string
	Setup    []Fact
	Tables   []Table
	Notes    []string
	Finding  string
}

// WriteText ends with the finding, which a terminal then leaves in view.
func (b Brief) WriteText(w io.Writer) error {
	blocks := []string{wrapAll("Warning: ", b.Warnings), Wrap("", b.Title) + FactsText(b.Setup)}
	for _, t := range b.Tables {
		blocks = append(blocks, t.Text())
	}
	blocks = append(blocks, wrapAll("Note: ", b.Notes), Wrap("", b.Finding))
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n"))
	return err
}

func wrapAll(label string, list []string) (text string) {
	for _, item := range list {
		text += Wrap(label, item)
	}
	return text
}

// WriteMarkdown writes the brief for a CI job's page.
func (b Brief) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## probe: %s\n\n", EscapeMarkdown(b.Title))
	for _, warning := range b.Warnings {
		fmt.Fprintf(&out, "> **Warning:** %s\n\n", EscapeMarkdown(warning))
	}
	fmt.Fprintf(&out, "**%s**\n\n", EscapeMarkdown(b.Finding))
	for _, t := range b.Tables {
		out.WriteString(t.Markdown())
	}
	for _, note := range b.Notes {
		fmt.Fprintf(&out, "Note: %s\n\n", EscapeMarkdown(note))
	}
	for _, f := range b.Setup {
		fmt.Fprintf(&out, "- **%s:** %s\n", f.Label, EscapeMarkdown(f.Text))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// A Study is the result of several runs: a comparison or a capacity search.
type Study interface {
	// Brief is the study in words and tables. A narrow one suits a terminal.
	Brief(narrow bool) Brief
}

// WriteStudyJSON writes a study's summary.json.
func WriteStudyJSON(w io.Writer, s Study) error {
	data, err := json.MarshalIndentWithOption(s, "", "  ", json.DisableHTMLEscape())
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}

// Counted writes "1 round" or "2 rounds".
func Counted(n int, noun string) string { return counted(int64(n), noun) }
