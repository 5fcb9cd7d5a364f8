package reports

import (
	"io"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// screenRows is the most rows of a table in a terminal.
const screenRows = 20

// WriteText writes the summary for a terminal: about one screen of 100 columns.
func WriteText(w io.Writer, s *Summary) error {
	blocks := []string{present.WrapAll("Warning: ", s.Warnings), present.Wrap("", s.Finding), present.FactsText(append(s.Setup(), s.Overview()...))}
	for _, t := range s.screenTables() {
		blocks = append(blocks, t.Limit(screenRows).Text())
	}
	return present.WriteBlocks(w, append(blocks, present.WrapAll("Note: ", s.Notes), s.gatesTable().Text()))
}

// screenTables are the few tables that a terminal gets, gates apart.
func (s *Summary) screenTables() []present.Table {
	questions := s.Questions()
	var errors present.Table
	if s.Run.Scenario.Cases > 0 || slices.ContainsFunc(questions, func(q *Quality) bool { return q.Calibrated == stats.No }) {
		errors = errorsTable(questions)
	}
	return present.Filled(s.latencyTable(), s.failuresTable(), s.nodesTable(screenRows), qualityTable(questions), errors)
}

// WriteJSON writes a run's summary.json.
func WriteJSON(w io.Writer, s *Summary) error { return present.WriteJSON(w, s) }

// Tables gives every table that the run has figures for.
func (s *Summary) Tables() []present.Table {
	questions := s.Questions()
	tables := []present.Table{
		s.gatesTable(), s.latencyTable(), s.intervalsTable(), s.partsTable(), s.wireTable(), s.retriesTable(), s.statusTable(),
		s.failuresTable(), s.nodesTable(len(s.Nodes) + 1), qualityTable(questions), calibrationTable(questions), retriedTable(questions),
	}
	for _, q := range questions {
		tables = append(tables, q.confusionTable(), q.mistakesTable(), q.thresholdsTable(), q.binsTable())
	}
	return present.Filled(tables...)
}
