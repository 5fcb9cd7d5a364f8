package reports

import (
	"fmt"
	"io"
	"strings"
)

// markdownRows and markdownQuestions keep a summary well under the 1 MiB that GitHub shows.
const (
	markdownRows      = 100
	markdownQuestions = 20
)

// WriteMarkdown writes the summary for a CI job's page, in GitHub's Markdown.
func WriteMarkdown(w io.Writer, s *Summary) error {
	var m markdown
	m.heading(s.Title(), s.Warnings)
	gates := s.gatesTable()
	if len(s.Gates) > 0 {
		fmt.Fprintf(&m, "**%s** ", escapeMarkdown(s.gatesSentence()))
		gates.Note = "" // it is that sentence
	}
	fmt.Fprintf(&m, "%s\n\n", escapeMarkdown(s.Finding))
	m.tables(gates)
	m.facts(append(s.Setup(), s.Overview()...))
	m.WriteString("\n")
	m.paragraphs("Note: ", s.Notes)
	questions := s.Questions()
	for _, t := range []Table{s.latencyTable(), s.failuresTable(), s.nodesTable(markdownRows), qualityTable(questions)} {
		m.tables(t.limit(markdownRows))
	}
	if len(questions) > 0 {
		m.WriteString("<details><summary>Calibration and mistakes</summary>\n\n")
		m.tables(calibrationTable(questions).limit(markdownRows), retriedTable(questions).limit(markdownRows))
		for _, q := range questions[:min(len(questions), markdownQuestions)] {
			m.tables(q.confusionTable(), q.mistakesTable())
		}
		m.WriteString("</details>\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

// WriteMarkdown writes the brief for a CI job's page.
func (b Brief) WriteMarkdown(w io.Writer) error {
	var m markdown
	m.heading(b.Title, b.Warnings)
	fmt.Fprintf(&m, "**%s**\n\n", escapeMarkdown(b.Finding))
	m.tables(b.Tables...)
	m.paragraphs("Note: ", b.Notes)
	m.facts(b.Setup)
	_, err := io.WriteString(w, m.String())
	return err
}

// A markdown is a page being written. Its methods escape the text that they are given.
type markdown struct{ strings.Builder }

func (m *markdown) heading(title string, warnings []string) {
	fmt.Fprintf(m, "## probe: %s\n\n", escapeMarkdown(title))
	m.paragraphs("> **Warning:** ", warnings)
}

func (m *markdown) paragraphs(label string, texts []string) {
	for _, text := range texts {
		fmt.Fprintf(m, "%s%s\n\n", label, escapeMarkdown(text))
	}
}

func (m *markdown) facts(facts []Fact) {
	for _, f := range facts {
		fmt.Fprintf(m, "- **%s:** %s\n", f.Label, escapeMarkdown(f.Text))
	}
}

func (m *markdown) tables(tables ...Table) {
	for _, t := range tables {
		if len(t.Rows) == 0 {
			continue
		}
		var head, rule []string
		for _, c := range t.Columns {
			head = append(head, c.Name)
			if c.Numeric {
				rule = append(rule, "---:")
			} else {
				rule = append(rule, "---")
			}
		}
		fmt.Fprintf(m, "### %s\n\n", escapeMarkdown(t.Title))
		for _, row := range append([][]string{head, rule}, t.Rows...) {
			m.row(row)
		}
		if t.Note != "" {
			fmt.Fprintf(m, "\n%s\n", escapeMarkdown(t.Note))
		}
		m.WriteString("\n")
	}
}

func (m *markdown) row(cells []string) {
	for _, cell := range cells {
		text := strings.TrimLeft(cell, " ")
		m.WriteString("| " + strings.Repeat("&nbsp;", len(cell)-len(text)) + escapeMarkdown(text) + " ")
	}
	m.WriteString("|\n")
}

// markup is what Markdown or GitHub would act on within a line: HTML, emphasis,
// code, links, cells, the end of a heading, mathematics and bare addresses.
var markup = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "$", `\$`,
	"@", `\@`, "://", `\://`, "www.", `www\.`,
)

// escapeMarkdown makes text stay text, anywhere in a line of Markdown but at its start.
func escapeMarkdown(text string) string { return markup.Replace(Plain(text)) }
