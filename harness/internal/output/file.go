package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/record"
)

// A File is the part of an Output that appends to a file in the background.
type File struct {
	Setting setting.Name // that names it
	Path    string
	Taken   []string // the paths at which the run writes something else

	Lines *spool.Spool // once it is open
	file  *os.File
}

// Check keeps the file from being mixed with other data, or replaced by a report.
func (f *File) Check() error {
	info, err := os.Stat(f.Path)
	switch {
	case f.Path == "-":
		return f.Setting.Errorf("needs a file: standard output has the report")
	case err == nil && info.IsDir():
		return f.Setting.Errorf("%s is a folder; name a file", f.Path)
	case slices.ContainsFunc(f.Taken, func(other string) bool { return samePath(f.Path, other) }):
		return f.Setting.Errorf("%s: the run writes something else there; name another file", f.Path)
	}
	return nil
}

func samePath(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// Open makes the file and its folder, if need be.
func (f *File) Open(run *record.Run, fail func(error)) (err error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return results.Unwritable(f.Setting.Wrap(err))
	}
	f.file, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return results.Unwritable(f.Setting.Wrap(err))
	}
	f.Lines = spool.New(f.file, func(err error) { fail(f.Setting.Wrap(err)) })
	f.Lines.Waits = run.Simulated
	return nil
}

// Close writes what is left, and returns the first failure.
func (f *File) Close() error {
	return results.Unwritable(f.Setting.Wrap(errors.Join(f.Lines.Close(), f.file.Close())))
}
