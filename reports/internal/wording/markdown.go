package wording

import (
	"fmt"
	"io"
	"slices"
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
	questions := s.Questions()
	before, after := []present.Table(nil), answerTables(s)
	if LeadsWithAnswers(s) {
		before, after = after, nil
	}
	for _, t := range before {
		m.Tables(t.Limit(markdownRows))
	}
	m.Facts(append(Setup(s), Overview(s)...))
	m.WriteString("\n")
	m.Paragraphs("Note: ", s.Notes)
	load := []present.Table{latencyTable(s), failuresTable(s), nodesTable(s, markdownRows)}
	for _, t := range slices.Concat(load, after) {
		m.Tables(t.Limit(markdownRows))
	}
	if len(questions) > 0 {
		m.WriteString("<details><summary>Calibration and mistakes</summary>\n\n")
		m.Tables(calibrationTable(questions).Limit(markdownRows), retriedTable(questions).Limit(markdownRows))
		for _, q := range questions[:min(len(questions), markdownQuestions)] {
			m.Tables(optionsTable(q).Limit(markdownRows), confusionTable(q), mistakesTable(q))
		}
		m.WriteString("</details>\n\n")
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}
