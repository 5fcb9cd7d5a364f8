package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A Writer writes a run's iterations in one format.
type Writer interface {
	record.Sink
	Observe(*scenarios.Trace) error
	// Finish returns what the file lacks, if anything.
	Finish() (lacks string, err error)
}

// A File is an Output that appends what a Writer writes to a file, in the background.
type File struct {
	Setting setting.Name // that names it
	Path    string
	Taken   []string                // the paths at which the run writes something else
	Suits   func(*record.Run) error // the format's own check, of the run and of what is in the file
	Begin   func(io.Writer) Writer

	Writer
	lines *spool.Spool
	file  *os.File
}

// Check keeps the file from being mixed with other data, or replaced by a report.
func (f *File) Check(run *record.Run) error {
	info, err := os.Stat(f.Path)
	switch {
	case f.Path == "-":
		return f.Setting.Errorf("needs a file: standard output has the report")
	case err == nil && info.IsDir():
		return f.Setting.Errorf("%s is a folder; name a file", f.Path)
	case slices.ContainsFunc(f.Taken, func(other string) bool { return samePath(f.Path, other) }):
		return f.Setting.Errorf("%s: the run writes something else there; name another file", f.Path)
	}
	if err := f.Suits(run); err != nil {
		return f.Setting.Errorf("%w", err)
	}
	return nil
}

// Open checks again, since a plan may be run twice. It makes the file and its folder, if need be.
func (f *File) Open(run *record.Run, fail func(error)) (err error) {
	if err := f.Check(run); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return results.Unwritable(f.Setting.Wrap(err))
	}
	f.file, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return results.Unwritable(f.Setting.Wrap(err))
	}
	f.lines = spool.New(f.file, func(err error) { fail(f.Setting.Wrap(err)) })
	f.lines.Waits = run.Simulated
	f.Writer = f.Begin(f.lines)
	return nil
}

// Observe takes a finished iteration.
func (f *File) Observe(t *scenarios.Trace) { f.lines.Fail(f.Writer.Observe(t)) }

// Close writes what is left, and returns the first failure.
func (f *File) Close() (warning string, err error) {
	lacks, err := f.Finish()
	f.lines.Fail(err)
	if lacks != "" {
		warning = fmt.Sprintf("%s lacks %s.", f.Setting, lacks)
	}
	return warning, results.Unwritable(f.Setting.Wrap(errors.Join(f.lines.Close(), f.file.Close())))
}

// samePath holds for paths that do not exist yet too.
func samePath(a, b string) bool {
	wholeA, errA := filepath.Abs(a)
	wholeB, errB := filepath.Abs(b)
	return results.SameFile(a, b) || errA == nil && errB == nil && wholeA == wholeB
}
