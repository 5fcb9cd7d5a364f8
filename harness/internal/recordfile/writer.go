// Package recordfile writes and reads record.jsonl, and merges the records of a run's shards.
package recordfile

import (
	"io"

	"github.com/jevprobe/probe/internal/spool"
	"github.com/jevprobe/probe/record"
)

// FileName is the record's name in a run's folder.
const FileName = "record.jsonl"

// A Writer is a Sink that writes JSON Lines. Add only fills a buffer: a
// goroutine does the writing, so that the disk cannot stall a real-time run.
type Writer struct {
	spool   *spool.Spool
	line    []byte
	numbers numbers
}

// NewWriter returns a Writer to out. At its first failure it calls onError,
// on any goroutine, and from then on drops events. The caller must Close it.
func NewWriter(out io.Writer, onError func(error)) *Writer {
	return &Writer{spool: spool.New(out, onError)}
}

// Add implements Sink.
func (w *Writer) Add(e record.Event) {
	if e.Run != nil {
		w.spool.Waits = e.Run.Simulated
	}
	line, err := w.appendLine(w.line[:0], &e)
	if err != nil {
		w.spool.Fail(err)
		return
	}
	w.line = line
	_, _ = w.spool.Write(line) // onError has been told
	if e.Run != nil {
		w.spool.Flush()
	}
}

// Close writes what is left and returns the first failure. It does not close the destination.
func (w *Writer) Close() error { return w.spool.Close() }
