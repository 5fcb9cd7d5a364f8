package harness

import (
	"cmp"
	"io"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
)

// A Result is the figures of a run, and where they were written.
type Result struct {
	Summary *reports.Summary
	Dir     string // holds summary.json and report.html; empty if they were not written
}

// conclude judges a summary and writes it to dir, if there is one. Its error depends only on the
// summary and the writing, so a run and a report on its record end alike.
func conclude(summary *reports.Summary, gates []reports.Gate, dir string) (*Result, error) {
	reports.CheckGates(summary, gates)
	dir, unwritten := results.WriteReports(dir,
		func(w io.Writer) error { return reports.WriteJSON(w, summary) },
		func(w io.Writer) error { return html.Write(w, summary) })
	return &Result{Summary: summary, Dir: dir}, ending(summary, unwritten)
}

func ending(summary *reports.Summary, unwritten error) error {
	return cmp.Or(outcome.StopError(summary.Stop, summary.StopMessage), unwritten, outcome.Of(summary))
}
