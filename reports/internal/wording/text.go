package wording

import (
	"io"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// screenRows is the most rows of a table in a terminal.
const screenRows = 20

// WriteText lays a run out for a terminal.
func WriteText(w io.Writer, s *summary.Summary) error {
	blocks := []string{present.WrapAll("Warning: ", s.Warnings), present.Wrap("", s.Finding),
		present.FactsText(append(Setup(s), Overview(s)...))}
	for _, t := range screenTables(s) {
		blocks = append(blocks, t.Limit(screenRows).Text())
	}
	return present.WriteBlocks(w, append(blocks, present.WrapAll("Note: ", s.Notes), gatesTable(s).Text()))
}

// screenTables are the few tables that a terminal gets, gates apart.
func screenTables(s *summary.Summary) []present.Table {
	questions := s.Questions()
	var errors present.Table
	miscalibrated := func(q *summary.Quality) bool { return q.Calibrated == stats.No }
	if s.Run.Scenario.Cases > 0 || slices.ContainsFunc(questions, miscalibrated) {
		errors = errorsTable(questions)
	}
	return present.Filled(latencyTable(s), failuresTable(s), nodesTable(s, screenRows), windowsTable(s),
		qualityTable(questions), errors)
}

// Tables gives every table that the run has figures for.
func Tables(s *summary.Summary) []present.Table {
	questions := s.Questions()
	tables := []present.Table{
		gatesTable(s), latencyTable(s), intervalsTable(s), partsTable(s), wireTable(s), retriesTable(s), statusTable(s),
		failuresTable(s), nodesTable(s, len(s.Nodes)+1), qualityTable(questions), calibrationTable(questions),
		retriedTable(questions), windowsTable(s),
	}
	for _, q := range questions {
		tables = append(tables, confusionTable(q), mistakesTable(q), thresholdsTable(q), binsTable(q))
	}
	return present.Filled(tables...)
}
