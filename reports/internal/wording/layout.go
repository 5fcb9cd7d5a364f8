package wording

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// screenRows is the most rows of a table in a terminal.
const screenRows = 20

// WriteText lays a run out for a terminal.
func WriteText(w io.Writer, s *summary.Summary) error {
	blocks := []string{present.WrapAll("Warning: ", s.Warnings), present.Wrap("", s.Finding)}
	facts := []string{present.FactsText(append(Setup(s), Overview(s)...))}
	load := slices.Concat(facts, screenText(latencyTable(s), failuresTable(s), nodesTable(s, screenRows)))
	answers := screenText(screenAnswers(s)...)
	if LeadsWithAnswers(s) {
		blocks = slices.Concat(blocks, answers, load)
	} else {
		blocks = slices.Concat(blocks, load, answers)
	}
	return present.WriteBlocks(w, append(blocks, present.WrapAll("Note: ", s.Notes), gatesTable(s).Text()))
}

func screenText(tables ...present.Table) (blocks []string) {
	for _, t := range tables {
		blocks = append(blocks, t.Limit(screenRows).Text())
	}
	return blocks
}

// screenAnswers are the tables on answers that a terminal gets. A short run on generated inputs gets only one.
func screenAnswers(s *summary.Summary) []present.Table {
	questions, listed := s.Questions(), s.Run.Scenario.Cases > 0
	miscalibrated := func(q *summary.Quality) bool { return q.Calibrated == stats.No }
	many := func(q *summary.Quality) bool { return q.Cases >= 100 }
	tables := []present.Table{qualityTable(questions)}
	if listed || slices.ContainsFunc(questions, miscalibrated) {
		tables = append(tables, errorsTable(questions))
	}
	if LeadsWithAnswers(s) {
		tables = append(tables, allOptionsTable(questions))
	}
	switch {
	case s.Run.MaxError > 0:
		return append(thresholds(s).Tables(), tables...)
	case listed || slices.ContainsFunc(questions, many):
		return append(tables, thresholds(s).Tables()...)
	}
	return tables
}

// answerTables are the thresholds and the accuracy of all questions.
func answerTables(s *summary.Summary) []present.Table {
	if s.Run.MaxError > 0 {
		accuracy := qualityTable(s.Questions())
		accuracy.Title = "Accuracy"
		return append(thresholds(s).Tables(), accuracy)
	}
	return append([]present.Table{qualityTable(s.Questions())}, thresholds(s).Tables()...)
}

// Tables gives every table that the run has figures for.
func Tables(s *summary.Summary) []present.Table {
	questions := s.Questions()
	tables := []present.Table{
		gatesTable(s), latencyTable(s), intervalsTable(s), partsTable(s), wireTable(s), retriesTable(s), statusTable(s),
		incidentsTable(s), tailTable(s), failuresTable(s), nodesTable(s, len(s.Nodes)+1), windowsTable(s),
	}
	tables = append(append(tables, answerTables(s)...), calibrationTable(questions), retriedTable(questions))
	for _, q := range questions {
		tables = append(tables, q.Table(), optionsTable(q), confusionTable(q), mistakesTable(q), binsTable(q))
	}
	return present.Filled(tables...)
}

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
