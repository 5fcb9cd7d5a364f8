package capture

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/record"
)

// A Folder is the files that a capture writes as it goes. A failure to write stops only the writing.
type Folder struct {
	Record  record.Sinks
	Traffic *traffic.Writer
	closers []func() error
}

// OpenFolder makes the files in dir, or none if that is empty. Each file tells failed of its first failure.
func OpenFolder(dir string, run *record.Run, keepStates bool, failed func(error)) (*Folder, error) {
	f, out := &Folder{}, io.Discard
	if dir != "" {
		events := &results.Record{Dir: dir}
		if err := events.Open(run, failed); err != nil {
			return nil, err
		}
		closeEvents := func() error {
			_, err := events.Close()
			return err
		}
		file, err := os.OpenFile(filepath.Join(dir, traffic.FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, errors.Join(results.Unwritable(err), closeEvents())
		}
		f.Record, f.closers, out = record.Sinks{events}, []func() error{closeEvents, file.Close}, file
	}
	f.Traffic = traffic.NewWriter(out, run.Started, keepStates, failed)
	return f, nil
}

// Close writes what is left, and returns every failure.
func (f *Folder) Close() error {
	err := results.Unwritable(f.Traffic.Close())
	for _, closer := range f.closers {
		err = errors.Join(err, closer())
	}
	return err
}
