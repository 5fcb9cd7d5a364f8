package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/jevprobe/probe/record"
)

const (
	gzippedRecord = record.FileName + ".gz"
	gzipFrom      = 10e6 // bytes
)

// gzipIfLarge replaces the record of a run that has ended. At every moment dir holds a whole one.
func gzipIfLarge(dir string) error {
	if dir == "" {
		return nil
	}
	path := filepath.Join(dir, record.FileName)
	if info, err := os.Stat(path); err != nil || info.Size() < gzipFrom {
		return unwritable(err)
	}
	err := writeFile(dir, gzippedRecord, func(w io.Writer) error {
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

// readRecord is record.Read, and reads a folder that gzipIfLarge has changed too.
func readRecord(sink record.Sink, dirs ...string) (warnings []string, err error) {
	if len(dirs) != 1 || Holds(dirs[0], record.FileName) || !Holds(dirs[0], gzippedRecord) {
		return record.Read(sink, dirs...)
	}
	file, err := os.Open(filepath.Join(dirs[0], gzippedRecord))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	r, err := record.NewReader(plain, file.Name())
	if err != nil {
		return nil, err
	}
	for e := (record.Event{Run: r.Run}); err == nil; e, err = r.Next() {
		sink.Add(e)
	}
	if r.CutOff {
		return nil, fmt.Errorf("%s is damaged: its end is missing", file.Name())
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return nil, nil
}
