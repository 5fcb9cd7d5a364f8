package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/stats"
)

// screenRows is the most rows of a table in a terminal.
const screenRows = 20

// WriteText writes the summary for a terminal: about one screen of 100 columns.
func WriteText(w io.Writer, s *Summary) error {
	blocks := []string{wrapAll("Warning: ", s.Warnings), Wrap("", s.Finding), FactsText(append(s.Setup(), s.Overview()...))}
	for _, t := range s.screenTables() {
		blocks = append(blocks, t.limit(screenRows).Text())
	}
	return writeBlocks(w, append(blocks, wrapAll("Note: ", s.Notes), s.gatesTable().Text()))
}

// WriteText writes the brief for a terminal, with the finding first.
func (b Brief) WriteText(w io.Writer) error {
	blocks := []string{wrapAll("Warning: ", b.Warnings), Wrap("", b.Finding), Wrap("", b.Title) + FactsText(b.Setup)}
	for _, t := range b.Tables {
		blocks = append(blocks, t.Text())
	}
	return writeBlocks(w, append(blocks, wrapAll("Note: ", b.Notes)))
}

// writeBlocks puts a blank line between those that are not empty.
func writeBlocks(w io.Writer, blocks []string) error {
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n"))
	return err
}

func wrapAll(label string, list []string) (text string) {
	for _, item := range list {
		text += Wrap(label, item)
	}
	return text
}

// screenTables are the few tables that a terminal gets, gates apart.
func (s *Summary) screenTables() []Table {
	questions := s.Questions()
	var errors Table
	if s.Run.Scenario.Cases > 0 || slices.ContainsFunc(questions, func(q *Quality) bool { return q.Calibrated == stats.No }) {
		errors = errorsTable(questions)
	}
	return filled(s.latencyTable(), s.failuresTable(), s.nodesTable(screenRows), qualityTable(questions), errors)
}
