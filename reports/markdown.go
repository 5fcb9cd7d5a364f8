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
	var b strings.Builder
	fmt.Fprintf(&b, "## probe: %s\n\n", EscapeMarkdown(s.Title()))
	for _, warning := range s.Warnings {
		fmt.Fprintf(&b, "> **Warning:** %s\n\n", EscapeMarkdown(warning))
	}
	if verdict := s.GatesVerdict(); verdict != "" {
		fmt.Fprintf(&b, "**%s** ", verdict)
	}
	fmt.Fprintf(&b, "%s\n\n%s", EscapeMarkdown(s.Finding), s.gatesTable().Markdown())
	for _, f := range append(s.Setup(), s.Overview()...) {
		fmt.Fprintf(&b, "- **%s:** %s\n", f.Label, EscapeMarkdown(f.Text))
	}
	b.WriteString("\n")
	for _, note := range s.Notes {
		fmt.Fprintf(&b, "Note: %s\n\n", EscapeMarkdown(note))
	}
	questions := s.Questions()
	for _, t := range []Table{s.latencyTable(), s.failuresTable(), s.nodesTable(markdownRows), qualityTable(questions)} {
		b.WriteString(t.limit(markdownRows).Markdown())
	}
	if len(questions) > 0 {
		b.WriteString("<details><summary>Calibration and mistakes</summary>\n\n")
		b.WriteString(calibrationTable(questions).limit(markdownRows).Markdown() + retriedTable(questions).limit(markdownRows).Markdown())
		for _, q := range questions[:min(len(questions), markdownQuestions)] {
			b.WriteString(q.confusionTable().Markdown() + q.mistakesTable().Markdown())
		}
		b.WriteString("</details>\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(b.String(), "\n"))
	return err
}

// Markdown writes the table under its title, with a blank line after it.
func (t Table) Markdown() string {
	if len(t.Rows) == 0 {
		return ""
	}
	var b strings.Builder
	var head, rule []string
	for _, c := range t.Columns {
		head = append(head, c.Name)
		if c.Numeric {
			rule = append(rule, "---:")
		} else {
			rule = append(rule, "---")
		}
	}
	fmt.Fprintf(&b, "### %s\n\n%s%s", EscapeMarkdown(t.Title), markdownRow(head), markdownRow(rule))
	for _, row := range t.Rows {
		b.WriteString(markdownRow(row))
	}
	if t.Note != "" {
		fmt.Fprintf(&b, "\n%s\n", EscapeMarkdown(t.Note))
	}
	return b.String() + "\n"
}

func markdownRow(cells []string) string {
	var b strings.Builder
	for _, cell := range cells {
		text := strings.TrimLeft(cell, " ")
		b.WriteString("| " + strings.Repeat("&nbsp;", len(cell)-len(text)) + EscapeMarkdown(text) + " ")
	}
	return b.String() + "|\n"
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
