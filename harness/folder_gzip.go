package harness

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/jevprobe/probe/record"
)

const gzipFrom = 10e6 // bytes

// gzipIfLarge replaces the record of a run that has ended. At every moment dir holds a whole one.
func gzipIfLarge(dir string) error {
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, record.FileName)
	if info, err := os.Stat(path); err != nil || info.Size() < gzipFrom {
		return unwritable(err)
	}
	err := writeFile(dir, record.GzippedName, func(w io.Writer) error {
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
	return unwritable(os.Remove(path))
}
