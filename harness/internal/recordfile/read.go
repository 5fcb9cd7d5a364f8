package recordfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/jevprobe/probe/record"
)

// Read gives sink the events of one run, from its folder, the folders of all
// its shards, or the folder that holds those. Shards are merged by time into what
// one process would have written: one Run, one End, and numbers that do not collide.
func Read(sink record.Sink, dirs ...string) (warnings []string, err error) {
	var readers []*Reader
	for _, dir := range withShards(dirs) {
		file, err := open(dir)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		r, err := readerOf(file)
		if err != nil {
			return nil, err
		}
		readers = append(readers, r)
	}
	run, err := wholeRun(readers)
	if err != nil {
		return nil, err
	}
	sink.Add(record.Event{Run: run})
	if err := merge(sink, run, readers); err != nil {
		return nil, err
	}
	for _, r := range readers {
		if r.CutOff {
			warnings = append(warnings, fmt.Sprintf("The last line of %s was cut off, and is skipped.", r.lines.File))
		}
	}
	return append(warnings, shardWarnings(readers)...), nil
}

// withShards replaces a folder that has no record by the shards' folders in it, if it has any.
func withShards(dirs []string) (all []string) {
	for _, dir := range dirs {
		shards, _ := fs.Glob(os.DirFS(dir), record.ShardPrefix+"*/"+FileName) // the pattern is well formed
		if _, err := os.Stat(filepath.Join(dir, FileName)); err == nil || len(shards) == 0 {
			all = append(all, dir)
			continue
		}
		for _, shard := range shards {
			all = append(all, filepath.Join(dir, shard))
		}
	}
	return all
}

// GzippedName is the name of a record that was compressed once its run had ended.
const GzippedName = FileName + ".gz"

// open takes a run's folder, or the record itself.
func open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", path)
	} else if err != nil || !info.IsDir() {
		return os.Open(path)
	}
	for _, name := range []string{FileName, GzippedName} {
		if file, err := os.Open(filepath.Join(path, name)); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, fmt.Errorf("%s is not a run's folder: it has no %s", path, FileName)
}

func readerOf(file *os.File) (*Reader, error) {
	if filepath.Ext(file.Name()) != ".gz" {
		return NewReader(file, file.Name())
	}
	plain, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	return NewReader(plain, file.Name())
}
