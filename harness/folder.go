package harness

import "github.com/jevprobe/probe/harness/internal/results"

// The files of a results folder.
const (
	SummaryFile    = results.SummaryFile
	ReportFile     = results.ReportFile
	ComparisonFile = results.ComparisonFile
	CapacityFile   = results.CapacityFile
)

// FolderOf is path, or the folder that holds it if it is a file.
func FolderOf(path string) string { return results.FolderOf(path) }

// Holds reports whether dir has a file of that name, such as ComparisonFile.
func Holds(dir, name string) bool { return results.Holds(dir, name) }
