package results

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// ErrUnwritable is behind every failure to write.
var ErrUnwritable = errors.New("the results cannot be written")

// Unwritable marks err, unless it is nil, as an ErrUnwritable.
func Unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnwritable, err)
}

// WriteReports writes the summary and the page of a run or a study. It returns dir if they are there.
// An empty dir is nowhere.
func WriteReports(dir string, summary, page func(io.Writer) error) (string, error) {
	if dir == "" {
		return "", nil
	}
	if err := cmp.Or(WriteFile(dir, SummaryFile, summary), WriteFile(dir, ReportFile, page)); err != nil {
		return "", err
	}
	return dir, nil
}

// WriteFile replaces a file whole or not at all.
func WriteFile(dir, name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Unwritable(err)
	}
	path := filepath.Join(dir, name)
	part, err := os.Create(path + ".part")
	if err != nil {
		return Unwritable(err)
	}
	defer os.Remove(part.Name())
	w := bufio.NewWriter(part)
	if err := cmp.Or(write(w), w.Flush(), part.Close()); err != nil {
		return Unwritable(err)
	}
	return Unwritable(os.Rename(part.Name(), path))
}

// Create makes a file that must not exist yet, and its folder.
func Create(dir, name string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, Unwritable(err)
	}
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return file, Unwritable(err)
}
