package present

import (
	"fmt"
	"strings"
)

// A Markdown is a page being written. Its methods escape the text that they are given.
type Markdown struct{ strings.Builder }

// Heading starts the page.
func (m *Markdown) Heading(title string, warnings []string) {
	fmt.Fprintf(m, "## probe: %s\n\n", EscapeMarkdown(title))
	m.Paragraphs("> **Warning:** ", warnings)
}

// Paragraphs writes each text after the label, which is Markdown.
func (m *Markdown) Paragraphs(label string, texts []string) {
	for _, text := range texts {
		fmt.Fprintf(m, "%s%s\n\n", label, EscapeMarkdown(text))
	}
}

// Facts writes a list.
func (m *Markdown) Facts(facts []Fact) {
	for _, f := range facts {
		fmt.Fprintf(m, "- **%s:** %s\n", f.Label, EscapeMarkdown(f.Text))
	}
}

// Tables writes those that have rows.
func (m *Markdown) Tables(tables ...Table) {
	for _, t := range Filled(tables...) {
		var head, rule []string
		for _, c := range t.Columns {
			dashes := "---"
			if c.Numeric {
				dashes = "---:"
			}
			head, rule = append(head, c.Name), append(rule, dashes)
		}
		fmt.Fprintf(m, "### %s\n\n", EscapeMarkdown(t.Heading()))
		for _, row := range append([][]string{head, rule}, t.Rows...) {
			for _, cell := range row {
				text := strings.TrimLeft(cell, " ")
				m.WriteString("| " + strings.Repeat("&nbsp;", len(cell)-len(text)) + EscapeMarkdown(text) + " ")
			}
			m.WriteString("|\n")
		}
		if t.Note != "" {
			fmt.Fprintf(m, "\n%s\n", EscapeMarkdown(t.Note))
		}
		m.WriteString("\n")
	}
}

// markup is what Markdown or GitHub would act on within a line: HTML, emphasis,
// code, links, cells, the end of a heading, mathematics and bare addresses.
var markup = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "$", `\$`,
	"@", `\@`, "://", `\://`, "www.", `www\.`,
)

// EscapeMarkdown makes text stay text, anywhere in a line of Markdown but at its start.
func EscapeMarkdown(text string) string { return markup.Replace(Plain(text)) }
