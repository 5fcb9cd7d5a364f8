// Package results is a results folder: which files a run or a study leaves in it, and how they are written safely.
package results

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/setting"
)

// The files of a folder, beside the record.
const (
	SummaryFile = "summary.json"
	ReportFile  = "report.html"

	// The manifests are written before any traffic, and say what a study's folder holds.
	ComparisonFile = "comparison.json"
	CapacityFile   = "capacity.json"
	// TuningFile is written when a tuning ends, and holds all of it.
	TuningFile = "tuning.json"
)

// NotRecords are the reports and the manifests.
var NotRecords = []string{SummaryFile, ReportFile, ComparisonFile, CapacityFile, TuningFile}

// files are all that a run or a study may write in its folder.
var files = append([]string{recordfile.FileName, recordfile.GzippedName, traffic.FileName}, NotRecords...)

// Paths are dir and all that may be written in it. An empty dir has none.
func Paths(dir string) []string {
	if dir == "" {
		return nil
	}
	paths := []string{dir}
	for _, name := range files {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// CheckUnused keeps a run from overwriting another's files.
func CheckUnused(dir string) error {
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return setting.Out.Errorf("%s is a file; name a folder", dir)
	}
	for _, name := range files {
		if Holds(dir, name) {
			return setting.Out.Errorf("%s already holds a %s, which is never overwritten; name another folder",
				dir, name)
		}
	}
	return nil
}

// CheckRebuild lets reports be written again to the folder that they come from, and over no other results.
func CheckRebuild(out string, from ...string) error {
	if len(from) == 1 && SameFile(out, FolderOf(from[0])) {
		return nil
	}
	return CheckUnused(out)
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// FolderOf is path, or the folder that holds it if it is a file.
func FolderOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

// Holds reports whether dir has a file of that name, such as ComparisonFile.
func Holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Under is a run's folder within a study's, or empty if the study has none.
func Under(dir, format string, args ...any) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.FromSlash(fmt.Sprintf(format, args...)))
}
