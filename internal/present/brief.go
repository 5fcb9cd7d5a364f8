package present

import (
	"fmt"
	"io"
	"strings"
)

// A Brief is what a study of several runs has to say, as plain text for any renderer.
type Brief struct {
	Title    string
	Warnings []string
	Setup    []Fact
	Tables   []Table
	Notes    []string
	Listings []Listing
	Finding  string
	Headline string // how Finding begins
	Caveats  []string
	// Only a page shows these.
	Questions, Cases []Quote
}

// A Quote is a user's text, such as a question's wording or a case's state. Its lines are kept.
type Quote struct{ Name, About, Text string }

// A Listing is code or a command, to be copied as it stands. Its Text ends in a newline.
type Listing struct{ Title, Language, Text string }

// plain is the text with nothing that a terminal would act on.
func (l Listing) plain() (text string) {
	for line := range strings.Lines(l.Text) {
		text += Plain(strings.TrimSuffix(line, "\n")) + "\n"
	}
	return text
}

// A Study is the result of several runs: a comparison, a capacity search or a tuning.
type Study interface {
	// Brief is the study in words and tables. A narrow one suits a terminal.
	Brief(narrow bool) Brief
}

// opening is the finding's headline, and the rest of it.
func (b Brief) opening() (headline, rest string) {
	rest, ok := strings.CutPrefix(b.Finding, b.Headline+" ")
	if !ok {
		return b.Finding, ""
	}
	return b.Headline, rest
}

// WriteText writes the brief for a terminal, with the advice first.
func (b Brief) WriteText(w io.Writer) error {
	advice := Wrap("", b.Finding)
	headline, rest := b.opening()
	if rest != "" && strings.HasSuffix(headline, ".") {
		advice = Wrap("", headline) + Wrap("", rest)
	}
	blocks := []string{
		WrapAll("Warning: ", b.Warnings), advice + WrapAll("- ", b.Caveats), Wrap("", b.Title) + FactsText(b.Setup),
	}
	for _, t := range Filled(b.Tables...) {
		blocks = append(blocks, Wrap("", t.Heading())+t.Text())
	}
	for _, l := range b.Listings {
		blocks = append(blocks, Wrap("", l.Title+":"), l.plain())
	}
	return WriteBlocks(w, append(blocks, WrapAll("Note: ", b.Notes)))
}

// WriteMarkdown writes the brief for a CI job's page.
func (b Brief) WriteMarkdown(w io.Writer) error {
	var m Markdown
	m.Heading(b.Title, b.Warnings)
	headline, rest := b.opening()
	fmt.Fprintf(&m, "%s\n\n", Join("**"+EscapeMarkdown(headline)+"**", EscapeMarkdown(rest)))
	for _, caveat := range b.Caveats { // none starts with a user's text
		fmt.Fprintf(&m, "- %s\n", EscapeMarkdown(caveat))
	}
	if len(b.Caveats) > 0 {
		m.WriteString("\n")
	}
	m.Tables(b.Tables...)
	for _, l := range b.Listings {
		fence := "```" + strings.Repeat("`", strings.Count(l.Text, "```"))
		fmt.Fprintf(&m, "%s:\n\n%s%s\n%s%[2]s\n\n", EscapeMarkdown(l.Title), fence, l.Language, l.plain())
	}
	m.Paragraphs("Note: ", b.Notes)
	m.Facts(b.Setup)
	_, err := io.WriteString(w, m.String())
	return err
}
