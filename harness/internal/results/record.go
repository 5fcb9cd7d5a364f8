package results

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Record is the output that writes a run's events to its folder.
type Record struct {
	Dir string
	*recordfile.Writer
	file *os.File
}

// Check refuses a folder that holds earlier results.
func (r *Record) Check(*record.Run) error { return CheckUnused(r.Dir) }

// Open makes the folder and the record.
func (r *Record) Open(_ *record.Run, fail func(error)) (err error) {
	if r.file, err = Create(r.Dir, recordfile.FileName); err != nil {
		return err
	}
	r.Writer = recordfile.NewWriter(r.file, fail)
	return nil
}

// Close writes what is left. A record loses nothing but by an error.
func (r *Record) Close() (warning string, err error) {
	return "", Unwritable(errors.Join(r.Writer.Close(), r.file.Close()))
}

// ReadRun folds a stored run, and gives its events to sinks too. A run that never began has no summary.
func ReadRun(dir string, sinks ...record.Sink) (s *reports.Summary, warnings []string, err error) {
	info, err := os.Stat(filepath.Join(dir, recordfile.FileName))
	absent := errors.Is(err, fs.ErrNotExist) && !Holds(dir, recordfile.GzippedName)
	if absent || err == nil && info.Size() == 0 {
		return nil, nil, nil
	}
	fold := reports.NewFold()
	warnings, err = recordfile.Read(append(record.Sinks{fold}, sinks...), dir)
	if err != nil {
		return nil, nil, err
	}
	return fold.Summary(), warnings, nil
}

const gzipFrom = 10e6 // bytes

// GzipIfLarge replaces the record of a run that has ended. At every moment dir holds a whole one.
func GzipIfLarge(dir string) error {
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, recordfile.FileName)
	if info, err := os.Stat(path); err != nil || info.Size() < gzipFrom {
		return Unwritable(err)
	}
	err := WriteFile(dir, recordfile.GzippedName, func(w io.Writer) error {
		plain, err := os.Open(path)
		if err != nil {
			return err
		}
		defer plain.Close()
		zipped := gzip.NewWriter(w)
		_, err = io.Copy(zipped, plain)
		return errors.Join(err, zipped.Close())
	})
	if err != nil {
		return err
	}
	return Unwritable(os.Remove(path))
}
