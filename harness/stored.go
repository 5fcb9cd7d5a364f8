package harness

import (
	"io"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/export"
	"github.com/jevprobe/probe/harness/internal/replay"
	"github.com/jevprobe/probe/harness/internal/results"
)

// A Folder is stored results: a run's, unless it is a Comparison, a Capacity search or a Tuning.
type Folder struct {
	Dir        string
	Page       string // its report.html
	Source     string // what to report on: Dir, or the record if that was named
	Comparison bool
	Capacity   bool
	Tuning     bool
}

// FolderOf describes the folder at path, or the one that holds it if it is a file.
func FolderOf(path string) Folder {
	f := Folder{Dir: results.FolderOf(path), Source: path}
	f.Page = filepath.Join(f.Dir, results.ReportFile)
	if slices.Contains(results.NotRecords, filepath.Base(path)) {
		f.Source = f.Dir
	}
	f.Comparison = results.Holds(f.Source, results.ComparisonFile)
	f.Capacity = results.Holds(f.Source, results.CapacityFile)
	f.Tuning = results.Holds(f.Source, results.TuningFile)
	return f
}

// ExportFormats have the Name of each format that Export writes, and a line About it. The first is the default.
var ExportFormats = export.Formats

// Export writes the run in a folder, or in the folders of all its shards, in a format for other tools.
// If w fails, the error is ErrUnwritable.
func Export(w io.Writer, format string, dirs ...string) (warnings []string, err error) {
	return export.Write(w, format, dirs...)
}

// ReplayConfig names a journal, a scenario's decision and, if wanted, other thresholds and labels.
type ReplayConfig = replay.Options

// A ReplayResult says which outcomes change and, with labels, how well the answers were calibrated.
type ReplayResult = replay.Result

// ReplayJournal applies a decision's clauses again to the answers in a journal of
// probe's or huncho's. It makes no call.
func ReplayJournal(c ReplayConfig) (*ReplayResult, error) { return replay.Run(c) }
