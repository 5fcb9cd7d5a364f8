package results

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/jevprobe/probe/harness/internal/recordfile"
)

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
