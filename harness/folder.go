package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
)

// The reports' names in a run's folder.
const (
	SummaryFile = "summary.json"
	ReportFile  = "report.html"
)

// checkUnused keeps a run from overwriting another's files.
func checkUnused(dir string) error {
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is a file; name a folder", dir)
	}
	for _, name := range []string{record.FileName, record.GzippedName, SummaryFile, ReportFile, ComparisonFile, CapacityFile} {
		if Holds(dir, name) {
			return fmt.Errorf("--out %s already holds a %s, which is never overwritten; name another folder", dir, name)
		}
	}
	return nil
}

// checkRebuild lets reports be written again to the folder that they come from, and over no other results.
func checkRebuild(out string, from ...string) error {
	if to, err := os.Stat(out); err == nil && len(from) == 1 {
		if own, err := os.Stat(FolderOf(from[0])); err == nil && os.SameFile(own, to) {
			return nil
		}
	}
	return checkUnused(out)
}

// FolderOf is path, or the folder that holds it if it is a file.
func FolderOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

// openRecord adds the record's writer to the session's sinks.
func (s *session) openRecord() (closeRecord func() error, err error) {
	dir := s.config.Out
	if dir == "" {
		return func() error { return nil }, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, unwritable(err)
	}
	file, err := os.OpenFile(filepath.Join(dir, record.FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, unwritable(err)
	}
	w := record.NewWriter(file, func(err error) {
		s.loop.Post(func() { s.stop(record.Unwritable, err.Error()) })
	})
	s.sinks = append(s.sinks, w)
	return func() error { return unwritable(errors.Join(w.Close(), file.Close())) }, nil
}

func writeReports(dir string, s *reports.Summary) error {
	return firstOf(
		writeFile(dir, SummaryFile, func(w io.Writer) error { return reports.WriteJSON(w, s) }),
		writeFile(dir, ReportFile, func(w io.Writer) error { return html.Write(w, s) }),
	)
}

// writeFile replaces a file whole or not at all.
func writeFile(dir, name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return unwritable(err)
	}
	path := filepath.Join(dir, name)
	part, err := os.Create(path + ".part")
	if err != nil {
		return unwritable(err)
	}
	defer os.Remove(part.Name())
	w := bufio.NewWriter(part)
	if err := firstOf(write(w), w.Flush(), part.Close()); err != nil {
		return unwritable(err)
	}
	return unwritable(os.Rename(part.Name(), path))
}

// Holds reports whether dir has a file of that name, such as ComparisonFile.
func Holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}
