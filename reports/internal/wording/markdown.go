package wording

import (
	"fmt"
	"io"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// markdownRows and markdownQuestions keep a summary well under the 1 MiB that GitHub shows.
const (
	markdownRows      = 100
	markdownQuestions = 20
)

// WriteMarkdown lays a run out for a CI job's page.
func WriteMarkdown(w io.Writer, s *summary.Summary) error {
	var m present.Markdown
	m.Heading(Title(s), s.Warnings)
	gates := gatesTable(s)
	if len(s.Gates) > 0 {
		fmt.Fprintf(&m, "**%s** ", present.EscapeMarkdown(gatesSentence(s)))
		gates.Note = "" // it is that sentence
	}
	fmt.Fprintf(&m, "%s\n\n", present.EscapeMarkdown(s.Finding))
	m.Tables(gates)
	m.Facts(append(Setup(s), Overview(s)...))
	m.WriteString("\n")
	m.Paragraphs("Note: ", s.Notes)
	questions := s.Questions()
	tables := []present.Table{latencyTable(s), failuresTable(s), nodesTable(s, markdownRows), windowsTable(s),
		qualityTable(questions)}
	for _, t := range tables {
		m.Tables(t.Limit(markdownRows))
	}
	if len(questions) > 0 {
		m.WriteString("<details><summary>Calibration and mistakes</summary>\n\n")
		m.Tables(calibrationTable(questions).Limit(markdownRows), retriedTable(questions).Limit(markdownRows))
		for _, q := range questions[:min(len(questions), markdownQuestions)] {
			m.Tables(confusionTable(q), mistakesTable(q))
		}
		m.WriteString("</details>\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}
