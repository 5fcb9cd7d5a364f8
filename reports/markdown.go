package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/jevprobe/probe/internal/present"
)

// markdownRows and markdownQuestions keep a summary well under the 1 MiB that GitHub shows.
const (
	markdownRows      = 100
	markdownQuestions = 20
)

// WriteMarkdown writes the summary for a CI job's page, in GitHub's Markdown.
func WriteMarkdown(w io.Writer, s *Summary) error {
	var m present.Markdown
	m.Heading(s.Title(), s.Warnings)
	gates := s.gatesTable()
	if len(s.Gates) > 0 {
		fmt.Fprintf(&m, "**%s** ", present.EscapeMarkdown(s.gatesSentence()))
		gates.Note = "" // it is that sentence
	}
	fmt.Fprintf(&m, "%s\n\n", present.EscapeMarkdown(s.Finding))
	m.Tables(gates)
	m.Facts(append(s.Setup(), s.Overview()...))
	m.WriteString("\n")
	m.Paragraphs("Note: ", s.Notes)
	questions := s.Questions()
	for _, t := range []present.Table{s.latencyTable(), s.failuresTable(), s.nodesTable(markdownRows), qualityTable(questions)} {
		m.Tables(t.Limit(markdownRows))
	}
	if len(questions) > 0 {
		m.WriteString("<details><summary>Calibration and mistakes</summary>\n\n")
		m.Tables(calibrationTable(questions).Limit(markdownRows), retriedTable(questions).Limit(markdownRows))
		for _, q := range questions[:min(len(questions), markdownQuestions)] {
			m.Tables(q.confusionTable(), q.mistakesTable())
		}
		m.WriteString("</details>\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}
