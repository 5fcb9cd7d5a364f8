package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/record"
)

// checkFiles keeps the journal and the trace from being mixed with other data, or replaced by the reports in dir.
func (o *Outputs) checkFiles(dir string) error {
	var taken []string
	if dir != "" {
		taken = []string{dir, filepath.Join(dir, recordfile.FileName), filepath.Join(dir, SummaryFile), filepath.Join(dir, ReportFile)}
	}
	for _, f := range [][2]string{{"--journal", o.Journal}, {"--trace", o.Trace}} {
		flag, path := f[0], f[1]
		info, err := os.Stat(path)
		switch {
		case path == "":
			continue
		case path == "-":
			return fmt.Errorf("%s needs a file: standard output has the report", flag)
		case err == nil && info.IsDir():
			return fmt.Errorf("%s %s is a folder; name a file", flag, path)
		case slices.ContainsFunc(taken, func(other string) bool { return samePath(path, other) }):
			return fmt.Errorf("%s %s: the run writes something else there; name another file", flag, path)
		case err == nil && flag == "--trace" && info.Mode().IsRegular() && info.Size() > 0:
			return fmt.Errorf("--trace %s already exists, and is never overwritten; name another file", path)
		}
		taken = append(taken, path)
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

// openFile opens a file to append to in the background. A failure to write it stops the run.
func (o *outputs) openFile(s *session, flag, path string) (*spool.Spool, error) {
	named := func(err error) error {
		if err == nil {
			return nil
		}
		return results.Unwritable(fmt.Errorf("%s: %w", flag, err))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, named(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, named(err)
	}
	out := spool.New(file, func(err error) {
		s.loop.Post(func() { s.stop(record.Unwritable, flag+": "+err.Error()) })
	})
	out.Waits = s.run.Simulated
	o.closers = append(o.closers, func() error { return named(errors.Join(out.Close(), file.Close())) })
	return out, nil
}
