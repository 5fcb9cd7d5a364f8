package results

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/record"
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
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return Unwritable(err)
	}
	r.file, err = os.OpenFile(filepath.Join(r.Dir, recordfile.FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Unwritable(err)
	}
	r.Writer = recordfile.NewWriter(r.file, fail)
	return nil
}

// Close writes what is left. A record loses nothing but by an error.
func (r *Record) Close() (warning string, err error) {
	return "", Unwritable(errors.Join(r.Writer.Close(), r.file.Close()))
}
