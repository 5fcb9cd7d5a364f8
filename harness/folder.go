package harness

import (
	"path/filepath"
	"slices"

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
